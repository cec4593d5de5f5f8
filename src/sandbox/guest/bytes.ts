import { latin1Of } from '../shared/wire.js';
import { native } from './outside.js';

/** The part of Node's `Buffer` that Playwright code uses: file payloads, bodies and screenshots. */
export class Bytes extends Uint8Array {
  static fromLatin1(text: string): Bytes {
    const bytes = new Bytes(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  }

  override toString(encoding = 'utf8', start?: number, end?: number): string {
    return native('transcode', latin1Of(this.subarray(start, end)), 'latin1', encoding);
  }

  equals(other: Uint8Array): boolean {
    return latin1Of(this) === latin1Of(other);
  }

  readUInt32BE(offset = 0): number {
    return new DataView(this.buffer, this.byteOffset, this.length).getUint32(offset);
  }

  /** A screenshot as a list of numbers would fill the model's context and tell it nothing. */
  toJSON(): string {
    return `[Buffer of ${this.length} bytes]`;
  }
}

function from(source: string | ArrayLike<number>, encoding = 'utf8'): Bytes {
  if (typeof source !== 'string') return new Bytes(source);
  return Bytes.fromLatin1(native('transcode', source, encoding, 'latin1'));
}

export const byteGlobals = {
  Buffer: {
    from,
    alloc: (size: number, fill = 0): Bytes => new Bytes(size).fill(fill),
    concat: (parts: Uint8Array[]): Bytes => Bytes.fromLatin1(parts.map(latin1Of).join('')),
    byteLength: (text: string, encoding?: string): number => from(text, encoding).length,
    isBuffer: (value: unknown): boolean => value instanceof Bytes,
    [Symbol.hasInstance]: (value: unknown): boolean => value instanceof Bytes,
  },
  TextEncoder: class {
    encode(text = ''): Uint8Array {
      return new Uint8Array(from(text));
    }
  },
  TextDecoder: class {
    constructor(readonly encoding = 'utf-8') {}

    decode(bytes: ArrayLike<number> = []): string {
      return new Bytes(bytes).toString(this.encoding);
    }
  },
  atob: (text: string): string => native('transcode', String(text), 'base64', 'latin1'),
  btoa: (text: string): string => native('transcode', String(text), 'latin1', 'base64'),
};
