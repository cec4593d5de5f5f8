import type { LiveFrame, LiveInput, LivePrompt } from '../common/live-view-protocol.js';
import { translate } from '../common/locales/index.js';
import { captureInput } from './capture-input.js';
import { dropSecondClicks } from './double-clicks.js';
import { element } from './element.js';
import { KeyboardPointer } from './keyboard-pointer.js';
import { promptElement } from './prompt-elements.js';

/** The options of a {@link Viewer}. */
interface ViewerOptions {
  /**
   * Pass it on to `LiveView.input`. `pageId` is the viewer's, as of when the input was made. While a returned promise is
   * pending, later input waits, and moves of the pointer give way to the newest.
   */
  onInput(input: LiveInput, pageId: string | undefined): unknown;
  locale?: 'en' | 'ru';
}

/** The half of a live view that runs in the host's own web page or webview. It draws frames and prompts, and takes input. */
export class Viewer {
  /** Put it into the page. It is as wide as its frame, or as its container if that is narrower. */
  readonly element: HTMLElement;
  /** The tab that is shown. Set it if one viewer shows several in turn. */
  pageId: string | undefined;
  readonly #options: ViewerOptions;
  readonly #canvas = element('canvas', { ariaHidden: 'true', css: 'display:block;width:100%' });
  readonly #area: HTMLTextAreaElement;
  readonly #pointer = new KeyboardPointer(this.#canvas, (input) => this.#send(input));
  /** The first is on its way. */
  #unsent: { input: LiveInput; pageId: string | undefined }[] = [];
  #sending: Promise<void> = Promise.resolve();
  #prompt: HTMLElement | undefined;
  #isSuggesting = false;
  #lastKey = '';
  #frames = 0;

  constructor(options: ViewerOptions) {
    this.#options = options;
    this.#area = element('textarea', {
      ariaLabel: translate(options.locale ?? 'en', 'Live page'),
      ariaDescription: translate(options.locale ?? 'en', 'To leave, press Escape and then Tab.'),
      spellcheck: false,
      css: 'position:absolute;inset:0;width:100%;height:100%;margin:0;padding:0;border:0;opacity:0;resize:none;cursor:inherit',
    });
    this.element = element(
      'div',
      { hidden: true, css: 'position:relative;max-width:100%' },
      this.#canvas,
      this.#pointer.marker,
      this.#area,
    );
    this.element.addEventListener('keydown', (event) => event.target === this.#area && this.#onKey(event), true);
    dropSecondClicks(this.element, () => this.pointing);
    // The text area is invisible, and so is its own focus ring.
    this.#area.addEventListener('focus', () => this.#canvas.style.setProperty('outline', 'auto Highlight'));
    this.#area.addEventListener('blur', () => {
      this.#canvas.style.removeProperty('outline');
      this.#lastKey = '';
    });
    captureInput(
      this.#area,
      () => this.#canvas.width / this.#canvas.clientWidth,
      (input) => this.#send(input),
    );
  }

  /** Whether the person's input is passed on. Turn it off while the agent has the page. */
  get interactive(): boolean {
    return !this.#area.readOnly;
  }

  set interactive(interactive: boolean) {
    if (this.interactive && !interactive) this.#send({ type: 'release' });
    this.#area.readOnly = !interactive;
    this.#showCursor();
    if (this.#prompt) this.#prompt.inert = !interactive;
  }

  /** Turn it on, with `interactive`, during `session.pickElement`. Arrow keys then move a pointer, and Enter picks. */
  get pointing(): boolean {
    return this.#pointer.isOn;
  }

  set pointing(pointing: boolean) {
    this.#pointer.isOn = pointing;
    this.#showCursor();
  }

  /** Gives the page the keyboard. */
  focus(): void {
    const field = this.#isSuggesting ? undefined : this.#prompt?.querySelector<HTMLElement>('input,select,button');
    (field ?? this.#area).focus();
    // As in a browser, typing replaces a prompt's default text.
    if (field instanceof HTMLInputElement && field.type === 'text') field.select();
  }

  /** For `onFrame`. */
  async showFrame({ data, mediaType, width, height }: LiveFrame): Promise<void> {
    const number = ++this.#frames;
    const picture = await createImageBitmap(
      new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], { type: mediaType }),
    );
    if (number === this.#frames) {
      Object.assign(this.#canvas, { width, height }).getContext('2d')?.drawImage(picture, 0, 0, width, height);
      this.element.style.width = `${width}px`;
      this.element.style.setProperty('--aspect', String(width / height));
      this.element.hidden = false;
    }
    picture.close();
  }

  /** For `onPrompt`. */
  showPrompt(prompt: LivePrompt | undefined): void {
    const hadFocus = this.element.contains(document.activeElement);
    this.#prompt?.remove();
    this.#isSuggesting = prompt?.type === 'suggestions';
    const answer = (given: { accept: boolean }): void => this.#send({ type: 'answer', ...given });
    this.#prompt = prompt && promptElement(prompt, this.#canvas, this.#options.locale ?? 'en', answer);
    if (this.#prompt) {
      this.#prompt.inert = !this.interactive;
      this.element.append(this.#prompt);
      this.element.hidden = false;
    }
    if (hadFocus) this.focus();
  }

  /** Takes the picture and any prompt away, as for `onClose`. */
  clear(): void {
    this.#frames++;
    this.showPrompt(undefined);
    this.element.hidden = true;
    // Input that names no tab would go to whichever is shown next.
    this.#unsent = this.#unsent.filter(({ pageId }, at) => at === 0 || pageId !== undefined);
  }

  /** Resolves when all input so far has been passed on. Await it before closing a view, or handing back. */
  flush(): Promise<void> {
    return this.#sending;
  }

  #showCursor(): void {
    this.element.style.cursor = this.interactive ? (this.pointing ? 'crosshair' : 'default') : 'not-allowed';
  }

  /** Keeps back the keys that are the viewer's own. */
  #onKey(event: KeyboardEvent): void {
    const { key } = event;
    const isPageBlocked = this.pointing || (this.#prompt !== undefined && !this.#isSuggesting);
    const leaves = key === 'Tab' && (this.#lastKey === 'Escape' || isPageBlocked);
    if (key !== 'Shift') this.#lastKey = key;
    if (leaves) event.stopPropagation();
    else if (this.pointing) this.#pointer.onKey(event);
    else if (key === 'ArrowDown' && this.#isSuggesting && !event.isComposing) {
      event.stopPropagation();
      event.preventDefault();
      const list = this.#prompt?.querySelector('select');
      if (list) Object.assign(list, { selectedIndex: 0 }).focus();
    }
  }

  #send(input: LiveInput): void {
    const unsent = this.#unsent;
    if (!this.interactive) return;
    if (input.type === 'move' && unsent.length > 1 && unsent.at(-1)?.input.type === 'move') unsent.pop();
    if (unsent.push({ input, pageId: this.pageId }) === 1) this.#sending = this.#sendAll();
  }

  /** One at a time, which keeps their order on any transport. */
  async #sendAll(): Promise<void> {
    for (; this.#unsent[0]; this.#unsent.shift()) {
      const { input, pageId } = this.#unsent[0];
      await (async () => this.#options.onInput(input, pageId))().catch(reportError);
    }
  }
}
