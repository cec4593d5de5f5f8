import { serve } from '../support/server.js';

/** Scripts for the site's pages. `state()` is what a page finds at its first script. */
const APP = `<title>Site</title><script>
const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
async function inStore(work) {
  const request = indexedDB.open('auth');
  request.onupgradeneeded = () => request.result.createObjectStore('users');
  const database = await result(request);
  const transaction = database.transaction('users', 'readwrite');
  const value = await result(work(transaction.objectStore('users')));
  await new Promise((resolve) => { transaction.oncomplete = resolve; });
  database.close();
  return value;
}
async function logIn(name) {
  await fetch('/login?' + name);
  localStorage.user = name;
  await inStore((store) => store.put({ name }, 'me'));
  const file = await (await navigator.storage.getDirectory()).getFileHandle('user', { create: true });
  const stream = await file.createWritable();
  await stream.write(name);
  await stream.close();
}
async function logOut() {
  await fetch('/logout');
  localStorage.removeItem('user');
  await inStore((store) => store.delete('me'));
  await (await navigator.storage.getDirectory()).removeEntry('user');
}
async function state() {
  const local = localStorage.getItem('user');
  const hasDatabase = (await indexedDB.databases()).some(({ name }) => name === 'auth');
  const file = await (await navigator.storage.getDirectory()).getFileHandle('user').catch(() => null);
  return {
    cookie: (await (await fetch('/whoami')).text()) || null,
    local,
    database: (hasDatabase && (await inStore((store) => store.get('me')))?.name) || null,
    file: file && (await (await file.getFile()).text()),
  };
}
const found = state();
</script>`;

export const as = (name: string | null) => ({ cookie: name, local: name, database: name, file: name });
export const NOBODY = as(null);

/** A site that holds a login in an HttpOnly session cookie, localStorage, IndexedDB and a private file at once. */
export async function loginSite(hostname = '127.0.0.1') {
  const server = await serve({
    '/login': (request, response) =>
      response.setHeader('set-cookie', `sid=${request.url?.split('?')[1]}; HttpOnly; Path=/`).end(),
    '/renew': (request, response) =>
      response.setHeader('set-cookie', `${request.headers.cookie}-renewed; HttpOnly; Path=/`).end(),
    '/logout': (_request, response) => response.setHeader('set-cookie', 'sid=; Max-Age=0; Path=/').end(),
    '/whoami': (request, response) => response.end(/sid=([^;]+)/.exec(request.headers.cookie ?? '')?.[1] ?? ''),
    '/blank': '',
    '*': APP,
  });
  return { ...server, url: `http://${hostname}:${server.port}` };
}

/** A server that the policy denies, and a site that tries to reach it directly and by redirect. */
export async function deniedServer() {
  const denied = await serve({ '*': 'Denied' });
  const seen = { connections: 0 };
  denied.server.on('connection', () => seen.connections++);
  const site = await serve({
    '/redirect': (_request, response) => response.writeHead(302, { location: denied.url }).end(),
    '*': '<title>Diary</title><p>Dear diary</p><button onclick="this.textContent = \'Done\'">Write</button>',
  });
  const network = { filter: true, deniedDomains: [`127.0.0.1:${denied.port}`] };
  const fetches = `Promise.all(['${denied.url}', '/redirect'].map((url) => fetch(url, { mode: 'no-cors' }).then(() => 'reached', () => 'blocked')))`;
  const socket = `new Promise((resolve) => { new WebSocket('ws://127.0.0.1:${denied.port}').onerror = () => resolve(); })`;
  return { site, denied, seen, network, fetches, socket };
}
