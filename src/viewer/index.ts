import type { LiveFrame, LiveInput, LivePrompt } from '../common/live-view-protocol.js';
import { captureInput } from './capture-input.js';
import { element, promptElement } from './prompt-elements.js';

/** The options of a {@link Viewer}. */
export interface ViewerOptions {
  /** Pass it on to `LiveView.input`. While a returned promise is pending, moves of the pointer give way to the newest. */
  onInput(input: LiveInput): unknown;
  locale?: 'en' | 'ru';
}

/** The half of a live view that runs in the host's own web page or webview. It draws frames and prompts, and takes input. */
export class Viewer {
  /** Put it into the page. It is as wide as its frame, or as its container if that is narrower. */
  readonly element: HTMLElement;
  readonly #options: ViewerOptions;
  readonly #canvas = element('canvas', { ariaHidden: 'true', css: 'display:block;width:100%' });
  readonly #area: HTMLTextAreaElement;
  readonly #unsent: LiveInput[] = [];
  #prompt: HTMLElement | undefined;
  #frames = 0;

  constructor(options: ViewerOptions) {
    this.#options = options;
    this.#area = element('textarea', {
      ariaLabel: options.locale === 'ru' ? 'Страница' : 'Live page',
      spellcheck: false,
      css: 'position:absolute;inset:0;width:100%;height:100%;margin:0;padding:0;border:0;opacity:0;resize:none;cursor:inherit',
    });
    this.element = element('div', { hidden: true, css: 'position:relative;max-width:100%' }, this.#canvas, this.#area);
    captureInput(
      this.#area,
      () => this.#canvas.width / this.#canvas.clientWidth,
      (input) => void this.#send(input),
    );
  }

  /** Whether the person's input is passed on. Turn it off while the agent has the page. */
  get interactive(): boolean {
    return !this.#area.readOnly;
  }

  set interactive(interactive: boolean) {
    if (this.interactive && !interactive) void this.#send({ type: 'release' });
    this.#area.readOnly = !interactive;
    this.element.style.cursor = interactive ? 'default' : 'not-allowed';
    if (this.#prompt) this.#prompt.inert = !interactive;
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
    const answer = (given: { accept: boolean }): void => void this.#send({ type: 'answer', ...given });
    this.#prompt = prompt && promptElement(prompt, this.#canvas, this.#options.locale ?? 'en', answer);
    if (this.#prompt) {
      this.#prompt.inert = !this.interactive;
      this.element.append(this.#prompt);
      this.element.hidden = false;
    }
    if (hadFocus) (this.#prompt?.querySelector<HTMLElement>('input,select,button') ?? this.#area).focus();
  }

  /** Takes the picture and any prompt away, as for `onClose`. */
  clear(): void {
    this.#frames++;
    this.showPrompt(undefined);
    this.element.hidden = true;
  }

  /** One at a time, which keeps their order on any transport. */
  async #send(input: LiveInput): Promise<void> {
    const unsent = this.#unsent;
    if (!this.interactive) return;
    if (input.type === 'move' && unsent.length > 1 && unsent.at(-1)?.type === 'move') unsent.pop();
    if (unsent.push(input) > 1) return;
    for (; unsent[0]; unsent.shift()) await (async (next) => this.#options.onInput(next))(unsent[0]).catch(reportError);
  }
}
