import { oneLine } from '../common/text.js';
import type { Scene } from './waiting/facts.js';

const MAX_KEPT = 40;
const MAX_MESSAGE = 300;
/** More lines than this make a panel, such as a calendar, and not a message. */
const MAX_LINES = 4;
const IN_OR_AROUND_LIST = '[role=listbox],[role=listbox] *,:has(> [role=listbox])';
export const BUSY_TEXT = /\p{L}\s?(?:…|\.{3})$|^(?:loading|загрузка)$/iu;
export const BUSY_MARK = '[aria-busy=true],[role=progressbar]:not([aria-valuenow="100"]),progress,[class*=spinner i]';

/** What a page says while it works: short texts that come and go, and signs that it is busy. */
export class TransientMessages {
  readonly #candidates = new Set<Element>();
  /** Each line that appeared, and the element that last showed it. */
  readonly #appeared = new Map<string, HTMLElement>();
  readonly #busyMarks = new Set<Element>();

  noteChanges(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records.slice(0, MAX_KEPT)) {
      for (const node of type === 'childList' ? addedNodes : [target]) {
        this.note(node instanceof Element ? node : node.parentElement);
      }
    }
  }

  note(element: Element | null): void {
    // The options of a list that was opened and closed are no message.
    if (element && this.#candidates.size < MAX_KEPT && !element.matches(IN_OR_AROUND_LIST))
      this.#candidates.add(element);
  }

  /** Once a frame, as a person would: what is never drawn is no message. */
  sample(): void {
    for (const element of this.#candidates) {
      const fits = element instanceof HTMLElement && isShort(element);
      if (fits && element.isConnected && !isSeen(element)) continue;
      this.#candidates.delete(element);
      if (!fits || !element.isConnected || this.#appeared.size >= MAX_KEPT) continue;
      const lines = linesOf(element);
      if (lines.length > MAX_LINES) continue;
      for (const line of lines) this.#appeared.set(line, element);
      const mark = element.matches(BUSY_MARK) ? element : element.querySelector(BUSY_MARK);
      if (mark) this.#busyMarks.add(mark);
    }
  }

  /** Whether a spinner, or words such as "Saving…", came and are still there. */
  get saysBusy(): boolean {
    return (
      [...this.#busyMarks].some((mark) => mark.matches(BUSY_MARK) && isSeen(mark)) ||
      [...this.#appeared].some(([line, element]) => BUSY_TEXT.test(line) && shows(element, line))
    );
  }

  /** The kind of message that came and is still there. */
  get shown(): Scene['message'] {
    const elements = [...this.#appeared]
      .filter(([line, element]) => shows(element, line))
      .map(([, element]) => element);
    return elements.length === 0 ? undefined : elements.some(isToast) ? 'toast' : 'plain';
  }

  vanished(): string[] {
    return [...this.#appeared].flatMap(([line, element]) => (shows(element, line) ? [] : line));
  }
}

/** Stops at the limit, and passes over scripts, so that it is cheap even on the body of a huge page. */
function isShort(element: Element): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let length = 0;
  for (let text = walker.nextNode(); text && length <= MAX_MESSAGE; text = walker.nextNode()) {
    if (!text.parentElement?.matches('script,style,noscript')) length += text.nodeValue?.trim().length || 1;
  }
  return length <= MAX_MESSAGE;
}

/** A dialog or a menu floats too, but stays until it is closed. */
function isToast(element: HTMLElement): boolean {
  if (element.closest('dialog,[role*=dialog],[role=menu],nav,header')) return false;
  let box: Element | null = element;
  while (box instanceof HTMLElement && isShort(box)) {
    if (/fixed|absolute/.test(getComputedStyle(box).position) || box.role === 'alert') return true;
    box = box.parentElement;
  }
  return false;
}

function isSeen(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

function shows(element: HTMLElement, line: string): boolean {
  return isSeen(element) && linesOf(element).includes(line);
}

function linesOf(element: HTMLElement): string[] {
  return element.innerText
    .split(/[\n\t]/)
    .map(oneLine)
    .filter(Boolean);
}
