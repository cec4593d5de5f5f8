import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { reply, script } from './support.js';

const FILES = {
  'web/src/main.ts': `import { each } from 'looper';
import { check } from './keys';

interface User { profile?: { name: string } }

function greet(user: User): string {
  return user.profile!.name;
}
console.log('started');
setTimeout(check);
each([{}], greet);`,
  'web/src/keys.ts': `export function check(): void {\n  throw new Error('no key'); // dummy-private-comment\n}`,
  'web/node_modules/looper/index.js': 'export function each(all, f) { one(all[0], f) }\nfunction one(x, f) { f(x) }',
};

async function bundled() {
  const root = await folder(FILES);
  const options = { entryPoints: ['src/main.ts'], outfile: 'app.js', absWorkingDir: join(root, 'web') };
  const { outputFiles } = await build({
    ...options,
    bundle: true,
    minifyWhitespace: true,
    sourcemap: true,
    write: false,
  });
  const [map = '', code = ''] = outputFiles.map(({ text }) => text);
  return { root, map, code };
}

test('a stack is given in workspace lines, with libraries folded and protected files not quoted', async () => {
  const { root, map, code } = await bundled();
  const { url } = await serve({
    '/': '<script src="/app.js"></script>',
    '/app.js': script(code),
    '/app.js.map': reply(200, 'application/json', map),
  });
  const session = await launch({ workspace: { root }, policy: { files: { protected: ['web/src/keys.ts'] } } });
  const { text, pageId } = await session.openBrowserPage({ url });
  expect(text).toContain(
    [
      "! uncaught TypeError: Cannot read properties of undefined (reading 'name')",
      '!   at greet (web/src/main.ts:7:24) | return user.profile!.name;',
      '!   … 2 frames in looper',
      '!   at web/src/main.ts:11:1 | each([{}], greet);',
    ].join('\n'),
  );
  await session.navigatePage({ pageId, url: `${url}/elsewhere` });
  const logged = await session.readConsole({ pageId });
  expect(logged.text).toContain('log: started (at web/src/main.ts:9)');
  expect(logged.text).toContain('at check (web/src/keys.ts:2:9)\n');
  expect(text + JSON.stringify(logged)).not.toContain('dummy-private');
});

test('a map that is denied, too large, broken or silent leaves the place marked', async () => {
  const { root, map, code } = await bundled();
  const denied = await serve({ '*': reply(200, 'application/json', map) });
  const maps = {
    denied: `http://denied.localhost:${denied.port}/map`,
    redirected: '/moved',
    large: '/large',
    broken: '/broken',
    silent: '/silent',
  };
  const { url } = await serve({
    '/': Object.keys(maps)
      .map((name) => `<script src="/${name}.js"></script>`)
      .join(''),
    ...Object.fromEntries(
      Object.entries(maps).map(([name, at]) => [`/${name}.js`, script(code.replace('app.js.map', at))]),
    ),
    '/moved': reply(302, 'text/plain', '', { location: maps.denied }),
    '/large': reply(200, 'application/json', map + ' '.repeat(11_000_000)),
    '/broken': reply(200, 'application/json', '{"version":3'),
    '/silent': () => {},
  });
  const policy = { network: { filter: true, deniedDomains: ['denied.localhost'] } };
  const { text } = await (await launch({ workspace: { root }, policy })).openBrowserPage({ url });
  for (const name of Object.keys(maps))
    expect(text).toMatch(new RegExp(`at greet \\(${url}/${name}.js:1:\\d+\\) \\[not mapped\\]`));
  expect(denied.requests).toEqual([]);
});

test('a static page needs no map, and a message from before a save is not given a line of the new file', async () => {
  const { opened, session, pageId, save, read } = await previewOf({
    'index.html': `<h1>Shop</h1>\n<script src="js/app.js"></script>\n<script>\n  console.warn('inline');\n  let = = 1\n</script>\n<script>\nthrow 'plain'</script>`,
    'js/app.js': `console.log('old');\n\nmissing();`,
  });
  expect(opened.text).toContain('!   at js/app.js:3:1 | missing();');
  expect(opened.text).toMatch(/SyntaxError.*\n! +at index\.html:5:\d+ \| let = = 1/);
  expect(opened.text).toMatch(/uncaught plain\n! +at index\.html:8:1/);
  save('js/app.js', `// Fixed.\nconsole.log('new');`);
  await read();
  const { text } = await session.readConsole({ pageId });
  expect(text).toMatch(/log: old \(at http.*app\.js:1 \[not mapped\]\)/);
  expect(text).toContain('at js/app.js:3:1 | missing();');
  expect(text).toContain('log: new (at js/app.js:2)');
});

test('a source whose folder the server has renamed is found though it was edited since, and a namesake is not', async () => {
  const source = [
    'const a = 1;',
    'const b = 2;',
    'const c = 3;',
    'const title = "First";',
    'throw new Error("No stock");',
  ];
  const { code } = await transform(source.join('\n'), { sourcefile: '/_built/shop.js', sourcemap: 'inline' });
  const { url } = await serve({ '/': '<script src="/app.js"></script>', '/app.js': script(code) });
  const errorWith = async (lines: string[]) => {
    const session = await launch({ workspace: { root: await folder({ 'app/shop.js': lines.join('\n') }) } });
    return (await session.openBrowserPage({ url })).text;
  };
  expect(await errorWith(['// New', ...source.with(3, 'const title = "Second";')])).toContain('at app/shop.js:6:');
  expect(await errorWith(source.slice(-1))).toMatch(/_built\/shop\.js:5:\d+ \[not in the workspace\]/);
});
