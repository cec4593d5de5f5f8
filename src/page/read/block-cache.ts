import type { HooksClient } from '../hooks-client.js';
import { ChangeTracker, type Circumstances } from './changes.js';
import type { Spending } from './limits.js';
import type { ShownControl } from './successors.js';

/** What a reading wrote for an element that has lines of its own, and in which everything is plain. */
export interface Block {
  indent: string;
  lines: string[];
  controls: ShownControl[];
  /** Its boxes that clip. They hid nothing and did not scroll, which only a measurement can confirm. */
  clippers: Element[];
  spending: Spending;
}

/** Keeps the blocks of earlier readings for as long as nothing can have changed them. */
export class BlockCache {
  readonly #changes: ChangeTracker;
  #blocks = new WeakMap<Element, Block & { reading: number }>();
  #reading = 0;

  constructor(hooks: HooksClient) {
    this.#changes = new ChangeTracker(hooks);
  }

  /** Drops every block that may be out of date. A whole reading begins with this. */
  update(circumstances: Circumstances): void {
    this.#reading++;
    const changes = this.#changes.take(circumstances);
    if (!changes || changes.subtrees.has(document.documentElement) || changes.subtrees.has(document.body)) {
      this.#blocks = new WeakMap();
      return;
    }
    const { subtrees, parents } = changes;
    for (const element of parents) this.#dropAround(element);
    for (const element of subtrees) {
      if (element.isConnected && !this.#dropAround(element, subtrees)) this.dropInside(element);
    }
  }

  /** Has the next reading walk the element again. */
  outdate(element: Element): void {
    this.#changes.touch(element);
  }

  /** Has the next reading walk the whole page. */
  clear(): void {
    this.#changes.stop();
    this.#blocks = new WeakMap();
  }

  dropInside(element: Element): void {
    const inner = Element.prototype.querySelectorAll.call(element, '*');
    for (let index = 0, { length } = inner; index < length; index++) this.#blocks.delete(inner[index] as Element);
  }

  get(element: Element): Block | undefined {
    return this.#blocks.get(element);
  }

  /** Without a block, it only drops the old one. */
  set(element: Element, block: Block | undefined): void {
    if (block) this.#blocks.set(element, Object.assign(block, { reading: this.#reading }));
    else this.#blocks.delete(element);
  }

  /** Whether the element and all in it are known to be as at the reading before this one. */
  isUnchanged(element: Element): boolean {
    return (this.#blocks.get(element)?.reading ?? this.#reading) < this.#reading;
  }

  /** Drops the blocks of the element and its ancestors. Returns whether an ancestor is among `others`. */
  #dropAround(element: Element, others?: Set<Element>): boolean {
    let isInOther = false;
    // A field's name can hide its form's `parentElement`.
    for (let box: Element | null = element; box; box = Reflect.get(Node.prototype, 'parentElement', box)) {
      this.#blocks.delete(box);
      isInOther ||= box !== element && others?.has(box) === true;
    }
    return isInOther;
  }
}
