import type { Handle, Numbering } from './protocol.js';

const MAX_HELD = 2000;

/** The numbers by which Node names this document's elements. */
export class Refs {
  /** How many refs have been taken back. Text that was written before may hold them. */
  takenBack = 0;
  readonly #numbers = new WeakMap<Element, number>();
  readonly #holds = new WeakMap<Element, Handle>();
  readonly #elements = new Map<Handle, WeakRef<Element>>();
  #last = { serial: 0, first: 0 };
  #next = 0;
  #held = 0;
  #sweepAt = 10_000;

  /** Runs `work`, which may give out refs, and returns the next free number with its result. */
  numbered<T>({ serial, nextRef, acknowledged }: Numbering, work: () => T): { value: T; nextRef: number } {
    if (acknowledged !== this.#last.serial) this.#takeBack();
    this.#last = { serial, first: nextRef };
    this.#next = nextRef;
    this.#sweep();
    const value = work();
    return { value, nextRef: this.#next };
  }

  /** The element's ref, new if it has none. Only inside `numbered`. */
  assign(element: Element): number {
    let ref = this.#numbers.get(element);
    if (ref === undefined) {
      ref = this.#next++;
      this.#numbers.set(element, ref);
      this.#elements.set(ref, new WeakRef(element));
    }
    return ref;
  }

  /** Gives an element that has just had its first ref the ref of the one that it replaces. */
  inherit(element: Element, ref: number): void {
    const previous = this.#elements.get(ref)?.deref();
    if (previous) this.#numbers.delete(previous);
    this.#elements.delete(this.#numbers.get(element) ?? 0);
    this.#numbers.set(element, ref);
    this.#elements.set(ref, new WeakRef(element));
  }

  refOf(element: Element): number | undefined {
    return this.#numbers.get(element);
  }

  /** A handle for the length of a call, which uses up no ref. */
  hold(element: Element): Handle {
    const known = this.#holds.get(element);
    if (known !== undefined && this.#elements.has(known)) return known;
    const handle = -++this.#held;
    this.#holds.set(element, handle);
    this.#elements.set(handle, new WeakRef(element));
    if (this.#held > MAX_HELD) this.#elements.delete(handle + MAX_HELD);
    return handle;
  }

  /** The element, while it is in the document. */
  get(handle: Handle): Element | undefined {
    const element = this.#elements.get(handle)?.deref();
    return element?.isConnected ? element : undefined;
  }

  /** Node never heard of the last refs, and may have given their numbers to another frame. */
  #takeBack(): void {
    for (let ref = this.#last.first; ref < this.#next; ref++) {
      const element = this.#elements.get(ref)?.deref();
      if (element) this.#numbers.delete(element);
      this.#elements.delete(ref);
      this.takenBack++;
    }
  }

  #sweep(): void {
    if (this.#elements.size < this.#sweepAt) return;
    for (const [handle, element] of this.#elements) if (!element.deref()) this.#elements.delete(handle);
    this.#sweepAt = this.#elements.size * 2 + 10_000;
  }
}
