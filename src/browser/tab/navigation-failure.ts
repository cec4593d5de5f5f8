import { denial, ToolFailure } from '../../common/failure.js';
import type { Operation } from './operation.js';
import { causeOf } from './page-events.js';

/** A page did not load. `reason` is the browser's own, such as `net::ERR_CONNECTION_REFUSED`. */
export class NavigationFailed extends ToolFailure {
  readonly url: string;
  readonly reason: string;

  constructor(url: string, reason: string, cause: string) {
    const message = reason.includes('ERR_CERT_')
      ? "The page did not load, because its server's certificate is not trusted."
      : 'The page did not load. Check the URL, and that its server is running.';
    super('navigation_failed', message, { content: `${url} ${cause}` });
    this.url = url;
    this.reason = reason;
  }
}

/** Throws if a navigation of this operation was blocked or could not reach its server. */
export function requireLoaded({ tab, startedAt }: Operation): void {
  const { failure } = tab.connection.activity;
  if (!failure || failure.at < startedAt || tab.modal?.kind === 'prompt') return;
  const { effect, reason, rule } = tab.environment.decideHost(failure.url);
  if (effect === 'deny' && /^https?:/.test(failure.url)) {
    const message = `The page led to a URL that the domain rules block (rule: ${rule}).`;
    throw denial('blocked_navigation', message, reason);
  }
  throw new NavigationFailed(failure.url, failure.error, causeOf(failure.url, failure.error, tab.environment));
}
