import type { FieldKind } from '../../page/protocol.js';
import type { RecordedInput } from './recorded-input.js';

/** An element that an action was aimed at, as sources of Playwright locators. */
export interface TracedTarget {
  locator: string | undefined;
  /** What takes the text, where the element only stands for a field. For an option, its select. */
  field: { kind: FieldKind; locator: string | undefined };
  /** What the pointer must be over for the element to show. */
  revealedBy?: string;
}

/** What one call touched, kept so that it can be written as a test. */
export interface ActionTrace {
  /** By the ref or selector that named each. */
  targets: Map<string, TracedTarget>;
  /** What was sent to the page, in order, also by a call that failed later. */
  inputs: RecordedInput[];
  /** The URL that was asked for. */
  url?: string;
  /** For a preview: the command that serves it, if we ran one. */
  preview?: { origin: string; command?: string };
  /** As the call left it. */
  viewport?: { width: number; height: number };
  /** The device that the page was shown as, if any. */
  device?: { userAgent: string; hasTouch: boolean };
  /** Whether the call waited for an animation. */
  hasAnimated?: boolean;
  /** The type of the modal that was answered. */
  answered?: string;
}
