import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';
import { previewOf } from './session-support.js';
import { managerOn, scriptedProject } from './support.js';

/** Shows the path and the cache header of each request, and is not allowed to be cached, as Next.js's pages are. */
const ECHO = `listen((port) => console.log('Local: http://localhost:' + port), '127.0.0.1', (request, response) => {
  response.writeHead(Number(/^\\/(404|500)$/.exec(request.url)?.[1] ?? 200), { 'content-type': 'text/html', 'cache-control': 'no-store' });
  response.end('<h1>At ' + request.url + '</h1><p>cache ' + request.headers['cache-control']);
});`;

function nextProject(program: string) {
  const { 'index.html': _page, 'vite.config.js': _config, ...files } = scriptedProject(program);
  return { ...files, 'next.config.ts': '', 'app/(shop)/orders/[id]/page.tsx': '', 'lib/db.ts': '' };
}

test('a project with no HTML file opens by its folder, and its one tab moves from route to route', async () => {
  const { session, opened, pageId } = await previewOf({ ...nextProject(ECHO), 'credentials.json': 'SECRET' }, '.', {
    policy: new PolicyEngine({ mode: 'learn' }),
  });
  expect(opened.data.preview).toMatchObject({ path: '.', kind: 'dev-server', framework: 'Next.js' });
  // A request that says no-cache makes Next.js turn "use cache" off.
  expect(opened.data.snapshot).toBe('# At /\ncache undefined');
  const go = (route: string, path = '.') => session.call('open_local_preview', { path, route });

  expect(await go('/orders/7?tab=items')).toMatchObject({
    pageId,
    text: expect.stringMatching(/^Opened.*# At \/orders\/7\?tab=items\ncache undefined/s),
  });
  expect((await go('orders/7?tab=items', 'lib')).text).toMatch(/^Already open/);
  expect((await go('/500')).text).toMatch(/^The server answered HTTP 500/);
  expect((await go('/404')).text).toMatch(/^The server answered HTTP 404.*Check the route/);
  for (const route of ['https://example.invalid/', '//example.invalid', '/\\example.invalid', 'javascript:1']) {
    expect((await go(route)).status, route).toBe('invalid_call');
  }
  for (const route of ['/credentials.json', '/%63redentials.json?raw', `/@fs${await folder()}`]) {
    expect((await go(route)).status, route).toBe('denied_by_policy');
  }

  await go('/orders/8');
  const { url } = await session.preview.restart('.');
  await expect.poll(() => session.page(pageId).url()).toBe(`${url}orders/8`);
  expect(session.pages()).toHaveLength(1);
});

test('a refusal gives the call that would work', async () => {
  const inApps = Object.entries(nextProject('')).map(([path, content]) => [`apps/web/${path}`, content]);
  const root = await folder({
    ...Object.fromEntries(inApps),
    'site/index.html': '',
    'site/js/a.js': '',
    'notes/a.txt': '',
  });
  const session = await launch({ workspace: { root } });
  const refusal = async (path: string) => {
    const { status, text } = await session.call('open_local_preview', { path });
    expect(status).toBe('invalid_call');
    return text;
  };
  expect(await refusal('apps/web/app/(shop)/orders/[id]/page.tsx')).toContain(
    '{"path":"apps/web","route":"/orders/[id]"}',
  );
  expect(await refusal('apps/web/lib/db.ts')).toContain('{"path":"apps/web"}. Add "route"');
  expect(await refusal('site/js/a.js')).toContain('{"path":"site/index.html"}');
  expect(await refusal('.')).toMatch(/{"path":"site"}\nopen_local_preview {"path":"apps\/web"}/);
  expect(await refusal('notes')).toContain('no index.html');
});

test('a folder whose server does not start falls back on its index.html, or fails with the log', async () => {
  const { manager, root } = await managerOn(nextProject(`console.log('Bad config'); process.exitCode = 1;`));
  await expect(manager.open('.')).rejects.toMatchObject({
    code: 'server_exited',
    content: expect.stringContaining('Bad config'),
  });
  writeFileSync(join(root, 'index.html'), '');
  expect(await manager.open('.')).toMatchObject({
    kind: 'file',
    path: '.',
    url: expect.stringMatching(/index\.html$/),
  });
});

test('a project of no known framework runs its script, and its page reloads when a template is saved', async () => {
  const { 'vite.config.js': _config, ...files } = scriptedProject(
    `listen((port) => console.log('Listening on port ' + port), '127.0.0.1', (request, response) =>
      response.setHeader('content-type', 'text/html').end(fs.readFileSync('views/home.ejs')));`,
  );
  const { opened, save, read } = await previewOf({ ...files, 'views/home.ejs': 'First' }, '.');
  expect(opened.data).toMatchObject({ snapshot: 'First', preview: { kind: 'dev-server', command: 'npm run dev' } });
  save('views/home.ejs', 'Second');
  expect((await read()).data.snapshot).toBe('Second');
});
