import { oneLine } from '../common/text.js';

const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
/** A heading says nothing of what lies outside these. */
const SECTIONS = 'body,main,article,section,aside,nav,dialog,form,li,[role=dialog],[role=main],[role=tabpanel]';
/** A box no taller than this around a heading is a title bar, whose heading covers what follows the bar. */
const MAX_TITLE_BAR_HEIGHT = 120;
const MAX_TEXT = 200;

/** Finds the heading that a control stands under. It lasts for one reading. */
export class Headings {
  readonly #bySection = new Map<Element, Element[]>();

  constructor() {
    for (const heading of document.querySelectorAll(HEADINGS)) {
      if (!heading.checkVisibility()) continue;
      for (let box = heading.parentElement; box; box = box.parentElement) {
        const known = this.#bySection.get(box);
        if (known) known.push(heading);
        else this.#bySection.set(box, [heading]);
        if (box.matches(SECTIONS) || box.offsetHeight > MAX_TITLE_BAR_HEIGHT) break;
      }
    }
  }

  /** Its text, or `''` if there is none. A count in brackets, as of unread mail, is left out. */
  textAbove(control: Element): string {
    if (this.#bySection.size === 0) return '';
    const precedes = (heading: Element): boolean =>
      heading.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
    for (let box = control.parentElement; box; box = box.parentElement) {
      const heading = this.#bySection.get(box)?.findLast(precedes);
      if (heading) return oneLine(heading.textContent.slice(0, MAX_TEXT).replace(/\(\d+\+?\)/g, ''));
      if (box.matches('nav,aside,dialog,[role=dialog]')) break;
    }
    return '';
  }
}
