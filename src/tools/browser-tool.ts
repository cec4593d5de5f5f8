import type { z } from 'zod';
import type { ActionRecord } from '../browser/tab/action-record.js';
import type { Tab } from '../browser/tab/tab.js';
import type { Tabs } from '../browser/tab/tabs.js';
import type { CallProgress } from '../common/progress.js';
import type { Localized } from '../common/result.js';
import type { Recorder } from '../export/recorder.js';
import type { Decision } from '../policy/index.js';
import type { Secrets } from '../policy/secrets.js';
import type { BrowserToolName } from '../policy/tool-rules.js';
import type { PreviewTabs } from '../preview/updates/preview-tabs.js';
import type { CodeRuns } from '../sandbox/code-runs.js';
import type { Verifying } from '../verify/index.js';
import type { Review } from '../verify/review.js';
import type { Question, ToolContext, ToolDefinition, ToolOutput, Touches } from './tool.js';

export interface BrowserOutput<Data = unknown> extends ToolOutput<Data> {
  /** Our own last words, after the fence. A result with a footer has already been fitted to its limit. */
  footer?: string;
  /** What the call caused, if it sent anything to a page. */
  record?: ActionRecord;
}

/** What a built-in tool is given, beyond what a host's tool is. */
export interface BrowserToolContext extends ToolContext {
  tabs: Tabs;
  secrets: Secrets;
  previews: PreviewTabs;
  codeRuns: CodeRuns;
  recorder: Recorder;
  verifying: Verifying;
  review: Review;
  call: { tool: string; args: Record<string, unknown> };
  /** Calls of page tools inside this call, which keeps its place in the page's queue. Both throw a `ToolFailure`. */
  steps: {
    validate(tool: string, args: object): void;
    call(tool: string, args: object, signal: AbortSignal): Promise<BrowserOutput>;
  };
  /** When the model made the call, by `performance.now()`. */
  calledAt: number;
  /** How far the call has got. Input that goes through the `Operation` moves it on. */
  callProgress: CallProgress;
  /** The host's own signal, for work that outlives the call. */
  hostSignal: AbortSignal | undefined;
  /** What the policy says of this tool at a URL, with a running preview's exemption. */
  decideAt(url: string): Decision;
  /** Throws that decision if it is a denial. */
  requireAllowed(url: string): void;
  /** Throws unless the agent may see the tab where it is now, under the rules as they are now. */
  requireAccess(tab: Tab): void;
  /** Whether the policy lets the agent send input to the tab. */
  mayAct(tab: Tab): boolean;
  /** Judges a command as one for a terminal, and asks the person if the rules say so. Throws unless it may run. */
  permitCommand(command: string): Promise<void>;
  /** Judges a URL as one for `open_browser_page`, and asks the person if need be. */
  permitOpening(url: string): Promise<void>;
  /** Judges a path as one for a file tool to write, and asks the person if need be. */
  permitEdit(path: string): Promise<void>;
  /** For text that a page could run. Throws unless `run_playwright_code` could run it there, asking as that would. */
  permitCode(code: string, url: string): Promise<void>;
  /** Whether the person approves an offer that concerns one of their tabs. */
  offer(question: Question, tab: Tab): Promise<boolean>;
  /** Resolves when the agent has the browser, which is at once unless the person has taken over. */
  control(): Promise<void>;
}

/**
 * What a page tool does when a dialog waits as it starts: `refuse` fails as `dialog_open`, `report` returns the dialog as
 * the result, `run` goes on, and `answer` also goes ahead of the calls that wait on the page.
 */
export type WhileDialog = 'refuse' | 'report' | 'run' | 'answer';

/** A built-in tool. One that works on an open page is made by `definePageTool`. */
export interface BrowserTool<Input extends z.ZodObject = z.ZodObject, Data = unknown, Name = BrowserToolName>
  extends Pick<ToolDefinition<Input>, 'description' | 'input' | 'effect'> {
  name: Name;
  /** `code` is what the person is asked to approve. A call that brings none continues one that was approved. @internal */
  touches?: Touches<keyof z.output<Input> & string> & { code?: readonly (keyof z.output<Input> & string)[] };
  /** @internal */
  page?: { whileDialog: WhileDialog };
  /** @internal */
  label(args: z.output<Input>): Localized;
  /** Offers the person a way that needs no approval. If it returns an output, that is the call's. @internal */
  alternative?(args: z.output<Input>, context: BrowserToolContext): Promise<BrowserOutput<Data> | undefined>;
  /** @internal */
  run(args: z.output<Input>, context: BrowserToolContext): Promise<BrowserOutput<Data>>;
}

export function defineBrowserTool<Input extends z.ZodObject, Data, Name extends BrowserToolName>(
  tool: Omit<BrowserTool<Input, Data, Name>, 'page'>,
): BrowserTool<Input, Data, Name> {
  return tool;
}
