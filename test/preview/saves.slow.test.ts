import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { refOf } from '../support/session.js';
import { previewOf } from './session-support.js';
import { scriptedProject, viteProject } from './support.js';

const BURSTS = Number(process.env.TESTS_RUNS ?? 12);
const SEED = Number(process.env.TESTS_SEED ?? 1);
const VITE_CONFIG = { 'vite.config.mjs': 'export default { server: { port: 0 } };' };
const shows = (word: string) => `document.querySelector('h1').textContent = '${word}';`;
const page = (more = '') => `<!doctype html><h1></h1>${more}<script type="module" src="/main.js"></script>`;

describe('bursts', () => {
  /** The page shows the version of each. Vite reloads for the first two, and updates the others in place. */
  const FILES = {
    'index.html': (
      n: number,
    ) => `<!doctype html><link rel=stylesheet href=/style.css><h1></h1><p>${n}</p><h2></h2><h3></h3>
      <script type=module src=/main.js></script>`,
    'main.js': (n: number) => `import './hot.js'; ${shows(String(n))}`,
    'hot.js': (n: number) =>
      `document.querySelector('h2').textContent = ${n}; if (import.meta.hot) import.meta.hot.accept();`,
    'style.css': (n: number) => `h3::before { content: "v${n}" }`,
  };
  type Name = keyof typeof FILES;
  const step = fc.record({ name: fc.constantFrom(...(Object.keys(FILES) as Name[])), gapMs: fc.nat(60) });
  const burst = fc.record({
    steps: fc.array(step, { minLength: 1, maxLength: 8, size: 'max' }),
    isOneFile: fc.boolean(),
    blocks: fc.boolean(),
  });

  test.each(['a static page', 'Vite'])(
    'on %s, no stale read is called current',
    { timeout: 60_000 + BURSTS * 15_000 },
    async (kind) => {
      const versions = { 'index.html': 0, 'main.js': 0, 'hot.js': 0, 'style.css': 0 };
      const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, text(0)]));
      const root = kind === 'Vite' ? await viteProject({ ...files, ...VITE_CONFIG }) : files;
      const { save, read } = await previewOf(root, '.', { preview: { checkAfterSave: false } });
      let version = 0;
      const stale: string[] = [];
      let declared = 0;
      for (const [at, { steps, isOneFile, blocks }] of fc.sample(burst, { seed: SEED, numRuns: BURSTS }).entries()) {
        for (const { name: own, gapMs } of steps) {
          const name = isOneFile ? steps[0].name : own;
          // A host that is busy hears of the saves, and of the server's answers to them, only afterwards.
          if (blocks) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, gapMs);
          else await pause(gapMs);
          versions[name] = ++version;
          save(name, FILES[name](version));
        }
        const { text, data } = await read();
        const expected = [versions['main.js'], versions['index.html'], versions['hot.js'], versions['style.css']];
        if (text.includes('not shown yet')) declared++;
        else if (String(data.snapshot.match(/\d+/g)) !== String(expected))
          stale.push(`burst ${at}, not ${expected}: ${text}`);
      }
      console.log(`${kind}: ${BURSTS} bursts, ${stale.length} stale, ${declared} said to be out of date`);
      expect(stale).toEqual([]);
      expect(declared).toBeLessThanOrEqual(BURSTS / 10);
    },
  );
});

describe('a static page', () => {
  test('a chmod is no save, and a write that keeps the size and the time is one', async () => {
    const {
      root,
      page: tab,
      read,
    } = await previewOf({ 'index.html': '<p>One</p><input>', 'other.html': '<p>Two</p><input>' });
    const [file, other] = [join(root, 'index.html'), join(root, 'other.html')];
    await tab.fill('input', 'kept');
    for (const mode of [0o600, 0o600]) chmodSync(file, mode);
    expect((await read()).data).toMatchObject({ events: [], snapshot: expect.stringContaining('kept') });
    execFileSync('touch', ['-r', file, other]);
    execFileSync('cp', ['-p', other, file]);
    expect((await read()).data.snapshot).toContain('Two');
  });

  test('a checkout of 300 loaded files is one reload, also when their folder is replaced', async () => {
    const names = Array.from({ length: 300 }, (_, at) => `js/${at}.js`);
    const html = `<h1></h1><script>let sum = 0</script>${names.map((name) => `<script src=${name}></script>`).join('')}
      <script>document.querySelector('h1').append(sum)</script>`;
    const root = await folder({ 'index.html': html });
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: root });
    const writeAll = (step: number) => {
      rmSync(join(root, 'js'), { recursive: true, force: true });
      mkdirSync(join(root, 'js'));
      for (const name of names) writeFileSync(join(root, name), `sum += ${step}`);
    };
    git('init', '-q');
    for (const step of [1, 2]) {
      writeAll(step);
      git('add', '-A');
      git('commit', '-qm', `Add ${step}`);
    }
    const { read } = await previewOf(root);
    git('checkout', '-q', 'HEAD~1');
    expect((await read()).data).toMatchObject({
      snapshot: '# 300',
      events: [{ text: expect.stringMatching(/and 295 more files: reloaded$/), count: 1 }],
    });
    for (const step of [3, 4]) {
      writeAll(step);
      expect((await read()).data.snapshot).toBe(`# ${step * 300}`);
    }
  });

  test('after a reload the result is the line that changed, and a ref from before works', async () => {
    const html = (
      word: string,
    ) => `${Array.from({ length: 30 }, (_, at) => `<p><a href="#${at}">Link ${at}</a>`).join('')}
      <h1>${word}</h1><button onclick="this.after('Done')">Go</button>`;
    const { session, pageId, opened, save } = await previewOf({ 'index.html': html('First') });
    save('index.html', html('Second'));
    const { data } = await session.readPage({ pageId });
    expect(data).toMatchObject({ kind: 'diff', snapshot: expect.stringContaining('Second') });
    expect(data.snapshot).not.toContain('Link 3');
    expect((await session.clickElement({ pageId, ref: refOf(opened.text, 'button "Go"') })).text).toContain('Done');
  });
});

describe('a dev server', () => {
  test('a save while it hangs is said not to show, and shows once it recovers, in each of its tabs', async () => {
    const config = `import { writeFileSync } from 'node:fs'; writeFileSync('pid', String(process.pid)); ${VITE_CONFIG['vite.config.mjs']}`;
    const root = await viteProject({ 'vite.config.mjs': config, 'index.html': page(), 'main.js': shows('First') });
    const { session, opened, save, read } = await previewOf(root, '.');
    const second = await session.openBrowserPage({ url: `${opened.data.url}?second` });
    const pid = Number(readFileSync(join(root, 'pid'), 'utf8'));
    process.kill(pid, 'SIGSTOP');
    try {
      save('main.js', shows('Second'));
      for (const { text } of [await read(), await session.readPage({ pageId: second.pageId })]) {
        expect(text).toContain('saved main.js: not shown yet, because the dev server does not answer');
        expect(text).not.toContain('reloaded');
      }
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    for (const { text } of [await read(), await session.readPage({ pageId: second.pageId, full: true })]) {
      expect(text).toContain('# Second');
      expect(text).not.toContain('not shown');
    }
  });

  test('a crash that is saved in a sibling package is in the next result, and so is its fix', async () => {
    const root = await viteProject({
      'apps/web/package.json': JSON.stringify({ scripts: { dev: 'vite' }, dependencies: { vite: '*', words: '*' } }),
      'apps/web/vite.config.mjs': VITE_CONFIG['vite.config.mjs'],
      'apps/web/index.html': page(),
      'apps/web/main.js': `import { word } from 'words'; document.querySelector('h1').textContent = word;`,
      'packages/words/package.json': '{ "name": "words", "type": "module", "main": "index.js" }',
      'packages/words/index.js': `export const word = 'First';`,
    });
    symlinkSync(join(root, 'packages/words'), join(root, 'node_modules/words'));
    const { save, read } = await previewOf(root, 'apps/web');
    for (let round = 0; round < 4; round++) {
      save('packages/words/index.js', `throw new Error('Crash ${round}'); export const word = '';`);
      expect((await read()).text).toContain(`Crash ${round}`);
      save('packages/words/index.js', `export const word = 'Fixed ${round}';`);
      expect((await read()).data).toMatchObject({ snapshot: `# Fixed ${round}`, events: [] });
    }
  });

  test('an error that only the hot update causes is not reported, and one that a load has too is', async () => {
    const main = (word: string, more = '') =>
      `customElements.define('x-a', class extends HTMLElement {}); ${shows(word)} if (import.meta.hot) import.meta.hot.accept(); ${more}`;
    const { save, read } = await previewOf(
      await viteProject({ ...VITE_CONFIG, 'index.html': page(), 'main.js': main('First') }),
      '.',
    );
    save('main.js', main('Second'));
    expect((await read()).data).toMatchObject({
      snapshot: '# Second',
      events: [{ text: expect.stringMatching(/^saved main\.js: reloaded/) }],
    });
    save('main.js', main('Third', 'null.length'));
    const { text } = await read();
    expect(text).toContain("reading 'length'");
    expect(text).not.toContain('x-a');
  });

  test('a page that has caught an error is loaded afresh for its fix', async () => {
    const main = `import { word } from './word.js';
      let hasFailed = false;
      const draw = (get) => {
        try { if (!hasFailed) document.querySelector('h1').textContent = get(); }
        catch (error) { hasFailed = true; console.error(error); ${shows('Something went wrong')} }
      };
      draw(word);
      import.meta.hot.accept('./word.js', (next) => draw(next.word));`;
    const files = {
      ...VITE_CONFIG,
      'index.html': page(),
      'main.js': main,
      'word.js': 'export const word = () => null.a;',
    };
    const { opened, save, read } = await previewOf(await viteProject(files), '.');
    expect(opened.data.snapshot).toBe('# Something went wrong');
    save('word.js', `export const word = () => 'Mended';`);
    expect((await read()).data.snapshot).toBe('# Mended');
  });

  const app = (word: string, bootMs = 0) => {
    const {
      'vite.config.js': _config,
      'index.html': _page,
      ...files
    } = scriptedProject(
      `setTimeout(() => require('node:http').createServer((request, response) => {
        if (request.url === '/fail') return console.error(new RangeError('No such order')), response.writeHead(500).end();
        response.setHeader('content-type', 'text/html').end('<h1>${word}</h1><button onclick="fetch(\\'/fail\\')">Pay</button>');
      }).listen(process.env.FIXED_PORT, '127.0.0.1', () => console.log('Listening on port ' + process.env.FIXED_PORT)), ${bootMs});`,
    );
    return files;
  };
  const onFreePort = async () => {
    const { freePort } = await import('../../src/preview/dev/ports.js');
    return { preview: { env: { FIXED_PORT: String(await freePort()) } } };
  };

  test.runIf(process.platform === 'linux')(
    'a server that restarts for a save is waited for, and its exception comes with a failed request',
    async () => {
      const files = { ...app('First'), 'package.json': '{ "scripts": { "dev": "node --watch server.cjs" } }' };
      const { session, pageId, save, read } = await previewOf(files, '.', await onFreePort());
      save('server.cjs', app('Second', 1_000)['server.cjs']);
      const { text } = await read();
      expect(text).toContain('# Second');
      const clicked = await session.clickElement({ pageId, ref: refOf(text, 'button "Pay"') });
      expect(clicked.text).toMatch(
        /RangeError: No such order\n!\s+at .*\(server\.cjs:\d+:\d+\)\n!\s+… \d+ frames in libraries/,
      );
    },
  );

  test.runIf(process.platform === 'linux')(
    'a server that does not restart is said to run old code, until the tool restarts it',
    async () => {
      const { session, save, read } = await previewOf(app('First'), '.', await onFreePort());
      save('server.cjs', app('Second')['server.cjs']);
      for (const { text } of [await read(), await read()])
        expect(text).toContain('saved server.cjs: the server has not restarted');
      const { text } = await session.openLocalPreview({ path: '.' });
      expect(text).toContain('# Second');
      expect(text).not.toContain('not restarted');
    },
  );
});
