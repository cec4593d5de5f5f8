import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import {
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  validateHostHeader,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import { closeBrowser } from '../browser/launch/close-browser.js';
import { openBrowser } from '../browser/launch/open-browser.js';
import type { BrowserOptions } from '../browser/launch/options.js';
import { digest } from '../common/digest.js';
import { errorCode, messageOf } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import type { BrowserSession } from '../index.js';
import { UsageError } from './flags.js';
import { type ClientsOptions, McpClients, refusal } from './mcp-clients.js';

export interface HttpOptions extends Omit<ClientsOptions, 'launch'> {
  port: number;
  browser: BrowserOptions;
  launch(browser: BrowserOptions, pageIdSuffix?: string): Promise<BrowserSession>;
}

/** What follows `/mcp/` means nothing: a client could choose another's name. */
const PATH = /^\/mcp(?:\/|$)/;

/** Serves MCP on loopback until the returned function is called. */
export async function serveHttp({
  port,
  browser: options,
  launch,
  ...rest
}: HttpOptions): Promise<() => Promise<void>> {
  const given = process.env.TABWARDEN_MCP_TOKEN;
  const token = given || randomBytes(24).toString('base64url');
  let shared: ReturnType<typeof openBrowser> | undefined;
  const sharedBrowser = async (): Promise<BrowserOptions> => {
    shared ??= openBrowser(options).then((browser) =>
      // Its sessions cannot start another, so they end, and their clients connect again.
      browser.once('disconnected', () => {
        shared = undefined;
        clients.pool.close().catch(rest.onError);
      }),
    );
    const instance = await shared.catch((error: unknown) => {
      shared = undefined;
      throw error;
    });
    // With a connection each, sessions would take each other's tabs for the person's, and offer to share them.
    return { ...options, cdpEndpoint: undefined, instance };
  };
  const clients = new McpClients({ ...rest, launch: async (suffix) => launch(await sharedBrowser(), suffix) });

  const handle = async (request: Request): Promise<Response> => {
    const isEndpoint = PATH.test(new URL(request.url).pathname);
    const refused = refuse(request, token) ?? (isEndpoint ? undefined : refusal(404, 'The endpoint is /mcp.'));
    return refused ?? clients.handle(request).catch((error: unknown) => refusal(500, messageOf(error)));
  };
  const server = createServer(getRequestListener(handle, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw errorCode(error) === 'EADDRINUSE'
      ? new UsageError(`Port ${port} is in use. Give another with --port.`)
      : error;
  });
  console.error(`tabwarden: serving MCP at http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  console.error(`tabwarden: send the header "Authorization: Bearer ${given ? '<TABWARDEN_MCP_TOKEN>' : token}"`);

  return async () => {
    server.close();
    await clients.close();
    server.closeAllConnections();
    const browser = await shared?.catch(ignore);
    if (browser) await closeBrowser(browser);
  };
}

/** Any page in any browser on this machine can send to a loopback port, also under a name of its own that points there. */
function refuse({ headers }: Request, token: string): Response | undefined {
  const isLocal =
    validateHostHeader(headers.get('host'), localhostAllowedHostnames()).ok &&
    validateOriginHeader(headers.get('origin'), localhostAllowedOrigins()).ok;
  if (!isLocal) return refusal(403, 'Only a client on this machine is served, and no web page from elsewhere.');
  const [, sent = ''] = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '') ?? [];
  if (timingSafeEqual(Buffer.from(digest(sent)), Buffer.from(digest(token)))) return undefined;
  return refusal(401, 'Send "Authorization: Bearer <token>", with the token that the server printed.', {
    'www-authenticate': 'Bearer',
  });
}
