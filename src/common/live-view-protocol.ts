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

/** What the browser would draw above the page, and frames do not hold. Show its texts as plain text. */
export type LivePrompt =
  | { type: 'alert' | 'confirm' | 'prompt' | 'beforeunload'; message: string; defaultValue: string }
  | { type: 'select'; box: LiveBox; options: { label: string; selected: boolean; disabled: boolean }[] }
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
  /** Answers the prompt. `text` is a `prompt` dialog's text or a picker's value, and `index` is the chosen option. */
  | { type: 'answer'; accept: boolean; text?: string; index?: number };
