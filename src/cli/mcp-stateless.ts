import { randomBytes } from 'node:crypto';
import { failedResult } from '../common/result.js';
import type { BrowserSession, ToolResult } from '../index.js';
import type { Served } from '../mcp/server/server.js';
import type { CallOptions } from '../session/pipeline/pipeline.js';
import type { ToolInfo } from '../session/pipeline/tool-registry.js';
import { type SessionPool, TooManySessions } from './mcp-pool.js';

const HANDLE_BYTES = 8;
const SESSION_ARGUMENT = {
  type: 'string',
  description: 'Any pageId that you have been given, to go on with its pages and logins',
};

/**
 * Serves protocol 2026-07-28, in which nothing tells one client from another but what it says of itself. So a session is
 * known by a random handle of ours, at the end of each of its pageIds: https://modelcontextprotocol.io/seps/2567-sessionless-mcp
 */
export class StatelessSessions implements Served {
  readonly #pool: SessionPool;
  /** It is never called. All sessions have its tools and instructions. */
  readonly #template: BrowserSession;
  readonly #sources = new WeakMap<ToolResult, BrowserSession>();

  constructor(pool: SessionPool, template: BrowserSession) {
    this.#pool = pool;
    this.#template = template;
  }

  instructions(): string {
    return `${this.#template.instructions()}\n- Once you have a pageId, pass it as session to each tool that takes one.`;
  }

  tools(): ToolInfo[] {
    return this.#template.tools().map((tool) => {
      const properties = tool.inputSchema.properties as Record<string, unknown> | undefined;
      if (properties?.pageId) return tool;
      return {
        ...tool,
        inputSchema: { ...tool.inputSchema, properties: { ...properties, session: SESSION_ARGUMENT } },
      };
    });
  }

  on(name: 'tools', listener: () => unknown): () => void {
    return this.#template.on(name, listener);
  }

  async call(name: string, given: unknown, options?: CallOptions): Promise<ToolResult> {
    const { session: named, ...args } = Object(given) as Record<string, unknown>;
    const pageId = args.pageId || named;
    if (!pageId) return this.#callInNewSession(name, args, options);
    const client = await this.#pool.use(`handle ${String(pageId).trim().split('-').at(-1)}`);
    if (!client)
      return failedResult('unknown_page', 'No session has that pageId, or it has ended. Open a page, with no session.');
    const result = await client.session.call(name, args, options);
    this.#sources.set(result, client.session);
    return result;
  }

  noteUndelivered(tool: string, result: ToolResult): void {
    this.#sources.get(result)?.noteUndelivered(tool, result);
  }

  async #callInNewSession(name: string, args: object, options: CallOptions | undefined): Promise<ToolResult> {
    const handle = randomBytes(HANDLE_BYTES).toString('hex');
    const key = `handle ${handle}`;
    try {
      const { session } = await this.#pool.add(key, `-${handle}`);
      const result = await session.call(name, args, options);
      // With no pageId, nobody could come back to it.
      if (!session.pages().some(({ shared }) => shared)) await this.#pool.remove(key);
      if (result.status !== 'ok') return result;
      const notice =
        'This is a new session. To have the pages and logins of an earlier one, pass one of its pageIds as session.';
      return { ...result, text: `${result.text}\n${notice}` };
    } catch (error) {
      if (error instanceof TooManySessions) return failedResult('too_many_pages', error.message);
      throw error;
    }
  }
}
