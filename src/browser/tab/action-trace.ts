import type { FieldKind } from '../../page/protocol.js';

/** An element that an action was aimed at, as sources of Playwright locators. */
export interface TracedTarget {
  locator: string | undefined;
  /** What takes the text, where the element only stands for a field. */
  field: { kind: FieldKind; locator: string | undefined; submitsOnEnter?: boolean; isMultiple?: boolean };
  /** The label of an option, whose field is its select. */
  option?: string;
  /** What the pointer must be over for the element to show. */
  revealedBy?: string;
}

/** What one call touched, kept so that it can be written as a test. */
export interface ActionTrace {
  /** By the ref or selector that named each. */
  targets: Map<string, TracedTarget>;
  /** The options that were clicked in lists that the page draws, with what was typed to find each. */
  choices: { value: string; opensList: boolean; typed: string | undefined; option: string | undefined }[];
  /** How many fields took input, which they keep though the call may fail later. */
  filledFields: number;
  /** The URL that was asked for. */
  url?: string;
  /** As the call left it. */
  viewport?: { width: number; height: number };
  /** The type of the modal that was answered. */
  answered?: string;
}
