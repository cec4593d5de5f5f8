import { checkStorageAdapter, encryptedStorage, memoryStorage, StorageError } from 'tabwarden';
import { expect, test } from 'vitest';

const SECRET = 'a dummy secret that is long enough';

test('it is a whole storage adapter', async () => {
  const store = memoryStorage();
  await expect(checkStorageAdapter(() => encryptedStorage(store, SECRET))).resolves.toBeUndefined();
});

test('the store holds no plain text, and another secret or a moved value opens and changes nothing', async () => {
  const store = memoryStorage();
  await encryptedStorage(store, SECRET).update('login', () => 'session=dummy');
  const stored = await store.get('login');
  expect(stored + atob(stored.split(':')[1])).not.toContain('dummy');

  const other = encryptedStorage(store, `${SECRET}!`);
  await expect(other.get('login')).rejects.toThrow(StorageError);
  await expect(other.update('login', () => 'lost')).rejects.toThrow(/not encrypted with this secret/);
  expect(await store.get('login')).toBe(stored);
  await store.update('moved', () => stored);
  await expect(encryptedStorage(store, SECRET).get('moved')).rejects.toThrow(StorageError);
  expect(() => encryptedStorage(store, 'short')).toThrow(/32 or more/);
});
