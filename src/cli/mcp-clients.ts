import { randomUUID } from 'node:crypto';
import {
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { ignore } from '../common/waiting.js';
import type { BrowserSession } from '../index.js';

const MAX_CLIENTS = 32;
/** A client need not say that it is leaving. */
const IDLE_MS = 60 * 60_000;

export interface ClientsOptions {
  launch(): Promise<BrowserSession>;
  serve(session: BrowserSession): Server;
  onError(error: Error): void;
}

interface Client {
  handle(request: Request): Promise<Response>;
  close(): Promise<void>;
}

interface Connected {
  client: Promise<Client>;
  idle: NodeJS.Timeout;
}

export function refusal(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });
}

/** The clients of one HTTP server, each with a session of its own, so that parallel agents do not meet. */
export class McpClients {
  readonly #options: ClientsOptions;
  readonly #clients = new Map<string, Connected>();

  constructor(options: ClientsOptions) {
    this.#options = options;
  }

  /** `name` is what follows `/mcp/` in the URL, if anything does. */
  async handle(request: Request, name: string | undefined): Promise<Response> {
    const body: unknown = request.method === 'POST' ? await request.clone().json().catch(ignore) : undefined;
    const { method, params } = Object(body) as { method?: string; params?: { _meta?: Record<string, unknown> } };
    if (await isLegacyRequest(request.clone(), body)) {
      const id = request.headers.get('mcp-session-id');
      if (id !== null)
        return (
          this.#use(id)?.then((client) => client.handle(request)) ??
          refusal(404, 'That session has ended. Connect again.')
        );
      if (method !== 'initialize') return refusal(400, 'Begin with initialize, and then send its Mcp-Session-Id.');
      const fresh = randomUUID();
      return this.#add(fresh, request, (session) => this.#connection(fresh, session));
    }
    // Protocol 2026-07-28 has no sessions, so a client is known by its URL, or else by what it calls itself.
    const key = name === undefined ? `client ${JSON.stringify(params?._meta?.[CLIENT_INFO_META_KEY])}` : `name ${name}`;
    if (name === undefined && method === 'server/discover' && this.#clients.has(key)) {
      // A client that can do so falls back to `initialize`, and gets a session that way.
      return refusal(400, 'A client of that name is connected. Give each a URL of its own, such as /mcp/agent-2.');
    }
    const known = this.#use(key);
    return known ? (await known).handle(request) : this.#add(key, request, async (session) => this.#stateless(session));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients.keys()].map((key) => this.#remove(key)));
  }

  #use(key: string): Promise<Client> | undefined {
    const connected = this.#clients.get(key);
    connected?.idle.refresh();
    return connected?.client;
  }

  async #add(key: string, request: Request, connect: (session: BrowserSession) => Promise<Client>): Promise<Response> {
    if (this.#clients.size >= MAX_CLIENTS)
      return refusal(503, `${MAX_CLIENTS} clients are connected, which is the limit.`);
    const client = this.#options.launch().then(connect);
    this.#clients.set(key, { client, idle: setTimeout(() => this.#remove(key), IDLE_MS).unref() });
    try {
      const response = await (await client).handle(request);
      // A client whose first request is refused has no session to come back to.
      if (!response.ok) await this.#remove(key);
      return response;
    } catch (error) {
      await this.#remove(key);
      throw error;
    }
  }

  async #remove(key: string): Promise<void> {
    const connected = this.#clients.get(key);
    this.#clients.delete(key);
    clearTimeout(connected?.idle);
    await (await connected?.client.catch(ignore))?.close();
  }

  async #connection(id: string, session: BrowserSession): Promise<Client> {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessionclosed: () => void this.#remove(id),
    });
    const server = this.#options.serve(session);
    await server.connect(transport);
    return {
      handle: (request) => transport.handleRequest(request),
      close: () => session.close().finally(() => server.close()),
    };
  }

  #stateless(session: BrowserSession): Client {
    const handler = createMcpHandler(() => this.#options.serve(session), {
      legacy: 'reject',
      onerror: this.#options.onError,
    });
    session.on('tools', () => handler.notify.toolsChanged());
    return { handle: (request) => handler.fetch(request), close: () => session.close().finally(handler.close) };
  }
}
