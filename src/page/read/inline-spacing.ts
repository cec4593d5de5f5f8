const ENDS_IN_WORD = /[\p{L}\p{N}]$/u;
const STARTS_WORD = /^[\p{L}\p{N}\p{Sc}]/u;
/** Less than this is a highlight's or a code span's breathing room, and parts no words. */
const NARROWEST_SPACE = 4;

/** The edges of inline elements between one text and the next. Words that touch in the markup may be drawn apart. */
export class InlineSpacing {
  #before = '';
  #left: Element[] = [];
  #entered: Element[] = [];
  readonly #onMeasure: () => void;

  constructor(onMeasure: () => void) {
    this.#onMeasure = onMeasure;
  }

  enter(element: Element): void {
    if (this.#before) this.#entered.push(element);
  }

  leave(element: Element): void {
    if (this.#before) this.#left.push(element);
  }

  /** Something else has set the next text apart. */
  part(): void {
    this.#restart('');
  }

  /** What belongs between the last text and this one. */
  before(text: string): string {
    const hasEdges = this.#left.length + this.#entered.length > 0;
    const joint = hasEdges && STARTS_WORD.test(text) && ENDS_IN_WORD.test(this.#before) ? this.#joint(text) : '';
    this.#restart(text.slice(-1).trim());
    return joint;
  }

  #joint(text: string): string {
    // Run together, 10<sup>3</sup> would be another number.
    if (/^\d\d/.test(this.#before + text) && this.#entered.some(({ localName }) => localName === 'sup')) return '^';
    this.#onMeasure();
    const isApart =
      this.#left.some((element) => keepsSpace(element, 'end')) ||
      this.#entered.some((element) => keepsSpace(element, 'start'));
    return isApart ? ' ' : '';
  }

  #restart(before: string): void {
    this.#before = before;
    if (this.#left.length > 0) this.#left = [];
    if (this.#entered.length > 0) this.#entered = [];
  }
}

function keepsSpace(element: Element, side: 'start' | 'end'): boolean {
  const style = getComputedStyle(element);
  const width = (box: string): number => Number.parseFloat(style.getPropertyValue(`${box}-inline-${side}`)) || 0;
  return width('margin') + width('padding') >= NARROWEST_SPACE;
}
