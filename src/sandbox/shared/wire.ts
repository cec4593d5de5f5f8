/** A value as JSON. Every object is a list that starts with a tag, so no data can pass for a handle. */
export type Wire = null | boolean | number | string | [tag: string, ...rest: unknown[]];

/** What differs between the host's end and the code's. */
export interface WireEnd {
  /** Encodes handles and functions; undefined for plain data. */
  encode(value: object): Wire | undefined;
  decode(tag: string, rest: unknown[]): unknown;
  /** This end's `Buffer`. Playwright treats one differently from a plain `Uint8Array`. */
  buffer(latin1: string): Uint8Array;
  /** Applied to all text that is sent. */
  text(text: string): string;
  /**
   * Only the host may say "the same object again". From the code, a few such marks could stand for a tree too large
   * for the host to walk.
   */
  references: 'send' | 'accept';
}

const TYPED_ARRAYS = {
  Int8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};
const MAX_BIGINT = 10_000;
const CHUNK = 8192;

export function latin1Of(bytes: Uint8Array): string {
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; start += CHUNK) {
    chunks.push(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHUNK)));
  }
  return chunks.join('');
}

export function toWire(root: unknown, end: WireEnd): Wire {
  const seen = new Map<object, number>();

  function encode(value: unknown): Wire {
    if (value === null || typeof value === 'boolean') return value;
    if (typeof value === 'string') return end.text(value);
    if (value === undefined || typeof value === 'symbol') return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', String(value)];
    if (Object.is(value, -0)) return ['number', '-0'];
    if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
    return end.encode(value) ?? encodeLeaf(value) ?? encodeContainer(value);
  }

  function encodeLeaf(value: object): Wire | undefined {
    if (value instanceof Date) return ['date', encode(value.getTime())];
    if (value instanceof RegExp) return ['regexp', value.source, value.flags];
    if (value instanceof Error) return ['error', value.name, end.text(value.message)];
    if (value instanceof Uint8Array)
      return [value.constructor === Uint8Array ? 'bytes' : 'buffer', end.text(latin1Of(value))];
    if (value instanceof ArrayBuffer) return encodeLeaf(new Uint8Array(value));
    if (!ArrayBuffer.isView(value)) return undefined;
    return ['typed', value.constructor.name, Array.from(value as Float64Array, encode)];
  }

  function encodeContainer(value: object): Wire {
    const earlier = seen.get(value);
    if (earlier !== undefined) {
      if (end.references === 'send') return ['same', earlier];
      throw new TypeError('An argument contains itself. Pass a value with no cycle.');
    }
    seen.set(value, seen.size);
    let wire: Wire;
    if (Array.isArray(value)) wire = ['array', Array.from(value, encode)];
    else if (value instanceof Map) wire = ['map', Array.from(value, ([key, item]) => [String(key), encode(item)])];
    else wire = ['object', Object.entries(value).map(([key, item]) => [key, encode(item)])];
    if (end.references !== 'send') seen.delete(value);
    return wire;
  }

  return encode(root);
}

export function fromWire(root: unknown, end: WireEnd): unknown {
  const seen: object[] = [];

  function decode(wire: unknown): unknown {
    if (!Array.isArray(wire)) return typeof wire === 'object' ? null : wire;
    const [tag, first, second] = wire;
    switch (tag) {
      case 'undefined':
        return undefined;
      case 'number':
        return Number(first);
      case 'bigint':
        if (String(first).length > MAX_BIGINT) throw new RangeError('A BigInt is too large to pass on.');
        return BigInt(first);
      case 'date':
        return new Date(Number(decode(first)));
      case 'regexp':
        return new RegExp(first, second);
      case 'error':
        return Object.assign(new Error(second), { name: String(first), stack: `${first}: ${second}` });
      case 'buffer':
        return end.buffer(String(first));
      case 'bytes':
        return new Uint8Array(end.buffer(String(first)));
      case 'typed': {
        const items = (second as unknown[]).map(decode) as number[];
        return Object.hasOwn(TYPED_ARRAYS, first) ? new TYPED_ARRAYS[first as keyof typeof TYPED_ARRAYS](items) : items;
      }
      case 'array':
        return fill([] as unknown[], first, (list, item) => list.push(decode(item)));
      case 'map':
        return fill(new Map(), first, (map, [key, item]) => map.set(key, decode(item)));
      case 'object':
        // Defined, not assigned: a key named __proto__ stays data.
        return fill({}, first, (object, [key, item]) =>
          Object.defineProperty(object, key, {
            value: decode(item),
            enumerable: true,
            writable: true,
            configurable: true,
          }),
        );
      default:
        return tag === 'same' && end.references === 'accept' ? seen[first] : end.decode(tag, wire.slice(1));
    }
  }

  function fill<T extends object>(
    container: T,
    items: [string, unknown][],
    add: (container: T, item: [string, unknown]) => unknown,
  ): T {
    seen.push(container);
    for (const item of items) add(container, item);
    return container;
  }

  return decode(root);
}
