import { z } from 'zod';
import { denial, ToolFailure } from '../common/failure.js';
import { type DomainPattern, endpointOf, parseDomainPattern } from './domains.js';
import { domainPattern, exactly, validate } from './validation.js';

/** A value that the agent may enter by name, and never sees. */
export interface Secret {
  value: string;
  /** The domain patterns of the frames in which it may be entered. Off loopback, plain HTTP needs `http://` before one. */
  domains: readonly string[];
}

const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

const secretsSchema = z.record(
  z.string().min(1),
  exactly({
    value: z.string().min(1, 'a secret cannot be empty'),
    domains: z.array(domainPattern).min(1, 'name at least one domain on which it may be entered'),
  }),
);

export class Secrets {
  readonly #byName = new Map<string, { value: string; domains: (DomainPattern & { allowsHttp: boolean })[] }>();

  constructor(option: Readonly<Record<string, Secret>> = {}) {
    for (const [name, { value, domains }] of Object.entries(validate(secretsSchema, option, 'secrets'))) {
      const allowsHttp = (at: number): boolean => /^\s*http:\/\//i.test(option[name]?.domains[at] ?? '');
      const patterns = domains.map((domain, at) => ({ ...parseDomainPattern(domain), allowsHttp: allowsHttp(at) }));
      this.#byName.set(name, { value, domains: patterns });
    }
  }

  names(): string[] {
    return [...this.#byName.keys()];
  }

  values(): string[] {
    return [...this.#byName.values()].map(({ value }) => value);
  }

  /** The value to enter in a field whose own frame is at `frameUrl`. */
  valueFor(name: string, frameUrl: string): string {
    const secret = this.#byName.get(name);
    if (!secret) {
      const known = this.#byName.size > 0 ? `The secrets are: ${this.names().join(', ')}.` : 'None is set up.';
      throw new ToolFailure('unknown_secret', `There is no secret named ${JSON.stringify(name)}. ${known}`, {
        status: 'invalid_call',
      });
    }
    const endpoint = endpointOf(frameUrl);
    const matching = secret.domains.filter((domain) => endpoint && domain.matches(endpoint));
    const isExposed = frameUrl.startsWith('http:') && !LOOPBACK.test(endpoint?.host ?? '');
    if (matching.some(({ allowsHttp }) => allowsHttp || !isExposed)) return secret.value;
    if (matching.length > 0) {
      const advice = `Use the https:// address, or ask the user to list "http://${endpoint?.host}" among its domains.`;
      throw denial('secret_domain', `${name} is not entered over plain HTTP, where others can read it. ${advice}`);
    }
    const domains = secret.domains.map(({ text }) => text).join(', ');
    throw denial('secret_domain', `${name} may be entered only on ${domains}, and this field is elsewhere.`);
  }
}
