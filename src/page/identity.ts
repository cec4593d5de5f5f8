import type { Anchor } from '../snapshot/succession.js';
import type { Sighting } from '../snapshot/view.js';
import { editorOf } from './editors/detect.js';
import { nextFrame } from './frames.js';
import { hash } from './hash.js';
import { Headings } from './headings.js';
import { hintOf } from './read/hints.js';

/** A control as a reading showed it. */
export interface Shown {
  element: Element;
  role: string;
  name: string;
}

/** What tells a control from its twins: its name, and the text of the row `depth` levels above it or else its heading. */
interface Fingerprint {
  serial: number;
  name: string;
  row: string;
  depth: number;
  heading: string;
}

/** What a redrawn control must have in common with the one that it replaces. */
interface Traits {
  anchor: Anchor;
  signature: string;
}

const ROW = 'tr,li,[role=row],[role=listitem]';
const ROW_TEXT_CHARS = 400;
const MAX_HISTORY = 8;
/** A counter that ticks each second shows itself within this time. */
const TICK_MS = 1200;
const TIME =
  /\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[AP]M)?|just now|только что|(?:\d+|an?|a few)\s?\p{L}+\s(?:ago|назад)/giu;

/** Knows whether an element is still what the model was shown. A list that reuses its rows keeps the elements. */
export class ElementIdentity {
  readonly #history = new WeakMap<Element, (Fingerprint & Traits)[]>();
  /** The reading that the model must have seen before it may act on the element. */
  readonly #required = new WeakMap<Element, number>();
  readonly #nameOf: (element: Element) => string;

  constructor(nameOf: (element: Element) => string) {
    this.#nameOf = nameOf;
  }

  /** `isUnchanged` tells which rows are as they were at the last reading. */
  record(serial: number, controls: readonly Shown[], isUnchanged: (row: Element) => boolean): void {
    let twins: Map<Element, Element[]> | undefined;
    let headings: Headings | undefined;
    const rowTexts = new Map<Element, string>();
    for (const { element, role, name } of controls) {
      const history = this.#history.get(element);
      const last = history?.at(-1);
      const lastRow = last?.depth ? ancestor(element, last.depth) : undefined;
      if (lastRow && isUnchanged(lastRow) && lastRow.localName === 'tr') continue;
      const isLink = hrefOf(element) !== '';
      if (!isLink) twins ??= twinsOf(controls);
      const depth = isLink ? 0 : rowDepth(element, twins?.get(element));
      const row = rowOf(element, depth, rowTexts);
      if (!row) headings ??= new Headings();
      const heading = row ? '' : (headings?.textAbove(element) ?? '');
      if (last?.name === name && last.row === row && last.heading === heading) continue;
      // Two controls with no name are not the same for that.
      const control = `${role} ${name || `${element.localName} ${hintOf(element)}`}`;
      const fingerprint = { serial, name, depth, row, heading, ...traitsOf(element, control, depth, row) };
      if (!history) this.#history.set(element, [fingerprint]);
      else if (history.push(fingerprint) > MAX_HISTORY) history.splice(1, 1);
    }
  }

  /** As of the last reading that showed the element. */
  traitsOf(element: Element): Traits {
    return this.#history.get(element)?.at(-1) ?? { anchor: 'none', signature: '' };
  }

  /** Gives a redrawn control the history of the one that it replaces. */
  inherit(from: Element, to: Element): void {
    const history = [from, to].flatMap((element) => this.#history.get(element) ?? []);
    const [before, now] = history.slice(-2);
    const isSame =
      before?.signature === now?.signature && before?.heading === now?.heading && before?.depth === now?.depth;
    this.#history.set(to, isSame ? history.slice(0, -1) : history.slice(-MAX_HISTORY));
  }

  requireReading(element: Element, serial: number): void {
    this.#required.set(element, serial);
  }

  async holds(element: Element, { whenCalled, latest }: Sighting): Promise<boolean> {
    if (whenCalled < (this.#required.get(element) ?? 0)) return false;
    const shown = this.#fingerprintAt(element, latest);
    // A terminal is named after whatever runs in it.
    if (!shown || editorOf(element)?.kind === 'terminal') return true;
    if (shown.heading && !(await isUnderSameHeading(element, shown.heading))) return false;
    const current = (): string => withoutTimes(`${this.#nameOf(element)}\n${rowOf(element, shown.depth)}`);
    const then = withoutTimes(`${shown.name}\n${shown.row}`);
    const now = current();

    // An earlier call of the same batch may have shifted the rows, and the model has not read its result yet.
    const planned = this.#fingerprintAt(element, whenCalled) ?? shown;
    if (hasMoved(element, planned)) return false;
    if (now === then) return true;
    if (withoutNumbers(now) !== withoutNumbers(then) || hasMoved(element, shown)) return false;

    // Only numbers differ: "Order 17" has become "Order 18", or a counter has ticked. A counter ticks again.
    for (const end = performance.now() + TICK_MS; performance.now() < end; ) {
      await nextFrame();
      if (current() !== now) return !hasMoved(element, shown);
    }
    return false;
  }

  /** A quick test for the moment of the press: has the row been given to something else since this call? */
  watch(element: Element): () => boolean {
    const depth = this.#history.get(element)?.at(-1)?.depth ?? 0;
    const fingerprint = { serial: 0, name: '', depth, row: rowOf(element, depth), heading: '' };
    return () => !hasMoved(element, fingerprint);
  }

  #fingerprintAt(element: Element, serial: number): Fingerprint | undefined {
    const history = this.#history.get(element);
    return history?.findLast((fingerprint) => fingerprint.serial <= serial) ?? history?.[0];
  }
}

const withoutTimes = (text: string): string => text.replace(TIME, '');
const withoutNumbers = (text: string): string => text.replace(/\d+(?:[.,]\d+)*/g, '0');

/** "Send" under "Chat with Ann" is another button under "Chat with Bob". A heading that keeps changing is an ornament. */
async function isUnderSameHeading(element: Element, shown: string): Promise<boolean> {
  const current = (): string => withoutTimes(new Headings().textAbove(element));
  const now = current();
  if (now === withoutTimes(shown)) return true;
  let changes = 0;
  for (let last = now, end = performance.now() + TICK_MS; performance.now() < end; ) {
    await nextFrame();
    const next = current();
    if (next === last) continue;
    // One more change of its words may only be the next chat.
    if (withoutNumbers(next) === withoutNumbers(last) || ++changes > 1) return true;
    last = next;
  }
  return false;
}

/** Whether what stood in the element's row now stands in another. */
function hasMoved(element: Element, fingerprint: Fingerprint): boolean {
  const row = ancestor(element, fingerprint.depth);
  const was = withoutTimes(fingerprint.row);
  if (fingerprint.depth === 0 || withoutTimes(textOf(row)) === was) return false;
  return [...(row.parentElement?.children ?? [])].some((sibling) => withoutTimes(textOf(sibling)) === was);
}

/** For each control that shares its role and name with others, the nearest of them. */
function twinsOf(controls: readonly Shown[]): Map<Element, Element[]> {
  const twins = new Map<Element, Element[]>();
  const latest = new Map<string, Element>();
  for (const { element, role, name } of controls) {
    const key = `${role} ${name}`;
    const previous = latest.get(key);
    latest.set(key, element);
    twins.set(element, previous ? [previous] : []);
    if (previous) twins.get(previous)?.push(element);
  }
  return twins;
}

/** How far up the element's row is: a table row or list item, or the box that is repeated for each of its twins. */
function rowDepth(element: Element, twins: Element[] = []): number {
  const marked = element.closest(ROW);
  let depth = 0;
  for (let box = element, parent = parentOf(box); parent; box = parent, parent = parentOf(box), depth++) {
    if (box === marked && (box.localName === 'tr' || box.textContent.trim() !== element.textContent.trim())) {
      return depth;
    }
    if (marked?.localName === 'tr') continue;
    const twin = twins.find((other) => parent.contains(other) || parent.contains(hostOf(other)));
    if (twin) return ancestor(twin, depth).localName === box.localName ? depth : 0;
    if (twins.length === 0 && !marked) break;
  }
  return 0;
}

function rowOf(element: Element, depth: number, known = new Map<Element, string>()): string {
  if (depth === 0) return hrefOf(element);
  const row = ancestor(element, depth);
  const text = known.get(row) ?? textOf(row);
  known.set(row, text);
  return text;
}

function traitsOf(element: Element, control: string, depth: number, row: string): Traits {
  // A fragment that is no route is often only a hook for a script.
  if (depth === 0 && row && !/^#(?![/!])/.test(row)) {
    return { anchor: 'link', signature: hash(`${control}\n${(element as HTMLAnchorElement).href}`) };
  }
  const { form, type, value } = element as Partial<HTMLInputElement>;
  const sends = form && [element.getAttribute('name'), Element.prototype.getAttribute.call(form, 'action')];
  const choice = type === 'radio' || type === 'checkbox' || type === 'submit' ? value : '';
  return { anchor: depth > 0 ? 'row' : 'none', signature: hash(`${control}\n${row}\n${sends ?? ''}\n${choice}`) };
}

/** Where a link leads says which link it is. */
function hrefOf(element: Element): string {
  const href = element.localName === 'a' ? (element.getAttribute('href') ?? '') : '';
  return /^(?:#[!/]?$|javascript:)/.test(href) ? '' : href;
}

function textOf(row: Element): string {
  const whole = row.textContent;
  // A time that changes its length would move the cut.
  const start = whole.length > ROW_TEXT_CHARS ? withoutTimes(whole.slice(0, 2 * ROW_TEXT_CHARS)) : whole;
  const text = (row.shadowRoot?.textContent.slice(-ROW_TEXT_CHARS) ?? '') + start.slice(0, ROW_TEXT_CHARS);
  // An editable row keeps its name in a field.
  return text + (row.querySelector<HTMLInputElement>('input[type=text],input:not([type])')?.value ?? '');
}

function hostOf(element: Element): Element | null {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? (hostOf(root.host) ?? root.host) : null;
}

function parentOf(element: Element): Element | null {
  return element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

function ancestor(element: Element, depth: number): Element {
  let found = element;
  for (let level = 0; level < depth; level++) found = parentOf(found) ?? found;
  return found;
}
