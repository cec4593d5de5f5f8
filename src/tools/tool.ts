import type { z } from 'zod';
import { ToolFailure as OwnFailure, type ToolFailureOptions } from '../common/failure.js';
import type { AnyFailureCode } from '../common/failure-codes.js';
import type { Locale, Localized, ToolImage } from '../common/result.js';
import type { Mode, PolicyEngine } from '../policy/index.js';
import type { WorkspaceSecrets } from '../redaction/workspace-secrets.js';
import type { StorageAdapter } from '../storage/adapter.js';

/** `read` runs in parallel and unasked; `edit` changes files and is unasked unless configured; `change` asks. */
export type ToolEffect = 'read' | 'edit' | 'change';

/** Which arguments the policy must judge. Each holds a string or a list of strings; `*` stands for them all. */
export interface Touches<Key extends string = string> {
  /** Confined to the workspace by real path; protected files are refused. */
  paths?: readonly Key[];
  /** Shell commands, judged by the command rules. */
  commands?: readonly Key[];
  /** URLs, judged by the domain rules. */
  urls?: readonly Key[];
  /** Text that leaves the machine, refused when it holds a key, token or password. */
  outbound?: readonly Key[];
}

/** What a tool returns. A plain string stands for `{ text }`. */
export interface ToolOutput<Data = unknown> {
  /** The tool's own words. */
  text?: string;
  /** Text from a page or another untrusted source. The model reads it inside the fence. */
  content?: string;
  image?: ToolImage;
  pageId?: string;
  data?: Data;
}

/** What `run` may return: an output, its text alone, or nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives void, not undefined.
export type ToolReturn<Data = unknown> = ToolOutput<Data> | string | void;

/** A question that is always put to the person: no grant or `allowEverything` answers it. */
export interface Question {
  title: Localized | string;
  message: Localized | string;
  /** What the person should look over first, such as a diff or a plan. */
  detail?: string;
}

/** What a running tool is given. */
export interface ToolContext {
  signal: AbortSignal;
  /** The real path of the folder to work in: the workspace, or in `builder` mode the task's worktree. */
  root: string;
  policy: PolicyEngine;
  /** The most characters that a result should hold. */
  resultChars: number;
  /** The real, absolute path of a path in `root`. Throws a denial if it leads outside or to a protected file. */
  resolvePath(path: string): Promise<string>;
  /** @internal */
  workspaceSecrets: WorkspaceSecrets;
  /** Shows a line in the activity feed while the tool runs. */
  progress(line: string): void;
  /** Returns on approval. Anything else ends the call as `declined`. */
  confirm(question: Question): Promise<void>;
}

/** A failure with a code, and a message that says what to try next. */
export type ToolFailure = Omit<OwnFailure, 'code'> & { readonly code: AnyFailureCode };

/** Throw it inside a tool to end the call with a code: one of ours, or your own. */
export const ToolFailure = OwnFailure as new (
  code: AnyFailureCode,
  message: string,
  options?: ToolFailureOptions,
) => ToolFailure;

/** How a call counts when a run of activity is folded into one line. */
export type ActivityKind = 'read' | 'search' | 'edit' | 'command' | 'browser' | 'other';

/** A tool is a record: the pipeline applies every guard from what it declares. */
export interface ToolDefinition<Input extends z.ZodObject = z.ZodObject, Data = unknown> {
  name: string;
  description: string;
  input: Input;
  /** Shown to the model in place of the schema made from `input`, for a tool that arrives with its own. */
  inputSchema?: Record<string, unknown>;
  effect: ToolEffect;
  /** The arguments to judge before it runs. */
  touches?: Touches<(keyof z.output<Input> & string) | '*'>;
  /** Offered only in these modes. It narrows what the policy allows and never widens it. */
  modes?: readonly Mode[];
  /** Offered only while this module is enabled for the workspace. */
  module?: string;
  /** For a tool that makes, merges or removes worktrees: in `builder` mode it runs without one. */
  managesWorktree?: boolean;
  kind?: ActivityKind;
  /**
   * How long `run` may stay silent before the call fails as `timeout`: 300,000 by default; may be `Infinity`.
   * A line of progress starts the wait anew, and the time that the person takes to answer does not count.
   */
  timeoutMs?: number;
  /** What the feed shows for a call; the tool's name by default. */
  label?(args: z.output<Input>): Localized | string;
  /** Does the work, once every guard has passed. Throw a `ToolFailure` to fail with a code. */
  run(args: z.output<Input>, context: ToolContext): Promise<ToolReturn<Data>> | ToolReturn<Data>;
}

/** Declares a host's tool, with the types of its arguments inferred from `input`. */
export function defineTool<Input extends z.ZodObject, Data = unknown>(
  definition: ToolDefinition<Input, Data>,
): ToolDefinition<Input, Data> {
  return definition;
}

/** What a {@link ToolSource} may use of the session. */
export interface ToolHost {
  workspace: { root: string; trusted: boolean };
  policy: PolicyEngine;
  storage: StorageAdapter;
  locale: Locale;
  /** Replaces the tools that this source offers. */
  offer(tools: readonly ToolDefinition[]): void;
  /** Whether the person said yes. `tool` names the asker in the request. */
  confirm(tool: string, question: Question): Promise<boolean>;
  /** Tells the host of a fault outside any call, as the session's `error` event. */
  reportError(error: unknown): void;
  /** Sets the folder in which `builder` mode works, by real path: for a host that makes worktrees of its own. */
  useTaskRoot(root: string | undefined): void;
}

/** Tools that come and go or hold state, such as an MCP server's. Pass one in the `tools` option. */
export interface ToolSource {
  /** Called once, and awaited by `BrowserSession.launch`. */
  attach(host: ToolHost): Promise<void> | void;
  /** Called when the session closes. */
  close?(): Promise<void> | void;
}
