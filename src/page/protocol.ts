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
  objections: string[];
}

export type Aim =
  | { point: Point; scrolled: boolean }
  | { problem: 'hidden' | 'disabled'; hoverAt?: Point }
  | { problem: 'covered'; by: string }
  | { problem: 'offscreen' };

export interface AimOptions {
  /**
   * `press` needs the element enabled, and to be the first control under the point. `reach` needs it uncovered.
   * `type` lets its own widget cover it.
   */
  purpose: 'press' | 'reach' | 'type';
  /** `always` is for an element that is in its own frame's viewport, but not in the page's. */
  scroll: 'always' | 'if-needed' | 'never';
  /** Once it has a point, it guards the press that is to follow. */
  guards?: boolean;
}

/** `replaced`: the element had been given to another row. `missed`: something else was under the pointer. */
export type PressVerdict = 'unseen' | 'landed' | 'missed' | 'replaced';

/**
 * A `dropdown` and a `slider` are drawn by the page, where a `select` and a `picker` are the browser's own. A `combobox`
 * is a text field with a list of options. `keys` is no field, but takes the focus and may listen to keys, as a canvas does.
 * A `segment` is one part of a date or a time that the page draws.
 */
export type FieldKind =
  | 'text'
  | 'rich'
  | 'segment'
  | 'editor'
  | 'terminal'
  | 'keys'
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
  protected: boolean;
  locked?: 'disabled' | 'readonly';
  multiline: boolean;
  focused: boolean;
  maxLength?: number;
  /** The form that values take, for inputs that have one. */
  expects?: string;
  /** The browser's objection to the present value. */
  objection?: string;
  /** The URL of the field's own frame. */
  frameUrl: string;
}

export interface LastStep {
  from: string;
  key: 'ArrowUp' | 'ArrowDown';
}

export type Choice = { chosen: string } | { choices: string[] };

/** One call of a Playwright locator. */
export type LocatorStep = { testId: string } | { role: string; name?: string; hasText?: string };

/** Ways for Playwright to find an element. There is no path into a closed shadow root. */
export interface Located {
  steps?: LocatorStep[];
  path?: string;
}

/** How many elements hold a text. */
export interface TextMatches {
  total: number;
  visible: number;
}
