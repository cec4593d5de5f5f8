import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { serve } from '../support/server.js';
import { open } from '../support/session.js';
import { reply } from './support.js';

type Opened = Awaited<ReturnType<typeof open>>;

async function detailsOf({ session, pageId }: Opened, query: string) {
  const id = (await session.readNetwork({ pageId, query })).data.requests.at(-1)?.id;
  return id ? (await session.readNetwork({ pageId, id })).text : '';
}

test("an error's causes are shown, whether it is thrown, logged, nested or one of many", async () => {
  const { call } =
    await open(`<button id=a>Throw</button><button id=b>Log</button><button id=c>Any</button><button id=d>Nest</button>
    <script>
    const wrapped = (word) => new Error('Could not ' + word, { cause: new RangeError(word + ' is out of range', { cause: { code: 7 } }) });
    a.onclick = () => { throw wrapped('load'); };
    b.onclick = () => console.error('Failed:', wrapped('save'));
    c.onclick = () => Promise.any([Promise.reject(new Error('first mirror is down')), Promise.reject('no second')]);
    d.onclick = () => { const error = wrapped('nest'); error.cause.cause = error; console.error({ error }); };
    </script>`);
  const click = async (selector: string) => (await call('click_element', { selector })).text;
  expect(await click('#a')).toMatch(
    /Could not load.*Caused by: RangeError: load is out of range.*Caused by: {"code":7}/s,
  );
  expect(await click('#b')).toContain('Caused by: RangeError: save is out of range');
  expect(await click('#c')).toMatch(/Error 1 of 2: Error: first mirror is down.*Error 2 of 2: no second/s);
  expect(await click('#d')).toContain('{cause: RangeError: nest is out of range {cause: [circular]}}');
  expect((await call('read_console', { query: 'mirror' })).text).toContain('AggregateError');
});

test('the messages of a socket and of an event stream are shown on request, and searched', async () => {
  const opened = await open({
    '/': 'Page',
    '/events': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: price\ndata: lamp is 12\n\n'),
  });
  const sockets = new WebSocketServer({ server: opened.server.server });
  onTestFinished(() => sockets.close());
  sockets.on('connection', (socket) =>
    socket.on('message', () => {
      socket.send(Buffer.from([0, 1, 2]));
      socket.send('{"joined":"kitchen","access_token":"dummy7Hq2Lm9Xw4"}');
    }),
  );
  await opened.page.evaluate(`window.events = new EventSource('/events');
    window.socket = new WebSocket('ws://' + location.host + '/chat'); socket.onopen = () => socket.send('join')`);
  await expect
    .poll(() => detailsOf(opened, 'kitchen'))
    .toMatch(
      /101 3 messages.*received: {"joined":"kitchen","access_token":"\[redacted.*received \(binary\): 3 bytes\n {2}sent: join/s,
    );
  await expect.poll(() => detailsOf(opened, 'lamp')).toMatch(/1 message open.*received \(price\): lamp is 12/s);
  expect((await opened.call('read_network')).text).not.toMatch(/kitchen|lamp/);
  expect(await detailsOf(opened, 'dummy7')).toBe('');
});

test.each(['local', 'off'] as const)(
  'calls to one URL are told apart by their bodies, with inspect: %s',
  async (inspect) => {
    const site = { '/': 'Page', '/api': reply(200, 'application/json', '{"customer":"Annabel"}') };
    const { page, call } = await open(site, { policy: { inspect } });
    await page.evaluate(async () => {
      const bodies = [
        { query: 'query Cart { cart { id } }' },
        { query: 'mutation { addItem(name: "kettle") { id } }' },
        { jsonrpc: '2.0', method: 'orders.list' },
      ];
      for (const body of bodies) await (await fetch('/api', { method: 'POST', body: JSON.stringify(body) })).text();
    });
    const names = async (query: string) =>
      (await call('read_network', { query })).text.match(/(?<=POST \/api )\S+/g) ?? [];
    const isShown = inspect === 'local';
    await expect
      .poll(() => names('/api'))
      .toEqual(isShown ? ['(Cart)', '(addItem)', '(orders.list)'] : ['200', '200', '200']);
    expect(await names('kettle')).toEqual(isShown ? ['(addItem)'] : []);
    await expect.poll(() => names('annabel')).toHaveLength(isShown ? 3 : 0);
  },
);

test('cookies are named with what became of them, on each hop, and never with their values', async () => {
  const cookies = ['sid=dummy-1; HttpOnly', 'admin=dummy-2; Path=/admin', 'wide=dummy-3; SameSite=None', 'dummy-4'];
  const opened = await open({
    '/': 'Page',
    '/login': (_request, response) => response.writeHead(303, { 'set-cookie': cookies, location: '/me' }).end(),
    '/me': 'Ann',
  });
  await opened.page.evaluate(`fetch('/login', { method: 'POST' }).then((r) => r.text())`);
  await expect.poll(() => detailsOf(opened, 'GET /me')).toContain('Request cookies');
  const [login, me] = [await detailsOf(opened, 'POST'), await detailsOf(opened, 'GET /me')];
  expect(login).toContain(`origin: ${opened.server.url}`);
  expect(login).toMatch(/Response cookies:\n {2}sid: set; HttpOnly.*wide: refused \(SameSiteNoneInsecure\)/s);
  expect(me).toContain('sid: sent');
  expect(me).toContain('admin: not sent (NotOnPath)');
  expect(login + me).not.toContain('dummy');
});

test('a small Blob is shown as a body', async () => {
  const opened = await open({ '*': 'Page' });
  await opened.page.evaluate(
    `fetch('/save', { method: 'POST', body: new Blob(['{"user":"ann"}']) }).then((r) => r.text())`,
  );
  await expect.poll(() => detailsOf(opened, 'POST')).toContain('Request body:\n  {"user":"ann"}');
});

test('a 500 that CORS hides from the page is reported as a 500', async () => {
  const api = await serve({ '/orders': reply(500, 'text/plain', 'broke') });
  const { call } = await open(`<button onclick="fetch('${api.url}/orders').catch(() => {})">Load</button>`);
  expect((await call('click_element', { selector: 'button' })).text).toMatch(/request failed: .*blocked by CORS/);
  await expect.poll(async () => (await call('read_network', { query: 'orders' })).text).toMatch(/ 500 blocked by CORS/);
});

test('an unread answer is not pending, and a stream that a navigation ended has not failed', async () => {
  const next = await serve({ '/': 'Next' });
  const stream = (type: string) => (_request, response) =>
    response.writeHead(200, { 'content-type': type }).write('data: 1\n\n');
  const { call } = await open(
    {
      '/': `<button onclick="fetch('/unread'); new EventSource('/events'); fetch('/stream').then((r) => r.text()).catch(() => {})">Go</button>
      <a href="${next.url.replace('127.0.0.1', 'localhost')}">Leave</a>`,
      '/unread': reply(200, 'application/json', '{}', { 'cache-control': 'no-store' }),
      '/events': stream('text/event-stream'),
      '/stream': stream('text/plain'),
    },
    { limits: { settleMs: 1500 } },
  );
  await call('click_element', { selector: 'button' });
  const list = async () => (await call('read_network')).text;
  await expect.poll(list).toMatch(/GET \/unread 200/);
  await expect.poll(list).not.toContain('pending');
  const after = [await call('click_element', { selector: 'a' }), await call('read_page')];
  expect(after.map(({ text }) => text).join()).not.toContain('failed');
  expect(await list()).not.toMatch(/ERR_|canceled|pending/);
});

test.each([
  ['phone', '?1 "iOS" true'],
  ['Pixel 7', '?1 "Android" true'],
  ['iPad Mini', '?0 "iOS" false'],
])('the client hints of %s are its own', async (device, hints) => {
  const { call, page } = await open({
    '/': ({ headers }, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(
          `${headers['sec-ch-ua-mobile']} ${headers['sec-ch-ua-platform']} <script>document.write(navigator.userAgentData.mobile)</script>`,
        ),
  });
  const own = await page.innerText('body');
  await call('navigate_page', { device });
  await call('navigate_page', { type: 'reload' });
  expect(await page.innerText('body')).toBe(hints);
  await call('navigate_page', { device: 'desktop' });
  await call('navigate_page', { type: 'reload' });
  expect(await page.innerText('body')).toBe(own);
});

test("an action's result names its writes, and no background traffic", async () => {
  const other = await serve({ '*': reply(204, 'text/plain', '', { 'access-control-allow-origin': '*' }) });
  const { call, server } = await open({
    '/': `<script>
      const post = (url, body) => fetch(url, { method: 'POST', body });
      setInterval(() => post('/api/tasks', 'since=' + Date.now()), 100);
      async function save() {
        navigator.sendBeacon('/log'); post('/analytics/event'); post('/__nextjs_original-stack-frames');
        post('/graphql', '{"query":"{ tasks { id } }"}'); fetch('/api/tasks');
        await Promise.all([post('/api/tasks?draft=1', 'title=Milk'), post('/api/tasks?draft=1', 'title=Milk')]);
        await (await fetch('${other.url}/api/7', { method: 'POST' })).text();
        await new Promise((resolve) => setTimeout(resolve, 300));
      }</script><button onclick="save()">Save</button><button onclick="this.after('Hi')">Greet</button>
      <form method=post action=/order><button>Order</button></form>`,
    '/order': reply(303, 'text/plain', '', { location: '/done' }),
    '*': reply(201, 'text/plain', ''),
  });
  await expect.poll(() => server.requests.filter((url) => url === '/api/tasks').length).toBeGreaterThan(1);
  const sentBy = async (name: string) =>
    /^! sent .*/m.exec((await call('click_element', { selector: `text=${name}` })).text)?.[0];
  const saved = `! sent POST /api/tasks 201 (×2), POST 127.0.0.1:${other.port}/api/7 204`;
  expect([await sentBy('Save'), await sentBy('Greet'), await sentBy('Save')]).toEqual([saved, undefined, saved]);
  expect(await sentBy('Order')).toBe('! sent POST /order 303');
});

test.for([
  ['POST', '/?token=abc'],
  ['DELETE', '/api/track'],
  ['PUT', '/settings/analytics'],
  ['POST', '/api/track/7/like'],
  ['POST', '/collect/550e8400-e29b'],
])('%s %s is a write, though its path is like a dev server or analytics', async ([method, path]) => {
  const { call } = await open({
    '/': `<button onclick="fetch('${path}', { method: '${method}' }).then((response) => response.text())">Go</button>`,
    '*': '',
  });
  const { text } = await call('click_element', { selector: 'button' });
  expect(text).toContain(`! sent ${method} ${path.split('?')[0]} 200`);
});

test("the frames of a source map's ignoreList are folded, and the app's own leads", async () => {
  const map = {
    version: 3,
    sources: ['vendor/assert.js', 'src/cart.js'],
    sourcesContent: ['function check() {}', 'function pay() {}'],
    mappings: 'AAAA;ACAA',
    ignoreList: [0],
  };
  const script = `function check() { throw new Error('No total'); }\nfunction pay() { check(); }\n//# sourceMappingURL=/app.map`;
  const { call } = await open({
    '/': '<script src="/app.js"></script><button onclick="pay()">Pay</button>',
    '/app.js': reply(200, 'text/javascript', script),
    '/app.map': reply(200, 'application/json', JSON.stringify(map)),
  });
  await call('click_element', { selector: 'button' });
  expect((await call('read_console')).text).toMatch(/… 1 frame in vendor\/assert\.js\s+at pay \(src\/cart\.js:1/);
});
