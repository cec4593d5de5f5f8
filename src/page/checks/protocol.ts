import type { ElementLabel } from '../element-label.js';
import type { Handle } from '../protocol.js';

/** What is wrong with a page. */
export type FindingKind =
  'overflow' | 'offscreen' | 'covered' | 'overlap' | 'clipped' | 'image' | 'font' | 'contrast' | 'accessibility';

export interface CheckRequest {
  /** Report on this element and its content alone. */
  root?: Handle;
  /** The walk stops at either limit. */
  maxElements: number;
  maxMs: number;
}

/** One fault of one element, as it crosses to Node. */
export interface Problem {
  kind: FindingKind;
  /** Names it to `pinProblems`, until the next check of this document. */
  id: number;
  element: ElementLabel;
  /** What clips, overlaps or covers it. */
  other?: ElementLabel;
  numbers: Record<string, number>;
  /** The colours, the side that is cut, the URL, the font or the accessibility rule. */
  detail: string;
  /** Orders problems of one kind: the higher, the worse. */
  severity: number;
  /** Shared by the repeats of one mistake. */
  group: string;
  /** How many elements it stands for. The last that is sent of a large group stands for the rest. */
  count: number;
  /** The element's place in the tree, which outlasts a reload and a change of its text. */
  path: string;
  /** How many elements the walk had passed when it came to this one. */
  order: number;
}

export interface CheckResult {
  problems: Problem[];
  /** How many drawn elements the walk passed. */
  checked: number;
  /** Set when the walk stopped at a limit. */
  stopped?: { checked: number; total: number };
  /** Whether a phone would lay the page out at its own width. */
  hasViewportTag: boolean;
}

/** The elements of a problem that is about to be shown. */
export interface PinnedProblem {
  ref: number;
  otherRef?: number;
  repeatRefs: number[];
  /** The style that most likely causes it. */
  cause?: { handle: Handle; property: string };
}
