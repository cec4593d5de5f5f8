import { denial } from '../../common/failure.js';
import { type Call, Registration, registered } from './call.js';

export type Headers = Record<string, string>;

/** What the browser adds from its own stores. A token that the page's script set is the page's, and is shown. */
function isStoredCredential(name: string, value: string): boolean {
  if (/^authorization$/i.test(name)) return /^(basic|digest|ntlm|negotiate) /i.test(value);
  return /^(cookie|set-cookie|proxy-authorization)$/i.test(name);
}

export function withoutCredentials(headers: Headers): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name, value]) => !isStoredCredential(name, value)));
}

export function without(headers: Headers, names: RegExp): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)));
}

/** A Host header would reach a denied site through an allowed one on the same server. */
export function checkHeaders(headers: unknown): Headers | undefined {
  return headers == null ? undefined : without(headers as Headers, /^\s*(host|:authority)\s*$/i);
}

export function checkMethod(method: unknown): string {
  const name = String(method).toUpperCase();
  // TRACE sends the request back, with its cookies.
  if (/^(TRACE|TRACK|CONNECT)$/.test(name)) throw denial('not_permitted', `Code cannot send ${name} requests.`);
  return name;
}

/** Every method that gives out headers, in whichever shape it has. */
export function readHeaders({ member, args: [name], proceed }: Call): unknown {
  const isShown = (value: string): boolean => !isStoredCredential(String(name), value);
  const filter = (found: unknown): unknown => {
    if (member === 'headerValue') return typeof found === 'string' && isShown(found) ? found : null;
    if (member === 'headerValues') return (found as string[]).filter(isShown);
    if (!Array.isArray(found)) return withoutCredentials(found as Headers);
    return found.filter((header) => !isStoredCredential(header.name, header.value));
  };
  const found = proceed();
  return found instanceof Promise ? found.then(filter) : filter(found);
}

export async function setExtraHeaders({ scope, args, proceed }: Call): Promise<void> {
  await proceed([checkHeaders(args[0])]);
  if (registered(scope, 'headers').length > 0) return;
  new Registration(scope, ['headers'], () => scope.page.setExtraHTTPHeaders({}));
}
