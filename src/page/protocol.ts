/** What crosses between Node and the engine in a page. All of it is plain JSON. */

import type { TextPatch } from '../snapshot/patch.js';

/** A ref's number, or a negative number for an element that is held without having a ref. */
export type Handle = number;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Refs are numbered by Node, so that they stay unique across a tab's frames and documents. */
export interface Numbering {
  serial: number;
  nextRef: number;
  /** The last serial whose answer arrived. Refs given out in an answer that was lost are taken back. */
  acknowledged: number;
}

export interface ReadRequest {
  /** Read this element alone. */
  root?: Handle;
  urls: boolean;
  /** Use nothing of earlier readings. */
  fresh?: boolean;
  /** The whole reading whose text Node holds. */
  knownSerial?: number;
  /** Whether password and card fields keep their values to themselves. */
  protect: boolean;
}

/** A key that is stable for the field, and what it holds. */
export type ProtectedValue = [key: string, value: string];

export interface Reading {
  /** The text, against that of `knownSerial`. */
  patch: TextPatch;
  title: string;
  url: string;
  /** The line of `text` that the URL's fragment points to. */
  targetLine?: number;
  /** The frame elements whose marks stand in `text`, in order. */
  frames: Handle[];
  protectedValues: ProtectedValue[];
}

export interface Settled {
  /** Work that the action started and that has not ended. */
  pending: string[];
  /** Texts that came and went during the wait. */
  appeared: string[];
  /** The fields for which the browser refused to submit a form, each with its reason. */
  invalidFields: string[];
}

export type Aim =
  /** `offset` is from the element's corner, where its middle would not do. `isCovered`: another element takes its input. `isBeside`: the point is not in its box at all. */
  | { point: Point; scrolled: boolean; isTouch?: boolean; offset?: Point; isCovered?: boolean; isBeside?: boolean }
  /** `clipped`: a box around it cuts it off, and does not scroll. */
  | { problem: 'hidden' | 'disabled' | 'clipped' | 'offscreen'; hoverAt?: Point }
  /** `leaveTo` is where to move the pointer, in case the cover is there only because of it. */
  | { problem: 'covered'; by: string; leaveTo?: Point }
  /** `tiny`: it is there for screen readers. `outside`: the point that was asked for is not in its box. */
  | { problem: 'tiny' | 'outside' };

export interface AimOptions {
  /**
   * `press` needs the element enabled, and to be the first control under the point. `reach` needs it uncovered.
   * `type` lets its own widget cover it. `drop` is as `reach`, but its point may lie outside the element.
   */
  purpose: 'press' | 'reach' | 'type' | 'drop';
  /** `always` is for an element that is in its own frame's viewport, but not in the page's. */
  scroll: 'always' | 'if-needed' | 'never';
  /** Once it has a point, it guards the press that is to follow. */
  guards?: boolean;
}

/**
 * `replaced`: the element had been given to another row. `missed`: something else was under the pointer. `slipped`: the
 * press landed, but the element had moved or been redrawn by the release, so it got no click.
 */
export type PressVerdict = 'unseen' | 'landed' | 'missed' | 'replaced' | 'slipped';

/** What a drag did. `moved` is of the dragged element, `changed` of anything else. A `canvas` keeps its state to itself. */
export type DragOutcome = 'moved' | 'dropped' | 'changed' | 'canvas' | 'selected' | 'nothing';

/**
 * A `dropdown` and a `slider` are drawn by the page, where a `select` and a `picker` are the browser's own. A `combobox`
 * is a text field with a list of options. `keys` is no field, but takes the focus and may listen to keys, as a canvas does.
 * A `segment` is one part of a date or a time that the page draws. A `cell` is text that may become a field on a click.
 */
export type FieldKind =
  | 'text'
  | 'rich'
  | 'segment'
  | 'editor'
  | 'terminal'
  | 'keys'
  | 'cell'
  | 'picker'
  | 'slider'
  | 'select'
  | 'dropdown'
  | 'combobox'
  | 'option'
  | 'toggle'
  | 'frame'
  | 'other';

export interface Field {
  handle: Handle;
  /** False when a label or wrapper was asked about, and this is the field that it stands for. */
  isItself: boolean;
  kind: FieldKind;
  /** The text, the chosen labels, or `true` or `false` for a toggle. */
  value: string;
  /** Whether it is a paragraph, a cell or the like in a larger rich editor. */
  isPart: boolean;
  /** A text field that no form sends and the browser does not complete, as is one that only narrows a list. */
  mayOpenList: boolean;
  protected: boolean;
  locked?: 'disabled' | 'readonly';
  multiline: boolean;
  focused: boolean;
  maxLength?: number;
  /** The form that values take, for inputs that have one. */
  expects?: string;
  /** Why the browser takes the present value for invalid. */
  validationMessage?: string;
  /** The URL of the field's own frame. */
  frameUrl: string;
}

export interface LastStep {
  from: string;
  key: 'ArrowUp' | 'ArrowDown';
}

/** Stands between a group and a label, where an option is named by both. */
export const GROUP_SEPARATOR = ' > ';

export interface ChosenOption {
  label: string;
  value: string;
  index: number;
  uniqueBy: 'label' | 'value' | 'index';
}

/** The options that a text means; or all the labels, if it means none; or those that it could equally mean. */
export type Choice = { options: ChosenOption[] } | { labels: string[] } | { ambiguous: AmbiguousOption[] };

export interface AmbiguousOption {
  /** With its group, if it has one. */
  label: string;
  value?: string;
}

export interface TextSpan {
  start: number;
  end: number;
}

/** A text, cut at the selection. */
export interface TextSurroundings {
  before: string;
  selected: string;
  after: string;
}

/** One call of a Playwright locator. */
export type LocatorStep = { testId: string } | { role: string; name?: string; hasText?: string };

/** Ways for Playwright to find an element. There is no path into a closed shadow root. */
export interface Located {
  handle: Handle;
  steps?: LocatorStep[];
  path?: string;
}

/** How many elements hold a text. */
export interface TextMatches {
  total: number;
  visible: number;
  /** How many of the visible ones are in an editor. */
  edited: number;
  /** How many of them are soon gone: a tooltip, or what only screen readers are told. */
  passing: number;
  /** Whether a field came from the server with this as its value. */
  isServed: boolean;
  /** How often the document had it before the action, outside editors. */
  earlier: number;
}
