import type { z } from 'zod';
import type { Tab } from '../browser/tab/tab.js';
import type { Tabs } from '../browser/tab/tabs.js';
import type { Localized } from '../common/result.js';
import type { Decision } from '../policy/index.js';
import type { Secrets } from '../policy/secrets.js';
import type { Previews } from '../preview/live/previews.js';
import type { CodeRuns } from '../sandbox/code-runs.js';
import type { Question, ToolContext, ToolDefinition, ToolOutput } from './tool.js';

export interface BrowserOutput<Data = unknown> extends ToolOutput<Data> {
  /** Our own last words, after the fence. A result with a footer has already been fitted to its limit. */
  footer?: string;
}

/** What a built-in tool is given, beyond what a host's tool is. */
export interface BrowserToolContext extends ToolContext {
  tabs: Tabs;
  secrets: Secrets;
  previews: Previews;
  codeRuns: CodeRuns;
  /** When the model made the call, by `performance.now()`. */
  calledAt: number;
  /** The host's own signal, for work that outlives the call. */
  hostSignal: AbortSignal | undefined;
  /** What the policy says of this tool at an address, with a running preview's exemption. */
  decideAt(url: string): Decision;
  /** Throws that decision if it is a denial. */
  requireAllowed(url: string): void;
  /** Throws unless the agent may see the tab where it is now, under the rules as they are now. */
  requireAccess(tab: Tab): void;
  /** Whether the person says yes to a question about one of their tabs. */
  offer(question: Question, tab: Tab): Promise<boolean>;
  /** Resolves when the agent has the browser, which is at once unless the person has taken over. */
  control(): Promise<void>;
}

/** A built-in tool. If it takes a `pageId`, the pipeline judges that page and keeps its calls in order. */
export interface BrowserTool<Input extends z.ZodObject = z.ZodObject, Data = unknown>
  extends Pick<ToolDefinition<Input>, 'name' | 'description' | 'input' | 'effect' | 'touches'> {
  /** @internal */
  label(args: z.output<Input>): Localized;
  /** Whether it can leave or close a page that the agent may not see. @internal */
  leavesPage?: boolean;
  /** The code that the person is asked to approve. A call that brings none continues one that was approved. @internal */
  code?(args: z.output<Input>): string | undefined;
  /** Runs before the question. If it returns an output, that is the call's. @internal */
  instead?(args: z.output<Input>, context: BrowserToolContext): Promise<BrowserOutput<Data> | undefined>;
  /** Whether this call goes ahead of those that wait on its page. @internal */
  jumpsQueue?(tab: Tab): boolean;
  /** @internal */
  run(args: z.output<Input>, context: BrowserToolContext): Promise<BrowserOutput<Data>>;
}

export function defineBrowserTool<Input extends z.ZodObject, Data>(
  tool: BrowserTool<Input, Data>,
): BrowserTool<Input, Data> {
  return tool;
}
