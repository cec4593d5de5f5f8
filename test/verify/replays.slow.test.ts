import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch, refOf } from '../support/session.js';
import { SHOP, shop } from './shop.js';

vi.setConfig({ testTimeout: 300_000 });

/** One page whose button runs `app.code`. Every write that reaches the server is listed. */
async function recorded(code: string, routes: Parameters<typeof serve>[0] = {}, before = '') {
  const app = { code };
  const writes: string[] = [];
  const { url, server } = await serve({
    '/': (_request, response) =>
      response.setHeader('content-type', 'text/html').end(
        `<!doctype html><button id=go>Go</button><p id=out></p>
        <script type=module>${before}; go.onclick = async () => { ${app.code} }; out.textContent = 'Ready'</script>`,
      ),
    '*': async (request, response) => {
      if (request.method !== 'GET') writes.push(`${request.url?.split('?')[0]} ${(await request.toArray()).join('')}`);
      response.setHeader('content-type', 'text/plain').end('done');
    },
    ...routes,
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => socket.send(writes.push(`socket ${data}`))),
  );
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
  });
  const session = await launch({ workspace: { root: await folder({}) }, verify: { afterSave: false } });
  const { pageId } = await session.openBrowserPage({ url });
  await session.readPage({ pageId, waitFor: 'Ready' });
  await session.clickElement({ pageId, selector: 'button "Go"' });
  await session.saveFlow({ pageId, name: 'go' });
  return { app, writes, session, pageId, verify: async () => (await session.verify({ flows: ['go'] })).text };
}

const script = (code: string) => (_request, response) =>
  response.setHeader('content-type', 'text/javascript').end(code);
const POST = "fetch('/order', { method: 'POST', body: 'lamp' })";

test.for([
  [
    'behind a 307',
    "await fetch('/old', { method: 'POST', body: 'lamp' })",
    { '/old': (_request, response) => response.writeHead(307, { location: '/order' }).end() },
    '',
  ],
  [
    'from a worker',
    "await new Promise((done) => (new Worker('/worker.js').onmessage = done))",
    { '/worker.js': script(`${POST}.then(() => postMessage(1))`) },
    '',
  ],
  [
    'through a service worker',
    `await ${POST}`,
    {
      '/worker.js': script(
        'onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))',
      ),
    },
    "await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready",
  ],
] as const)('a write %s does not reach the server again', async ([, code, routes, before]) => {
  const { writes, verify } = await recorded(`${code}; out.textContent = 'Ordered'`, routes, before);
  expect(await verify()).toContain('<unchanged>');
  expect(writes).toEqual(['/order lamp']);
});

test.for(['/live', '/?token=abc'])('a message to a socket at %s does not reach the server again', async (path) => {
  const connect = `const socket = new WebSocket('${path}'); await new Promise((open) => (socket.onopen = open))`;
  const { writes, verify } = await recorded("socket.send('order'); out.textContent = 'Ordered'", {}, connect);
  expect(await verify()).toContain('<unchanged>');
  expect(writes).toEqual(['socket order']);
});

test("Socket.IO's polls connect in a replay, and its events are compared and held back", async () => {
  const send = (packet: string) =>
    `await fetch('/socket.io/?EIO=4&transport=polling&t=' + crypto.randomUUID(), { method: 'POST', body: '${packet}' })`;
  const { app, writes, verify } = await recorded(`${send('3')}; ${send('42["order",1]')}`, {}, send('40'));
  expect(await verify()).toContain('<unchanged>');
  app.code = app.code.replace(',1]', ',2]');
  expect(await verify()).toContain('+ sent to /socket.io/: [1] = 2');
  expect(writes.filter((write) => write.includes('order'))).toHaveLength(1);
  expect(writes.filter((write) => write.endsWith(' 3')).length).toBeGreaterThan(2);
});

test("a write's answer is played back with the headers that the page acts on", async () => {
  const { session, pageId, verify } = await recorded(`location = (await ${POST}).headers.get('hx-redirect')`, {
    '/order': (_request, response) => response.writeHead(200, { 'hx-redirect': '/thanks' }).end(),
    '/thanks': '<h1>Thanks</h1>',
  });
  expect(session.page(pageId).url()).toMatch(/\/thanks$/);
  expect(await verify()).toContain('<unchanged>');
});

test('a stored value is compared by its fields, and not by what they hold', async () => {
  const { app, verify } = await recorded("localStorage.cart = JSON.stringify({ count: 1, note: 'a' })");
  app.code = "localStorage.cart = JSON.stringify({ count: 1, note: 'b', more: true })";
  expect(await verify()).toContain('<unchanged>');
  app.code = 'localStorage.cart = { count: 1 }';
  expect(await verify()).toContain('- localStorage cart holds count: number');
});

test('a flow under a mock is replayed under it', async () => {
  const { app, session, pageId } = await recorded(
    "out.textContent = (await fetch('/stock')).ok ? 'In stock' : 'Try later'",
  );
  await session.setConditions({ pageId, mocks: [{ url: '**/stock', status: 503 }] });
  expect((await session.clickElement({ pageId, selector: 'button "Go"' })).text).toContain('Try later');
  await session.saveFlow({ pageId, name: 'outage' });
  app.code = app.code.replace('Try later', 'In stock');
  const { data } = await session.verify({ flows: ['go', 'outage'] });
  expect(data.flows.map(({ status }) => status)).toEqual(['unchanged', 'changed']);
});

test('a flow file of format 1 replays, and finds a change', async () => {
  const orders = [
    { id: 1, item: 'Desk' },
    { id: 2, item: 'Lamp', count: 1 },
  ];
  const root = await folder({
    ...SHOP,
    'orders.db': JSON.stringify(orders),
    'app.js': SHOP['app.js'].replace('count: 1', 'count: 2'),
  });
  await cp(join(import.meta.dirname, 'format-1'), join(root, 'tabwarden/flows'), { recursive: true });
  const session = await launch({ workspace: { root } });
  expect((await session.verify({ flows: ['add'] })).data.findings).toEqual([
    {
      kind: 'requests',
      places: ['add, step 3 (click button "Add")'],
      lines: ['- POST /api/orders sends count = 1', '+ POST /api/orders sends count = 2'],
    },
  ]);
});

test('a read after a held write still finds what broke on the server, signed in as the page is', async () => {
  let answer: unknown = [{ item: 'Lamp' }];
  const { verify } = await recorded(
    `await ${POST}; out.textContent = await (await fetch('/orders')).text()`,
    {
      '/orders': (request, response) =>
        answer !== 'never' &&
        response
          .writeHead(request.headers.cookie === 'user=ann' ? (answer ? 200 : 500) : 401, {
            'content-type': 'application/json',
          })
          .end(JSON.stringify(answer)),
    },
    "document.cookie = 'user=ann'",
  );
  answer = [];
  expect(await verify()).toContain('<unchanged>');
  answer = [{ name: 'Lamp' }];
  expect(await verify()).toContain('+ GET /orders has lost [].item: string');
  answer = undefined;
  expect(await verify()).toContain('+ GET /orders gets 500 from the server');
  answer = 'never';
  expect(await verify()).toContain('+ GET /orders gets no answer from the server');
});

test('a server that does not restart itself is restarted with no tab on it, and the data that it forgets is no alarm', async () => {
  const server = SHOP['server.cjs']
    .replace(/const orders = .*/, "let kept = [{ id: 1, item: 'Desk' }]; const orders = () => kept;")
    .replace("writeFileSync('orders.db', JSON.stringify([...orders(),", 'kept = (([...orders(),');
  const files = {
    'package.json': JSON.stringify({ scripts: { dev: 'node bin/www' } }),
    'bin/www': "require('../server.cjs')",
  };
  const { session, pageId, addOrder, edit } = await shop({}, { ...files, 'server.cjs': server });
  await addOrder('Lamp');
  await session.saveFlow({ pageId, name: 'add' });
  await session.closePage({ pageId });

  await edit('server.cjs', 'let kept', '// In memory.\nlet kept');
  expect((await session.verify({ flows: ['add'] })).text).toMatch(/a restart.*<unchanged>/s);
  await edit('server.cjs', 'Desk', 'Dusk');
  expect((await session.verify({ flows: ['add'] })).text).toContain('+ Dusk');

  const failing = 'try { kept.first.id } catch (error) { console.error(error); return send(500, "text/plain", "") }';
  await edit(
    'server.cjs',
    "if (path.startsWith('/api/'))",
    `if (path === '/api/orders') ${failing}\nif (path.startsWith('/api/'))`,
  );
  expect((await session.verify({ flows: ['add'] })).data.findings[0].lines).toEqual([
    expect.stringMatching(/HTTP 500; the server logged TypeError: .*server\.cjs:\d+/),
  ]);
});

test('a doubled read and a runaway loop are changes, and a poll that comes once more is none', async () => {
  const read = "fetch('/stock').then((response) => response.text())";
  const { app, verify } = await recorded(`out.textContent = await ${read}`);
  app.code = `await ${read}; await new Promise((done) => setTimeout(done, 300)); out.textContent = await ${read}`;
  expect(await verify()).toContain('<unchanged>');
  app.code = `[out.textContent] = await Promise.all([${read}, ${read}])`;
  expect(await verify()).toContain('+ GET /stock was sent 2 times');
  app.code = `for (let round = 0; round < 15; round++) out.textContent = round + await ${read}`;
  expect(await verify()).toMatch(/\+ GET \/stock was sent \d+ times/);
});

test('a flow on a server-rendered list is saved though its own write has changed the row', async () => {
  const rows = ['Tea', 'Jam'];
  const { url } = await serve({
    '/': (request, response) => {
      const at = new URL(request.url ?? '', url).searchParams.get('done');
      if (at) rows[Number(at)] = 'Bought';
      const list = rows.map(
        (row, each) => `<form method=post action="/?done=${each}">${row} <button>Tick</button></form>`,
      );
      response
        .writeHead(at ? 303 : 200, { 'content-type': 'text/html', ...(at && { location: '/' }) })
        .end(list.join(''));
    },
  });
  const session = await launch({ workspace: { root: await folder({}) } });
  const { pageId, text } = await session.openBrowserPage({ url });
  await session.clickElement({ pageId, ref: refOf(text, 'button "Tick"', 1) });
  await session.saveFlow({ pageId, name: 'tick' });
  expect((await session.verify({})).text).toContain('<unchanged>');
  expect(rows).toEqual(['Tea', 'Bought']);
});

test('a link that acts and redirects is loaded once, and only where it leads is a route', async () => {
  const { url, requests } = await serve({
    '/': '<a href="/dark">Dark</a> <a href="/help">Help</a>',
    '/dark': (_request, response) => response.writeHead(302, { location: '/' }).end(),
    '/help': (_request, response) => response.writeHead(301, { location: '/help/' }).end(),
    '/help/': '<h1>Help</h1>',
  });
  const session = await launch({ workspace: { root: await folder({}) } });
  await session.openBrowserPage({ url });
  await session.verify({});
  expect((await session.verify({})).data.routes).toEqual(
    ['/', '/help/'].map((name) => ({ name, status: 'unchanged' })),
  );
  expect(requests.filter((path) => path === '/dark')).toHaveLength(1);
});
