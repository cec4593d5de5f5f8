import type { ActionTrace } from '../browser/tab/action-trace.js';

/** What goes before a locator for it to search in a frame. It is empty for the top document. */
type FramePrefix = string;

/** A text that a test can assert on, and whether several elements hold it. */
export interface FoundText {
  text: string;
  frame: FramePrefix;
  isRepeated: boolean;
  /** For a text that was there before: how many elements must hold it now. */
  atLeast?: number;
}

/** A request that changed something on a server, with those of its fields that a later run would send too. */
export interface Write {
  method: string;
  url: string;
  /** By name, or by path in JSON. `part` is entered text inside a longer value. */
  fields: Record<string, string | { part: string }>;
  holdsEntered: boolean;
}

/** What a call changed. Each text was checked against the page, as it was before and after. */
export interface Outcome {
  url?: string;
  previousUrl?: string;
  /** Words of that URL which the page does not show, and which may be ids without a digit. */
  unshownWords?: string[];
  /** What the agent entered, and the page now shows. */
  echoed: FoundText[];
  /** What the agent entered and sent, and the server has put in a field of the next page. */
  served: FoundText[];
  shown: FoundText[];
  gone: FoundText[];
  /** What was dragged, between the texts that are now around it. */
  order?: { frame: FramePrefix; texts: string[] };
  writes: Write[];
}

/** Where a test can find text that the agent expected: in an element, across several, in a label or in a field. */
export interface ExpectedText {
  frame: FramePrefix;
  in: 'element' | 'body' | 'label' | 'value';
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
  /** The texts that came up during its wait. */
  appeared: string[];
  isNewDocument: boolean;
  outcome: Promise<Outcome>;
}

export type Recorded =
  | RecordedCall
  /** Text that the agent waited for, or expected. */
  | { kind: 'expectation'; pageId: string; text: string; place: Promise<ExpectedText | undefined> }
  /** Something that happened and that a test cannot repeat, in our own words. */
  | { kind: 'gap'; pageId: string; note: string };

/** What was done on a tab and on its popups. */
export interface Recording {
  pageId: string;
  /** Where the tab was at first, and whether the agent took it there. */
  startUrl: string;
  entries: Recorded[];
  /** When each entry was made, by `performance.now()`. */
  times: number[];
  identity?: string;
  /** The tabs of other users, whose calls are among the entries. */
  others?: Recording[];
  /** The origins of the previews that it showed. */
  previewOrigins: Set<string>;
  /** Whether the site had a session before the first call. */
  wasSignedIn?: Promise<boolean>;
  /** How many entries came after the record was full. */
  dropped: number;
}
