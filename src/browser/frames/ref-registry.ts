import type { Numbering } from '../../page/protocol.js';
import type { IsolatedWorld } from './isolated-world.js';

/** Numbers a tab's refs across its frames and documents, and knows which frame each is in. */
export class RefRegistry {
  #ranges: { first: number; end: number; world: IsolatedWorld }[] = [];
  #next = 1;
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

  wasIssued(ref: number): boolean {
    return ref > 0 && ref < this.#next;
  }

  worldOf(ref: number): IsolatedWorld | undefined {
    return this.#ranges.find(({ first, end }) => ref >= first && ref < end)?.world;
  }
}
