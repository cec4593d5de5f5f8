import { parseUrl } from '../../common/url.js';
import type { Numbering } from '../../page/protocol.js';
import { applyPatch, type TextPatch } from '../../snapshot/patch.js';
import type { PageMemory } from '../../snapshot/succession.js';
import type { IsolatedWorld } from './isolated-world.js';

/** Numbers a tab's refs across its frames and documents, and knows which frame each is in. */
export class RefRegistry {
  #ranges: { first: number; end: number; world: IsolatedWorld }[] = [];
  #next = 1;
  /** The last whole reading of the top document, and the refs that it has from the document before. */
  #page: { world: IsolatedWorld; memory: PageMemory; inherited: Set<number> } | undefined;
  /** Rises with each reading. */
  serial = 0;

  /** Runs a call in which the engine may give out refs. */
  async number<T>(
    world: IsolatedWorld,
    call: (numbering: Numbering) => Promise<{ value: T; nextRef: number }>,
  ): Promise<T> {
    for (;;) {
      const first = this.#next;
      const serial = ++this.serial;
      const { value, nextRef } = await call({ serial, nextRef: first, acknowledged: world.acknowledged });
      // Another call took these numbers meanwhile. Left unacknowledged, the engine takes them back.
      if (this.#next !== first) continue;
      world.acknowledged = serial;
      if (nextRef > first) {
        const last = this.#ranges.at(-1);
        if (last?.world === world) last.end = nextRef;
        else this.#ranges = [...this.#ranges.filter((range) => !range.world.isLost), { first, end: nextRef, world }];
        this.#next = nextRef;
      }
      return value;
    }
  }

  /** What a new top document is told of the one before, if both are of one origin. */
  previousPage(world: IsolatedWorld, url: string): PageMemory | undefined {
    const page = this.#page;
    return page && page.world !== world && isSameOrigin(page.memory.url, url) ? page.memory : undefined;
  }

  notePage(
    world: IsolatedWorld,
    { url, text, traits, inherited }: { url: string; text: string; traits: TextPatch; inherited: number[] },
  ): void {
    const known = this.#page?.world === world ? this.#page : undefined;
    const memory = { url, text, traits: applyPatch(known?.memory.traits ?? '', traits) };
    this.#page = { world, memory, inherited: known?.inherited ?? new Set() };
    for (const ref of inherited) this.#page.inherited.add(ref);
  }

  wasIssued(ref: number): boolean {
    return ref > 0 && ref < this.#next;
  }

  worldOf(ref: number): IsolatedWorld | undefined {
    if (this.#page?.inherited.has(ref)) return this.#page.world;
    return this.#ranges.find(({ first, end }) => ref >= first && ref < end)?.world;
  }
}

function isSameOrigin(one: string, other: string): boolean {
  const origin = parseUrl(one)?.origin;
  return origin !== 'null' && origin === parseUrl(other)?.origin;
}
