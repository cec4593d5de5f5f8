import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LoadGraph } from '../../src/preview/static/load-graph.js';
import { refOf } from '../support/session.js';
import { previewOf } from './session-support.js';
import { managerOn, scriptedProject } from './support.js';

const write = (word: string) => `document.write('${word} ')`;

test('a page that pushed a route is still there after a save, with its relative URLs; a dead link is a 404', async () => {
  const app = (word: string) => `document.querySelector('h1').textContent = '${word} at ' + location.pathname;`;
  const { session, pageId, opened, page, save, read } = await previewOf(
    {
      'site/index.html': `<h1></h1><a href="/gone">Dead</a><script type="module" src="js/main.js"></script>
        <button onclick="history.pushState(null, '', '/orders/6'); history.pushState(null, '', '/orders/7')">Order</button>`,
      'site/js/main.js': `import './app.js';`,
      'site/js/app.js': app('First'),
    },
    'site',
  );
  await session.clickElement({ pageId, ref: refOf(opened.text, 'button "Order"') });
  for (const word of ['Second', 'Third']) {
    save('site/js/app.js', app(word));
    expect((await read()).data.snapshot).toContain(`# ${word} at /orders/7`);
  }
  await session.clickElement({ pageId, ref: refOf((await read()).text, 'link "Dead"') });
  expect((await page.reload())?.status()).toBe(404);

  const moved = await session.openLocalPreview({ path: 'site/index.html', route: '/cart/' });
  expect(moved).toMatchObject({ pageId, text: expect.stringContaining('# Third at /cart/') });
  expect((await session.openLocalPreview({ path: 'site', route: '/typo.html' })).text).toMatch(
    /^The server answered HTTP 404/,
  );
});

test("a path that is in both the site and the root means the site's, unless it climbs out, and that is said", async () => {
  const { opened } = await previewOf(
    {
      'site/index.html': '<body><script src="/app.js"></script><script src="../shared.js"></script>',
      ...Object.fromEntries(
        ['app.js', 'site/app.js', 'shared.js', 'site/shared.js'].map((path) => [path, write(path)]),
      ),
    },
    'site/index.html',
  );
  expect(opened.data.snapshot).toBe('site/app.js shared.js');
  expect(opened.data.events.map(({ text }) => text).sort()).toEqual([
    '/app.js was served from site/app.js, not from app.js',
    '/shared.js was served from shared.js, not from site/shared.js',
  ]);
});

test('a compressed file is sent as its bytes', async () => {
  const bytes = gzipSync('{}');
  const { manager } = await managerOn({ 'index.html': '', 'data.json.gz': bytes, 'data.json.br': bytes });
  const { url } = await manager.open('.');
  for (const name of ['data.json.gz', 'data.json.br']) {
    const response = await fetch(new URL(name, url));
    expect([response.headers.get('content-encoding'), Buffer.from(await response.arrayBuffer())]).toEqual([
      null,
      bytes,
    ]);
  }
});

test('restart reloads a static page, and no other', async () => {
  const { session, page, read } = await previewOf({ 'index.html': '<input>', 'other.html': '<input>' });
  const other = session.page((await session.openLocalPreview({ path: 'other.html' })).pageId);
  await Promise.all([page, other].map((each) => each.fill('input', 'typed')));
  await session.preview.restart('index.html');
  expect((await read()).data.events).toMatchObject([{ text: 'restarted: reloaded' }]);
  expect([await page.inputValue('input'), await other.inputValue('input')]).toEqual(['', 'typed']);
});

const OFFLINE_APP = {
  'index.html': `<body><script src="/app.js"></script><script>navigator.serviceWorker.register('/sw.js')</script>`,
  'app.js': write('First'),
  'sw.js': `
    oninstall = (event) => event.waitUntil(caches.open('v1').then((cache) => cache.addAll(['/', '/index.html', '/app.js'])));
    onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.respondWith(event.request.url.endsWith('/mock')
      ? new Response('Mocked')
      : caches.match(event.request).then((cached) => cached ?? fetch(event.request)));`,
};
const FILE_SERVER = `listen((port) => console.log('Local: http://localhost:' + port), '127.0.0.1', ({ url }, response) => response
  .setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html')
  .end(fs.readFileSync(url.endsWith('.js') ? '.' + url : 'index.html')));`;

test.each([
  ['a static page', OFFLINE_APP],
  ["a dev server's page", { ...scriptedProject(FILE_SERVER), ...OFFLINE_APP }],
])('%s with a cache-first service worker shows each save, and keeps its worker', async (_kind, files) => {
  const { page, save, read } = await previewOf(files);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  save('app.js', write('Second'));
  expect((await read()).data.snapshot).toBe('Second');
  save('index.html', `${OFFLINE_APP['index.html']}edition`);
  expect((await read()).data.snapshot).toBe('Second edition');
  expect(await page.evaluate(async () => (await fetch('/mock')).text())).toBe('Mocked');
});

test('past its limit, the load graph counts every page as affected', () => {
  const graph = new LoadGraph();
  for (const path of ['/a.html', '/b.html']) graph.record({ path, destination: 'document', referrer: undefined });
  graph.record({ path: '/a.js', destination: 'script', referrer: '/a.html' });
  const affected = () => ['/a.html', '/b.html'].filter((page) => graph.mayHaveLoaded(page, ['/a.js']));
  for (let n = 0; n < 20_000; n++) graph.record({ path: '/poll', destination: 'empty', referrer: '/a.html' });
  expect(affected()).toEqual(['/a.html']);
  for (let n = 0; n < 20_000; n++) graph.record({ path: `/poll/${n}`, destination: 'empty', referrer: '/a.html' });
  expect(affected()).toEqual(['/a.html', '/b.html']);
});
