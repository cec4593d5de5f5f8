import type { ActionTrace } from '../browser/tab/action-trace.js';

/** A text that a test can assert on, and whether several elements hold it. */
export interface FoundText {
  text: string;
  isRepeated: boolean;
}

/** What a call changed. */
export interface Outcome {
  url?: string;
  /** Words of that URL which the page does not show, and which may be ids without a digit. */
  unshownWords?: string[];
  shown: FoundText[];
  gone: FoundText[];
}

/** A call that succeeded, or the part of a failed one that took effect. */
export interface RecordedCall {
  kind: 'call';
  pageId: string;
  tool: string;
  args: Record<string, unknown>;
  trace: ActionTrace;
  /** Where the page was, before the call and after. */
  urls: readonly string[];
  /** The ids of the tabs that it opened. */
  popups: string[];
  outcome: Promise<Outcome>;
}

export type Recorded =
  | RecordedCall
  /** Text that the agent waited for, or expected. */
  | { kind: 'expectation'; pageId: string; text: string }
  /** Something that happened and that a test cannot repeat, in our own words. */
  | { kind: 'gap'; pageId: string; note: string };

/** What was done on a tab and on its popups. */
export interface Recording {
  pageId: string;
  /** Where the tab was at first, and whether the agent took it there. */
  startUrl: string;
  entries: Recorded[];
  /** The origins of the previews that it showed. */
  previewOrigins: Set<string>;
  /** How many entries came after the record was full. */
  dropped: number;
}
