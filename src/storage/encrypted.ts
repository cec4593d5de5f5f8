import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { StorageAdapter } from './adapter.js';
import { StorageError } from './errors.js';

const PREFIX = 'encrypted-1:';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const MIN_SECRET_LENGTH = 32;

/**
 * Encrypts every value on its way into another store. `secret` is random, at least 32 characters or bytes long, and kept
 * somewhere safer, such as a keychain. A value that it did not write is an error, and is never overwritten.
 */
export function encryptedStorage(storage: StorageAdapter, secret: string | Uint8Array): StorageAdapter {
  if (!(secret?.length >= MIN_SECRET_LENGTH)) {
    throw new TypeError(
      `The secret of encryptedStorage must be random, and ${MIN_SECRET_LENGTH} or more characters or bytes long.`,
    );
  }
  const key = Buffer.from(hkdfSync('sha256', secret, '', 'tabwarden storage', 32));

  // The name is authenticated, so one value cannot be put in another's place. JSON keeps a lone surrogate.
  function seal(name: string, value: string | undefined): string | undefined {
    if (value === undefined) return undefined;
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(name));
    const parts = [nonce, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()];
    return PREFIX + Buffer.concat(parts).toString('base64');
  }

  function open(name: string, stored: string | undefined): string | undefined {
    if (stored === undefined) return undefined;
    try {
      const bytes = Buffer.from(stored.startsWith(PREFIX) ? stored.slice(PREFIX.length) : '', 'base64');
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
      );
    } catch (cause) {
      const advice = 'Use the secret that wrote it, or an empty store.';
      throw new StorageError(`"${name}" is damaged, or was not encrypted with this secret. ${advice}`, { cause });
    }
  }

  return {
    folder: storage.folder,
    get: async (name) => open(name, await storage.get(name)),
    update: (name, change) => storage.update(name, (stored) => seal(name, change(open(name, stored)))),
  };
}
