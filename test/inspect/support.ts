import type { PolicyOptions } from 'tabwarden';
import { httpProxy } from '../policy/servers.js';
import { guarded } from '../policy/session.js';
import { sharedBrowser } from '../support/browser.js';
import type { Route } from '../support/server.js';

export function reply(status: number, type: string, body: string | Buffer, headers: object = {}): Route {
  return (request, response) =>
    request.resume().on('end', () => response.writeHead(status, { 'content-type': type, ...headers }).end(body));
}

export const script = (source: string) => reply(200, 'text/javascript', source);

/** A session in which any host name leads to this machine, so that a test's server can stand for a site on the internet. */
export async function withAnyHost(policy: PolicyOptions = {}) {
  const { server } = await httpProxy('ann:dummy');
  const proxy = { server, username: 'ann', password: 'dummy' };
  return guarded(policy, { browser: { instance: await sharedBrowser(), proxy } });
}
