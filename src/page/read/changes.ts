import type { HooksClient } from '../hooks-client.js';
import type { Singled } from './style-info.js';

/** Past this many, following the changes costs more than a fresh walk, and an idle tab should pay for neither. */
const MAX_RECORDS = 2000;

/** What a reading finds before it walks. No event tells when any of it changes, so each is compared with the last. */
export interface Circumstances {
  /** Values on which the whole page depends. */
  global: readonly unknown[];
  /** Which of the rules that go by state or place, such as `:hover` and `:nth-child`, match each element. */
  singled: Singled;
  /** Elements that are read in a special way for a reason that lies outside them. */
  special: readonly Element[];
}

export interface Changes {
  /** Anything in these may read differently. */
  subtrees: Set<Element>;
  /** These have gained or lost children or text, and the children that stayed are as they were. */
  parents: Set<Element>;
}

/** Follows what may have changed in the document from one whole reading to the next. */
export class ChangeTracker {
  readonly #observer = new MutationObserver((records) => this.#note(records));
  #since: { circumstances: Circumstances; changes: Changes; records: number } | undefined;

  constructor(hooks: HooksClient) {
    hooks.onLearn = (element): void => this.touch(element);
  }

  touch(element: Element): void {
    if (this.#since && ++this.#since.records > MAX_RECORDS) this.stop();
    this.#since?.changes.subtrees.add(element);
  }

  /** The next `take` then knows nothing. */
  stop(): void {
    this.#observer.disconnect();
    this.#since = undefined;
  }

  /** The changes since the last call, or nothing if they could be anywhere. */
  take(now: Circumstances): Changes | undefined {
    this.#note(this.#observer.takeRecords());
    const since = this.#since;
    this.#since = { circumstances: now, changes: { subtrees: new Set(), parents: new Set() }, records: 0 };
    if (!since) {
      this.#observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      return undefined;
    }
    const { circumstances: before, changes } = since;
    if (now.global.some((value, at) => value !== before.global[at])) return undefined;
    for (const element of [...before.special, ...now.special]) changes.subtrees.add(element);
    for (const [element, rules] of now.singled)
      if (before.singled.get(element) !== rules) changes.subtrees.add(element);
    for (const element of before.singled.keys()) if (!now.singled.has(element)) changes.subtrees.add(element);
    return changes;
  }

  #note(records: MutationRecord[]): void {
    if (!this.#since) return;
    this.#since.records += records.length;
    if (this.#since.records > MAX_RECORDS) {
      this.stop();
      return;
    }
    const { subtrees, parents } = this.#since.changes;
    for (const { type, target, addedNodes } of records) {
      const element = target instanceof Element ? target : target.parentElement;
      if (element) (type === 'attributes' ? subtrees : parents).add(element);
      // What comes back may have been changed while it was out of the document, where nothing observes it.
      for (const node of addedNodes) if (node instanceof Element) subtrees.add(node);
    }
  }
}
