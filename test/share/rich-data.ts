// Scripts for a page of the login site, which store one of everything and read it back.

/** Beside the rich record come `fillers` plain ones, and one that cannot be kept. */
export const storeRichData = (fillers: number) => `(async () => {
  const request = indexedDB.open('rich', 7);
  request.onupgradeneeded = () => request.result
    .createObjectStore('things', { keyPath: 'id', autoIncrement: true })
    .createIndex('byTag', 'tags', { multiEntry: true });
  const hmac = (extractable) => crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, extractable, ['sign']);
  const thing = {
    tags: ['a', 'b'], when: new Date(5), big: 2n ** 70n, odd: [NaN, -0, undefined, '\\ud800'], pattern: /a/gi,
    bytes: new Uint16Array([1, 2, 3]).subarray(1), map: new Map([[1, new Set(['x'])]]),
    file: new File(['hi'], 'a.txt', { type: 'text/plain' }), key: await hmac(true),
    error: new TypeError('no'), buffer: new Uint8Array([7]).buffer, blob: new Blob(['ho']),
  };
  thing.self = thing;
  const locked = { key: await hmac(false) };
  const store = (await result(request)).transaction('things', 'readwrite').objectStore('things');
  store.put(thing);
  store.put(locked);
  for (let count = 0; count < ${fillers}; count++) store.put({ count });
  await new Promise((resolve) => { store.transaction.oncomplete = resolve; });
  for (const key of ['length', '__proto__', '']) localStorage.setItem(key, 'ключ' + key);
  await (await (await navigator.storage.getDirectory()).getDirectoryHandle('a', { create: true }))
    .getDirectoryHandle('empty', { create: true });
})()`;

export const READ_RICH_DATA = `(async () => {
  const database = await result(indexedDB.open('rich'));
  const store = () => database.transaction('things', 'readwrite').objectStore('things');
  const { self, map, file, key, bytes, error, buffer, blob, ...thing } = await result(store().index('byTag').get('b'));
  const folder = await (await (await navigator.storage.getDirectory()).getDirectoryHandle('a')).getDirectoryHandle('empty');
  return {
    thing, cycle: self.self === self, map: [...map.get(1)], bytes: [bytes.constructor.name, ...bytes],
    file: [file.name, file.type, await file.text()], key: key.algorithm.hash.name, version: database.version,
    count: await result(store().count()), nextId: await result(store().put({})), folder: folder.kind,
    others: [error.name, error.message, ...new Uint8Array(buffer), await blob.text()],
    local: ['length', '__proto__', ''].map((key) => localStorage.getItem(key)),
  };
})()`;

export const richData = (fillers: number) => ({
  thing: {
    id: 1,
    tags: ['a', 'b'],
    when: new Date(5),
    big: 2n ** 70n,
    odd: [Number.NaN, -0, undefined, '\ud800'],
    pattern: /a/gi,
  },
  cycle: true,
  map: ['x'],
  bytes: ['Uint16Array', 2, 3],
  file: ['a.txt', 'text/plain', 'hi'],
  key: 'SHA-256',
  others: ['TypeError', 'no', 7, 'ho'],
  version: 7,
  count: fillers + 1,
  nextId: fillers + 3,
  folder: 'directory',
  local: ['ключlength', 'ключ__proto__', 'ключ'],
});
