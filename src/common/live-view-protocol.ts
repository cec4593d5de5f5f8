/** One picture of a page. */
export interface LiveFrame {
  /** Base64, with no `data:` prefix. */
  data: string;
  mediaType: 'image/jpeg';
  /** The size of the page's viewport, in the CSS pixels that {@link LiveInput} uses. The picture may be smaller. */
  width: number;
  height: number;
}

/** A place in the page's viewport, in CSS pixels. */
export interface LiveBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** An option of a select. `group` is the heading that it is under. */
interface LiveOption {
  label: string;
  selected: boolean;
  disabled: boolean;
  hidden?: boolean;
  group?: string;
}

/** A file of the person's, for a `file` prompt. */
export interface LiveFile {
  /** For a folder, its path from there, such as `photos/2030/a.png`. */
  name: string;
  mediaType: string;
  /** Base64, with no `data:` prefix. */
  data: string;
}

/** Files travel in one message, so their size in all has a limit. */
export const MAX_FILES_MB = 50;

/** What the browser would draw above the page, and frames do not hold. Show its texts as plain text. */
export type LivePrompt =
  | { type: 'alert' | 'confirm' | 'prompt' | 'beforeunload'; message: string; defaultValue: string }
  | { type: 'select'; box: LiveBox; options: LiveOption[] }
  /** The entries of a `datalist` that match what is typed. Leave the focus on the page, since typing goes on. */
  | { type: 'suggestions'; box: LiveBox; options: { label: string; value: string }[] }
  /** `accept` is the input's attribute of that name. */
  | { type: 'file'; accept: string; multiple: boolean; folder: boolean }
  /** `inputType` is the `type` of the input, such as `date` or `color`. */
  | { type: 'picker'; box: LiveBox; inputType: string; value: string; min: string; max: string };

/** Something that the person did. `key` is a `KeyboardEvent.key`. */
export type LiveInput =
  | { type: 'move'; x: number; y: number }
  | { type: 'down' | 'up'; x: number; y: number; button?: 'left' | 'middle' | 'right'; clickCount?: number }
  | { type: 'wheel'; x: number; y: number; deltaX: number; deltaY: number }
  | { type: 'keydown' | 'keyup'; key: string }
  /** Text that is entered at once. It also ends a composition. */
  | { type: 'text'; text: string }
  /** An input method's text so far. An empty one cancels the composition. */
  | { type: 'composition'; text: string }
  | { type: 'paste'; text: string }
  /** The selected text goes to `onCopy`. */
  | { type: 'copy' | 'cut' }
  /** Lets go of every key and button, as when the view loses the focus. */
  | { type: 'release' }
  /** Answers the prompt. `text` is a `prompt` dialog's text or a picker's or suggestion's value, and `index` a select's option. */
  | { type: 'answer'; accept: boolean; text?: string; index?: number; files?: LiveFile[] };
