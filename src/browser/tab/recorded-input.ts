import type { Point } from '../../page/protocol.js';

/** The source of a Playwright locator. An element in a closed shadow root has none. */
export type LocatorSource = string | undefined;

/** Text as it was entered. A secret goes by its name. */
export type RecordedText = string | { secret: string };

/**
 * An element, perhaps with a point measured from its top left corner, or else a point of the viewport.
 * With `isCovered`, what is drawn for the element lies over it, and takes the input on its behalf.
 */
export type RecordedPlace =
  | { locator: LocatorSource; revealedBy?: string; position?: Point; isCovered?: boolean; point?: undefined }
  | { point: Point };

/** One thing that an action sent to a page, as plain data from which it can be sent again. */
export type RecordedInput =
  | { type: 'click'; at: RecordedPlace; button?: string; clickCount?: number; modifiers?: readonly string[] }
  | { type: 'tap'; at: RecordedPlace; count: number }
  /** A click as a screen reader makes it, with no pointer. */
  | { type: 'activate'; locator: LocatorSource }
  | { type: 'hover'; at: RecordedPlace }
  /** `names` are texts of what was dragged. */
  | { type: 'drag'; from: RecordedPlace; to: RecordedPlace; isTouch: boolean; names: string[] }
  /** A drag through points of the viewport. */
  | { type: 'stroke'; path: readonly Point[]; modifiers: readonly string[] }
  | { type: 'wheel'; at: RecordedPlace; by: Point; modifiers?: readonly string[] }
  | { type: 'scroll'; locator: LocatorSource; by: Point }
  | { type: 'scrollTo'; locator: LocatorSource; top: number }
  | { type: 'focus' | 'submit' | 'clear' | 'selectValue'; locator: LocatorSource }
  | { type: 'blur' }
  /** The page takes typed text only once the keys have rested for this long. */
  | { type: 'pause'; ms: number }
  /** Selects `words` in the element, or else all of it. `collapse` leaves only a caret at the end. */
  | { type: 'selectText'; locator: LocatorSource; words?: string; occurrence?: number; collapse?: boolean }
  | { type: 'fill'; locator: LocatorSource; text: RecordedText }
  /** At the focus: key by key, at once, or as a paste. */
  | { type: 'keys' | 'insert' | 'paste'; text: RecordedText }
  | { type: 'press'; key: string }
  /** `expectChecked` follows a click, which would as soon undo what a later run finds done. */
  | { type: 'check' | 'expectChecked'; locator: LocatorSource; checked: boolean }
  | { type: 'selectOption'; locator: LocatorSource; options: RecordedOption[] };

/** By its label where that is unique, else by its value, else by its place. */
export type RecordedOption = { label: string } | { value: string } | { index: number };
