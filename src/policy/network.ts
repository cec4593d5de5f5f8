import type { PolicyConfig } from './config.js';
import { allow, type Decision, deny } from './decision.js';
import { type Endpoint, parseDomainPattern } from './domains.js';

export type NetworkRules = (endpoint: Endpoint, isPreview: boolean) => Decision;

/** The start of the `rule` of a host that is denied by name, and not merely left off the allowed list. */
export const DENIED_LIST_RULE = 'network.deniedDomains';
export const PREVIEW_RULE = 'preview';

export function networkRules({ filter, allowedDomains, deniedDomains }: PolicyConfig['network']): NetworkRules {
  const allowed = allowedDomains.map(parseDomainPattern);
  const denied = filter ? deniedDomains.map(parseDomainPattern) : [];
  return (endpoint, isPreview) => {
    const { host } = endpoint;
    const denial = denied.find((pattern) => pattern.matches(endpoint));
    if (denial) return deny(`${DENIED_LIST_RULE}: ${denial.text}`, `${host} matches the denied domain ${denial.text}.`);
    if (isPreview) return allow(PREVIEW_RULE, 'The server of a running preview needs no entry in the allowed domains.');
    if (!filter) return allow('network.filter', 'The domain filter is off.');
    const match = allowed.find((pattern) => pattern.matches(endpoint));
    if (match)
      return allow(`network.allowedDomains: ${match.text}`, `${host} matches the allowed domain ${match.text}.`);
    if (allowed.length > 0) return deny('network.allowedDomains', `${host} is not among the allowed domains.`);
    if (denied.length > 0) return allow(DENIED_LIST_RULE, `${host} is not among the denied domains.`);
    return deny('network.filter', `The domain filter is on and both of its lists are empty, so ${host} is denied.`);
  };
}
