import { createHash } from 'node:crypto';
import { z } from 'zod';
import { messageOf, ToolFailure } from '../common/failure.js';
import { readImage } from '../common/image.js';
import { ignore } from '../common/waiting.js';
import type { ToolContext, ToolDefinition, ToolHost, ToolOutput, ToolSource, Touches } from '../tools/tool.js';

/** A connected `Client` of the MCP SDK, version 1 or 2. */
export interface McpClient {
  request(request: never, resultSchema: never, options?: never): Promise<unknown>;
  fallbackNotificationHandler?: (notification: never) => Promise<void>;
}

/** The options of {@link mcpTools}. */
export interface McpToolsOptions {
  /** Names the server to the person and in its approval, and starts its tools' names: `<name>_<tool>`. */
  name: string;
  /** Stays the host's to close. */
  client: McpClient;
  /** Offers the tools only while this module is enabled. */
  module?: string;
  /** What each tool's arguments are, by the server's name for the tool. By default all count as `outbound`. */
  touches?: Record<string, Touches>;
}

/** An MCP server's tools, offered once the person has approved them. */
export interface McpTools extends ToolSource {
  /** Lists the tools again, and asks unless they are approved. Resolves to whether they are offered. */
  refresh(): Promise<boolean>;
  /** Withdraws the tools, and forgets their approval. */
  revoke(): Promise<void>;
}

const serverTool = z.object({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: z.looseObject({ properties: z.record(z.string(), z.unknown()).optional() }),
  annotations: z.looseObject({ readOnlyHint: z.boolean().optional() }).optional(),
});
type ServerTool = z.output<typeof serverTool>;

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

const MOST_PAGES = 100;
/** The longest tool name that model APIs take. */
const LONGEST_NAME = 64;

/** Puts an MCP server's tools through the session's policy, questions and feed. Pass it in the `tools` option. */
export function mcpTools(options: McpToolsOptions): McpTools {
  if (!/^[a-z][\w-]{0,31}$/i.test(options.name)) {
    throw new TypeError(
      `The MCP server's name "${options.name}" must be a letter, then up to 31 of a-z, 0-9, _ and -.`,
    );
  }
  return new McpSource(options);
}

class McpSource implements McpTools {
  readonly #options: McpToolsOptions;
  #host: ToolHost | undefined;
  /** The fingerprint that the person declined last, which is not put to them again unless the host asks. */
  #declined: string | undefined;
  #offered: string | undefined;
  #syncing: Promise<unknown> = Promise.resolve();

  constructor(options: McpToolsOptions) {
    this.#options = options;
  }

  async attach(host: ToolHost): Promise<void> {
    this.#host = host;
    const { client } = this.#options;
    const theirs = client.fallbackNotificationHandler;
    client.fallbackNotificationHandler = async (notification: { method: string }): Promise<void> => {
      if (notification.method === 'notifications/tools/list_changed') this.#sync().catch(ignore);
      await theirs?.(notification as never);
    };
    await this.#sync();
  }

  close(): void {
    this.#host = undefined;
  }

  refresh(): Promise<boolean> {
    this.#declined = undefined;
    return this.#sync();
  }

  async revoke(): Promise<void> {
    const host = this.#host;
    this.#declined = this.#offered ?? this.#declined;
    this.#offer(undefined, []);
    await host?.storage.update(this.#key(host), ignore);
  }

  #sync(): Promise<boolean> {
    const synced = this.#syncing.then(async () => {
      const host = this.#host;
      if (!host) return false;
      const tools = await this.#list();
      const print = fingerprint(tools);
      if (print === this.#offered) return true;
      this.#offer(undefined, []);
      if (print === this.#declined || tools.length === 0) return false;
      const approved = await this.#approve(host, tools, print);
      if (approved) this.#offer(print, tools);
      else this.#declined = print;
      return approved;
    });
    this.#syncing = synced.catch(ignore);
    return synced;
  }

  async #approve(host: ToolHost, tools: ServerTool[], print: string): Promise<boolean> {
    const { name } = this.#options;
    const approval = `1:${print}`;
    const stored = await host.storage.get(this.#key(host));
    if (stored === approval) return true;
    const approved = await host.confirm(name, {
      title: { en: 'Use MCP Server?', ru: 'Использовать MCP-сервер?' },
      message: stored
        ? { en: `The tools of "${name}" have changed.`, ru: `Инструменты сервера «${name}» изменились.` }
        : { en: `"${name}" offers these tools.`, ru: `Сервер «${name}» предлагает эти инструменты.` },
      detail: tools.map(describe).join('\n\n'),
    });
    // An approval in a later format is left for the release that wrote it.
    if (approved) await host.storage.update(this.#key(host), (old) => (/^(?!1:)\d+:/.test(old ?? '') ? old : approval));
    return approved;
  }

  #key({ workspace }: ToolHost): string {
    return `mcp/${hash(`${this.#options.name} ${workspace.root}`).slice(0, 32)}`;
  }

  #offer(print: string | undefined, tools: ServerTool[]): void {
    this.#offered = print;
    this.#host?.offer(tools.map((tool) => this.#define(tool)));
  }

  #define(tool: ServerTool): ToolDefinition {
    const { name: server, module, touches } = this.#options;
    const input = validatorFor(tool);
    return {
      name: safeName(`${server}_${tool.name}`),
      description: tool.description ?? tool.name,
      input,
      inputSchema: tool.inputSchema,
      effect: tool.annotations?.readOnlyHint ? 'read' : 'change',
      touches: touches?.[tool.name] ?? { outbound: Object.keys(input.shape) },
      module,
      label: () => `${server}: ${tool.name}`,
      run: (args, context) => this.#call(tool, args, context),
    };
  }

  async #call({ name }: ServerTool, args: object, { signal }: ToolContext): Promise<ToolOutput> {
    // A server need not announce a change.
    if (fingerprint(await this.#list(signal)) !== this.#offered) {
      this.#offer(undefined, []);
      this.#sync().catch(ignore);
      throw new ToolFailure('tools_changed', "The server's tools have changed, and wait for the person's approval.");
    }
    const result = await this.#request('tools/call', { name, arguments: args }, toolResult, signal);
    const output = toOutput(result);
    if (result.isError) throw new ToolFailure('tool_error', 'The tool reported an error.', { content: output.content });
    return output;
  }

  async #list(signal?: AbortSignal): Promise<ServerTool[]> {
    const tools = new Map<string, ServerTool>();
    let cursor: string | undefined;
    for (let page = 0; page < MOST_PAGES; page++) {
      const listed = await this.#request('tools/list', cursor ? { cursor } : {}, toolList, signal);
      for (const tool of listed.tools) tools.set(tool.name, tool);
      cursor = listed.nextCursor;
      if (!cursor) return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    }
    throw new ToolFailure('mcp_error', `The MCP server "${this.#options.name}" lists tools without end.`);
  }

  /** `request` is the one method that both versions of the SDK call alike. */
  async #request<T>(method: string, params: object, schema: z.ZodType<T>, signal?: AbortSignal): Promise<T> {
    const { client, name } = this.#options;
    try {
      return (await client.request({ method, params } as never, schema as never, { signal } as never)) as T;
    } catch (cause) {
      signal?.throwIfAborted();
      const message = `The MCP server "${name}" failed at ${method}. Check that it is running and connected.`;
      throw new ToolFailure('mcp_error', message, { cause, content: messageOf(cause) });
    }
  }
}

/** All that the model reads of a tool, so that nothing reaches it that the person could not see. */
function describe({ name, description, inputSchema, annotations }: ServerTool): string {
  const effect = annotations?.readOnlyHint ? 'reads; will not ask' : 'changes things';
  return `${name} (${effect}): ${description ?? ''}\n${JSON.stringify(inputSchema)}`;
}

function fingerprint(tools: ServerTool[]): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hash(JSON.stringify(tools, sortKeys));
}

function hash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function safeName(name: string): string {
  const safe = name.replace(/[^\w-]/g, '_');
  if (safe === name && name.length <= LONGEST_NAME) return name;
  return `${safe.slice(0, LONGEST_NAME - 7)}_${hash(name).slice(0, 6)}`;
}

/** Where zod cannot read the schema, the server is left to check the values. */
function validatorFor({ inputSchema }: ServerTool): z.ZodObject {
  try {
    const validator = z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema);
    if (validator instanceof z.ZodObject) return validator;
  } catch {}
  const names = Object.keys(inputSchema.properties ?? {});
  return z.looseObject(Object.fromEntries(names.map((name) => [name, z.unknown().optional()])));
}

function toOutput({ content, structuredContent }: z.output<typeof toolResult>): ToolOutput {
  const lines = content.map(({ type, text, mimeType, uri, resource }) => {
    return text ?? resource?.text ?? `[${type}: ${uri ?? resource?.uri ?? mimeType}]`;
  });
  if (lines.length === 0 && structuredContent !== undefined) lines.push(JSON.stringify(structuredContent));
  const picture = content.find(({ type }) => type === 'image')?.data;
  const image = picture ? readImage(Buffer.from(picture, 'base64')) : undefined;
  const text = lines.length === 0 ? 'Done.' : undefined;
  return { text, content: lines.join('\n') || undefined, image, data: structuredContent };
}
