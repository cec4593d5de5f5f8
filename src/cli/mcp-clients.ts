import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { ignore } from '../common/waiting.js';
import type { BrowserSession } from '../index.js';
import type { Served } from '../mcp/server/server.js';
import { SessionPool, TooManySessions } from './mcp-pool.js';
import { StatelessSessions } from './mcp-stateless.js';

export interface ClientsOptions {
  /** A session of the same flags, for the list of tools. It is never called. */
  template: BrowserSession;
  launch(pageIdSuffix?: string): Promise<BrowserSession>;
  serve(session: Served): Server;
  onError(error: Error): void;
}

export function refusal(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status, headers });
}

/** The clients of one HTTP server, each with a session of its own, so that parallel agents do not meet. */
export class McpClients {
  readonly pool: SessionPool;
  readonly #serve: ClientsOptions['serve'];
  readonly #stateless: ReturnType<typeof createMcpHandler>;

  constructor({ template, launch, serve, onError }: ClientsOptions) {
    this.pool = new SessionPool(launch);
    this.#serve = serve;
    const sessions = new StatelessSessions(this.pool, template);
    this.#stateless = createMcpHandler(() => serve(sessions), { legacy: 'reject', onerror: onError });
  }

  async handle(request: Request): Promise<Response> {
    const body: unknown = request.method === 'POST' ? await request.clone().json().catch(ignore) : undefined;
    if (!(await isLegacyRequest(request.clone(), body))) return this.#stateless.fetch(request);
    const id = request.headers.get('mcp-session-id');
    if (id !== null) {
      const { connection } = (await this.pool.use(id)) ?? {};
      return connection?.handle(request) ?? refusal(404, 'That session has ended. Connect again.');
    }
    if (Object(body).method !== 'initialize')
      return refusal(400, 'Begin with initialize, and then send its Mcp-Session-Id.');
    return this.#connect(request).catch((error: unknown) => {
      if (error instanceof TooManySessions) return refusal(503, error.message);
      throw error;
    });
  }

  async close(): Promise<void> {
    await this.pool.close();
    await this.#stateless.close();
  }

  async #connect(request: Request): Promise<Response> {
    const id = randomUUID();
    const pooled = await this.pool.add(id);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => id,
      onsessionclosed: () => void this.pool.remove(id),
    });
    const server = this.#serve(pooled.session);
    pooled.connection = { handle: (next) => transport.handleRequest(next), close: () => server.close() };
    await server.connect(transport);
    const response = await transport.handleRequest(request);
    // A client whose first request is refused has no session to come back to.
    if (!response.ok) await this.pool.remove(id);
    return response;
  }
}
