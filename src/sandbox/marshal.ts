import type { JSHandle } from 'playwright-core';
import { getOrInsert } from '../common/get-or-insert.js';
import { ignore } from '../common/waiting.js';
import type { Scope } from './api/call.js';
import { classNameOf } from './api/classes.js';
import { otherTabDenial } from './api/refusals.js';
import { closedFrameDenial, type Handle, type Lineage, livesInPage, NO_LINEAGE, ownReach } from './handles.js';
import { fromWire, toWire, type Wire, type WireEnd } from './shared/wire.js';

/** About what Playwright and this table hold for one object. */
const HANDLE_BYTES = 600;

/** Turns the host's values into the code's, and back. Objects cross as numbers, and functions as text. */
export class Marshal {
  readonly #handles: Handle[] = [];
  readonly #byObject = new Map<object, Handle>();
  readonly #functions = new Map<unknown, () => undefined>();
  readonly #functionIds = new Map<unknown, number>();
  readonly #inPage: JSHandle[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly charge: (bytes: number) => void,
  ) {}

  handle(id: unknown): Handle {
    const handle = typeof id === 'number' ? this.#handles[id] : undefined;
    if (!handle) throw new TypeError('That is not an object of this run.');
    return handle;
  }

  functionId(fn: unknown): number {
    const id = this.#functionIds.get(fn);
    if (id === undefined) throw new TypeError('A function was expected.');
    return id;
  }

  /** `lineage` is given for the result of a call; without it, the value is an event's. */
  encode(value: unknown, lineage = NO_LINEAGE): Wire {
    return toWire(
      this.#withoutClosed(value),
      this.#end({ encode: (object) => this.#encodeObject(object, lineage), decode: ignore }),
    );
  }

  /** Adds to `used` each handle that the value holds. */
  decode(wire: unknown, used: Handle[]): unknown {
    const decode = (tag: string, [id, source]: unknown[]): unknown => {
      if (tag === 'function') return this.#standIn(Number(id), String(source));
      if (tag !== 'handle') throw new TypeError('An argument cannot be read.');
      const handle = this.handle(id);
      used.push(handle);
      return handle.object;
    };
    return fromWire(wire, this.#end({ encode: ignore, decode }));
  }

  /** Lets the page collect the elements and objects that the code held. */
  release(): void {
    for (const handle of this.#inPage) handle.dispose().catch(ignore);
  }

  #end(objects: Pick<WireEnd, 'encode' | 'decode'>): WireEnd {
    const text = (sent: string): string => this.scope.guards.redact(sent);
    return { ...objects, text, references: 'send', buffer: (latin1) => Buffer.from(latin1, 'latin1') };
  }

  /** Lists of frames, workers and messages leave out the closed ones. */
  #withoutClosed(value: unknown): unknown {
    if (!Array.isArray(value) || !classNameOf(value[0])) return value;
    return value.filter((item) => !this.scope.isClosedToAgent(item));
  }

  #encodeObject(object: object, lineage: Lineage): Wire | undefined {
    const className = classNameOf(object);
    if (object instanceof URL) return this.scope.guards.redact(object.href);
    if (!className) return isData(object) ? undefined : null;
    if (className === 'Page' && object !== this.scope.page) throw otherTabDenial();
    if (className === 'Frame' && this.scope.isClosedToAgent(object)) throw closedFrameDenial();
    let handle = this.#byObject.get(object);
    if (!handle) {
      const { reach, size } = /Locator|Handle/.test(className) ? lineage : NO_LINEAGE;
      const selectorSize = className.endsWith('Locator') ? size : 0;
      this.charge(HANDLE_BYTES + selectorSize);
      handle = {
        id: this.#handles.length,
        className,
        object,
        reach: [...reach, ...ownReach(className, object)],
        size: selectorSize,
      };
      this.#handles.push(handle);
      this.#byObject.set(object, handle);
      if (livesInPage(handle) && lineage.owned) this.#inPage.push(object as JSHandle);
    }
    return ['handle', handle.id, className];
  }

  /**
   * Playwright sends a function to the page as `String(fn)`. The stand-in has the text and does nothing, so the
   * code's functions are never evaluated in Node.
   */
  #standIn(id: number, source: string): () => undefined {
    return getOrInsert(this.#functions, id, () => {
      const standIn = Object.assign(() => undefined, { toString: () => source });
      this.#functionIds.set(standIn, id);
      return standIn;
    });
  }
}

/** Anything else is an object of the host's that has no listed class, and none of its insides may cross. */
function isData(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null || ArrayBuffer.isView(value)) return true;
  return [Array, Map, Date, RegExp, Error, ArrayBuffer].some((type) => value instanceof type);
}
