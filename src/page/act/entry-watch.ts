/** Typing that is abandoned must not go on to affect the person's. */
const MAX_WATCH_MS = 10_000;

/** Follows the typing into one text field. */
export class EntryWatch {
  readonly #field: Element;
  readonly #stop = new AbortController();
  readonly #observer = new MutationObserver(() => {
    this.#hasChanged = true;
  });
  #hasChanged = false;
  #hasHadInput = false;

  constructor(field: HTMLInputElement | HTMLTextAreaElement, replaces: boolean) {
    this.#field = field;
    const signal = AbortSignal.any([this.#stop.signal, AbortSignal.timeout(MAX_WATCH_MS)]);
    const options = { capture: true, once: true, signal };
    let hasBegun = false;
    // A page may move the caret a moment after the focus, so all is selected again as the text arrives.
    const onFirstEvent = (): void => {
      if (hasBegun) return;
      hasBegun = true;
      if (replaces && field.matches(':focus') && field.value !== '') field.select();
      for (const root of new Set([document, field.getRootNode()])) {
        this.#observer.observe(root, { subtree: true, childList: true, characterData: true });
      }
    };
    for (const type of ['keydown', 'beforeinput']) addEventListener(type, onFirstEvent, options);
    addEventListener('input', () => (this.#hasHadInput = true), options);
    signal.addEventListener('abort', () => this.#observer.disconnect());
  }

  /** Whether the page answered the keys, and let none of them into the field. */
  isKeptOutOf(field: Element): boolean {
    return field === this.#field && this.#hasChanged && !this.#hasHadInput;
  }

  /** Returns whether the page's content has changed since the text arrived: it may have put the text elsewhere. */
  end(): boolean {
    this.#stop.abort();
    return this.#hasChanged;
  }
}

/** Replaces a text area's selection as a paste does. Typed text is laid out anew for each line, which takes minutes. */
export function insertAtOnce(field: HTMLTextAreaElement, text: string): void {
  const init = { inputType: 'insertFromPaste', data: text, bubbles: true, composed: true };
  if (!field.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true }))) return;
  const { maxLength, selectionStart, selectionEnd, value } = field;
  const room = maxLength < 0 ? text.length : maxLength - value.length + selectionEnd - selectionStart;
  field.setRangeText(text.slice(0, Math.max(room, 0)), selectionStart, selectionEnd, 'end');
  field.dispatchEvent(new InputEvent('input', init));
  // The browser sends `change` on leaving a field only after input of its own.
  field.addEventListener('blur', () => field.dispatchEvent(new Event('change', { bubbles: true })), { once: true });
}
