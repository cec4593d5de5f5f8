/** What IndexedDB can hold, as JSON. Strings, booleans, null and finite numbers stand for themselves; the rest is `[tag, …]`. */
export type Encoded = string | number | boolean | null | [string, ...unknown[]];

const VIEWS = /^((Big)?(Int|Uint|Float)\d+(Clamped)?Array|DataView)$/;

export function toBase64(buffer: ArrayBufferLike): string {
  const bytes = new Uint8Array(buffer);
  let binary = '';
  for (let at = 0; at < bytes.length; at += 0x4000) binary += String.fromCharCode(...bytes.subarray(at, at + 0x4000));
  return btoa(binary);
}

export function fromBase64(text: string): ArrayBuffer {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes.buffer;
}

/** Rejects for what cannot leave the browser, such as a non-extractable CryptoKey. */
export async function encode(value: unknown, seen = new Map<unknown, number>()): Promise<Encoded> {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (value === undefined) return ['undefined'];
  if (typeof value === 'bigint') return ['bigint', String(value)];
  if (Object.is(value, -0)) return ['number', '-0'];
  if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
  if (value instanceof Date) return ['date', String(value.getTime())];
  if (value instanceof RegExp) return ['regexp', value.source, value.flags];
  if (value instanceof Error) return ['error', value.name, value.message];
  if (value instanceof ArrayBuffer) return ['buffer', toBase64(value)];
  if (ArrayBuffer.isView(value)) {
    const { buffer, byteOffset, byteLength } = value;
    return ['view', toBase64(buffer.slice(byteOffset, byteOffset + byteLength)), value.constructor.name];
  }
  if (value instanceof Blob) {
    const blob = [toBase64(await value.arrayBuffer()), value.type];
    return value instanceof File ? ['file', ...blob, value.name, value.lastModified] : ['blob', ...blob];
  }
  if (typeof CryptoKey !== 'undefined' && value instanceof CryptoKey) {
    return ['key', await crypto.subtle.exportKey('jwk', value), await encode(value.algorithm), value.usages];
  }
  if (seen.has(value)) return ['seen', seen.get(value)];
  seen.set(value, seen.size);
  const [tag, members] = membersOf(value);
  const encoded: Encoded = [tag];
  // Most members are strings, and to await each would take longer than all the rest.
  for (const member of members) encoded.push(typeof member === 'string' ? member : await encode(member, seen));
  return encoded;
}

function membersOf(value: unknown): [string, unknown[]] {
  if (Array.isArray(value)) return ['array', value];
  if (value instanceof Set) return ['set', [...value]];
  if (value instanceof Map) return ['map', [...value].flat()];
  if (Object.getPrototypeOf(value) === Object.prototype) return ['object', Object.entries(value as object).flat()];
  throw new TypeError('This value cannot be kept.');
}

export async function decode(encoded: unknown, seen: unknown[] = []): Promise<unknown> {
  if (!Array.isArray(encoded)) return encoded;
  const [tag, first, second, third, fourth] = encoded;
  switch (tag) {
    case 'undefined':
      return undefined;
    case 'bigint':
      return BigInt(first);
    case 'number':
      return Number(first);
    case 'date':
      return new Date(Number(first));
    case 'regexp':
      return new RegExp(first, second);
    case 'error':
      return Object.assign(new Error(second), { name: first });
    case 'buffer':
      return fromBase64(first);
    case 'view':
      return VIEWS.test(second) ? new (Reflect.get(globalThis, second))(fromBase64(first)) : undefined;
    case 'blob':
      return new Blob([fromBase64(first)], { type: second });
    case 'file':
      return new File([fromBase64(first)], third, { type: second, lastModified: fourth });
    case 'key':
      return crypto.subtle.importKey('jwk', first, (await decode(second)) as Algorithm, true, third);
    case 'seen':
      return seen[first];
    default:
      return decodeContainer(tag, encoded.slice(1), seen);
  }
}

async function decodeContainer(tag: string, encoded: unknown[], seen: unknown[]): Promise<unknown> {
  // Registered before its members are read, since they may refer to it.
  const container = tag === 'array' ? [] : tag === 'set' ? new Set() : tag === 'map' ? new Map() : Object.create(null);
  seen.push(container);
  for (let at = 0; at < encoded.length; at++) {
    const member = Array.isArray(encoded[at]) ? await decode(encoded[at], seen) : encoded[at];
    if (tag === 'array') container.push(member);
    else if (tag === 'set') container.add(member);
    else if (tag === 'map') container.set(member, await decode(encoded[++at], seen));
    else container[String(member)] = await decode(encoded[++at], seen);
  }
  return container;
}
