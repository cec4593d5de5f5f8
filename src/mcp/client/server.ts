import { z } from 'zod';
import { messageOf, ToolFailure } from '../../common/failure.js';
import { ignore, MAX_TIMER_MS } from '../../common/waiting.js';
import type { ToolContext } from '../../tools/tool.js';

/** A connected `Client` of the MCP SDK, version 1 or 2. */
export interface McpClient {
  request(request: never, resultSchema: never, options?: never): Promise<unknown>;
  fallbackNotificationHandler?: (notification: never) => Promise<void>;
}

/** What version 2 of the SDK adds for protocol 2026-07-28. */
interface ModernClient {
  getProtocolEra?(): string | undefined;
  getServerCapabilities(): { tools?: { listChanged?: boolean } } | undefined;
  callTool(params: object, options: object): Promise<unknown>;
  listen(filter: object): Promise<{ close(): Promise<void> }>;
}

const serverTool = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: z.looseObject({ properties: z.record(z.string(), z.unknown()).optional() }),
  annotations: z.looseObject({ readOnlyHint: z.boolean().optional() }).optional(),
});
export type ServerTool = z.output<typeof serverTool>;

const toolList = z.object({ tools: z.array(serverTool), nextCursor: z.string().optional() });
const optionalText = z.string().optional();
const toolResult = z.object({
  content: z
    .array(
      z.object({
        type: z.string(),
        text: optionalText,
        data: optionalText,
        mimeType: optionalText,
        uri: optionalText,
        resource: z.object({ uri: optionalText, text: optionalText }).optional(),
      }),
    )
    .default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().optional(),
});
export type ServerResult = z.output<typeof toolResult>;

interface RequestOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?(update: { progress: number; total?: number; message?: string }): void;
}

const MAX_PAGES = 100;

/** An MCP server, as far as its tools go. */
export class RemoteServer {
  readonly #name: string;
  readonly #client: McpClient;

  constructor(name: string, client: McpClient) {
    this.#name = name;
    this.#client = client;
  }

  /** In order of name. */
  async list(signal?: AbortSignal): Promise<ServerTool[]> {
    const tools = new Map<string, ServerTool>();
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const listed = await this.#request('tools/list', cursor ? { cursor } : {}, toolList, { signal });
      for (const tool of listed.tools) tools.set(tool.name, tool);
      cursor = listed.nextCursor;
      if (!cursor) return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    }
    throw new ToolFailure('mcp_error', `The MCP server "${this.#name}" lists tools without end.`);
  }

  call(tool: ServerTool, args: object, { signal, progress }: ToolContext): Promise<ServerResult> {
    const params = { name: tool.name, arguments: args };
    const options: RequestOptions = {
      signal,
      // The session times a call. The SDK's own minute would cut a long one short.
      timeout: MAX_TIMER_MS,
      onprogress: ({ message, progress: done, total }) => progress(message ?? (total ? `${done}/${total}` : `${done}`)),
    };
    const modern = this.#modern;
    if (!modern) return this.#request('tools/call', params, toolResult, options);
    // Only `callTool` copies the arguments that the schema marks with `x-mcp-header` into headers.
    const calling = modern.callTool(params, { ...options, toolDefinition: tool });
    return this.#explained('tools/call', calling.then(toolResult.parse), signal);
  }

  get #modern(): ModernClient | undefined {
    const client = this.#client as unknown as ModernClient;
    return client.getProtocolEra?.() === 'modern' ? client : undefined;
  }

  /** Calls `listener` when the server announces other tools, until `signal` aborts. */
  async onToolsChanged(listener: () => void, signal: AbortSignal): Promise<void> {
    const client = this.#client;
    const theirs = client.fallbackNotificationHandler;
    const ours = async (notification: { method: string }): Promise<void> => {
      if (notification.method === 'notifications/tools/list_changed' && !signal.aborted) listener();
      await theirs?.(notification as never);
    };
    client.fallbackNotificationHandler = ours;
    signal.addEventListener('abort', () => {
      if (client.fallbackNotificationHandler === ours) client.fallbackNotificationHandler = theirs;
    });
    // On the newer protocol a server announces only what it was asked for.
    if (!this.#modern?.getServerCapabilities()?.tools?.listChanged) return;
    const subscription = await this.#modern.listen({ toolsListChanged: true });
    const close = (): Promise<void> => subscription.close().catch(ignore);
    if (signal.aborted) await close();
    else signal.addEventListener('abort', close);
  }

  /** `request` is the one method that both versions of the SDK call alike. */
  #request<T>(method: string, params: object, schema: z.ZodType<T>, options: RequestOptions): Promise<T> {
    const send = async (): Promise<T> =>
      this.#client.request({ method, params } as never, schema as never, options as never) as Promise<T>;
    return this.#explained(method, send(), options.signal);
  }

  async #explained<T>(method: string, request: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    try {
      return await request;
    } catch (cause) {
      signal?.throwIfAborted();
      const message = `The MCP server "${this.#name}" failed at ${method}. Check that it is running and connected.`;
      throw new ToolFailure('mcp_error', message, { cause, content: messageOf(cause) });
    }
  }
}
