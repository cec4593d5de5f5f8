import { z } from 'zod';
import { ToolFailure } from '../../common/failure.js';
import { Mutex } from '../../common/mutex.js';
import { exactly, validate } from '../../policy/validation.js';
import type { ToolContext, ToolDefinition, ToolHost, ToolOutput, ToolSource, Touches } from '../../tools/tool.js';
import { Approval, fingerprint } from './approval.js';
import { safeName, toOutput } from './convert.js';
import { acceptableSchema, validatorFor } from './schema.js';
import { type McpClient, RemoteServer, type ServerTool } from './server.js';

/** The options of {@link mcpTools}. */
export interface McpToolsOptions {
  /** Names the server to the person and in its approval, and starts its tools' names: `<name>_<tool>`. */
  name: string;
  /** Stays the host's to close. */
  client: McpClient;
  /** Offers the tools only while this module is enabled. */
  module?: string;
  /** What each tool's arguments are, by the server's name for the tool. All count as `outbound` unless it is given. */
  touches?: Record<string, Touches>;
  /** How long a call may stay silent: 300,000 by default. */
  timeoutMs?: number;
}

/** An MCP server's tools, offered once the person has approved them. */
export interface McpTools extends ToolSource {
  /** Lists the tools again, and asks unless they are approved. Resolves to whether they are offered. */
  refresh(): Promise<boolean>;
  /** Withdraws the tools, and forgets their approval. */
  revoke(): Promise<void>;
}

const schema = exactly({
  name: z.string().regex(/^[a-z][\w-]{0,31}$/i, 'expected a letter, then up to 31 of a-z, 0-9, _ and -'),
  client: z.custom((client) => typeof Object(client).request === 'function', 'expected a Client of the MCP SDK'),
  module: z.string().optional(),
  touches: z.record(z.string(), z.unknown()).optional(),
  timeoutMs: z.unknown().optional(),
});

/** Puts an MCP server's tools through the session's policy, questions and feed. Pass it in the `tools` option. */
export function mcpTools(options: McpToolsOptions): McpTools {
  validate(schema, options, 'mcpTools options');
  return new McpSource(options);
}

class McpSource implements McpTools {
  readonly #options: McpToolsOptions;
  readonly #server: RemoteServer;
  readonly #syncs = new Mutex();
  readonly #closed = new AbortController();
  #session: { host: ToolHost; approval: Approval } | undefined;
  /** The fingerprint that the person declined last, which is not put to them again unless the host asks. */
  #declined: string | undefined;
  #offered: string | undefined;

  constructor(options: McpToolsOptions) {
    this.#options = options;
    this.#server = new RemoteServer(options.name, options.client);
  }

  async attach(host: ToolHost): Promise<void> {
    if (this.#session) throw new Error('These MCP tools serve another session. Call mcpTools() for each.');
    this.#session = { host, approval: new Approval(this.#options.name, host) };
    await this.#server.onToolsChanged(() => this.#syncInBackground(), this.#closed.signal).catch(host.reportError);
    await this.#sync();
  }

  close(): void {
    this.#closed.abort();
  }

  refresh(): Promise<boolean> {
    this.#declined = undefined;
    return this.#sync();
  }

  async revoke(): Promise<void> {
    this.#declined = this.#offered ?? this.#declined;
    this.#withdraw();
    await this.#session?.approval.forget();
  }

  #sync(): Promise<boolean> {
    return this.#syncs.run(async () => {
      if (!this.#session || this.#closed.signal.aborted) return false;
      const tools = await this.#server.list();
      const hash = fingerprint(tools);
      if (hash === this.#offered) return true;
      this.#withdraw();
      if (hash === this.#declined || tools.length === 0) return false;
      if (!(await this.#session.approval.obtain(tools))) {
        this.#declined = hash;
        return false;
      }
      this.#session.host.offer(tools.map((tool) => this.#define(tool, hash)));
      this.#offered = hash;
      return true;
    });
  }

  #syncInBackground(): void {
    this.#sync().catch((error) => this.#closed.signal.aborted || this.#session?.host.reportError(error));
  }

  #withdraw(): void {
    this.#offered = undefined;
    this.#session?.host.offer([]);
  }

  #define(tool: ServerTool, hash: string): ToolDefinition {
    const { name: server, module, touches, timeoutMs } = this.#options;
    const inputSchema = acceptableSchema(tool.inputSchema);
    return {
      name: safeName(`${server}_${tool.name}`),
      description: tool.description ?? tool.name,
      input: validatorFor(inputSchema),
      inputSchema,
      effect: tool.annotations?.readOnlyHint ? 'read' : 'change',
      touches: { outbound: ['*'], ...touches?.[tool.name] },
      module,
      timeoutMs,
      label: () => `${server}: ${tool.name}`,
      run: (args, context) => this.#call(tool, hash, args, context),
    };
  }

  async #call(tool: ServerTool, hash: string, args: object, context: ToolContext): Promise<ToolOutput> {
    // A server need not announce a change.
    const present = fingerprint(await this.#server.list(context.signal));
    if (present === hash && present === this.#offered) return toOutput(await this.#server.call(tool, args, context));
    if (present !== this.#offered) this.#withdraw();
    this.#syncInBackground();
    throw new ToolFailure('tools_changed', "The server's tools have changed. Use them once they are offered again.");
  }
}
