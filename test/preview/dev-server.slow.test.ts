import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { isListening } from './ports.js';
import { ANNOUNCE, managerOn, scriptedProject } from './support.js';

const portOf = (url: string) => new URL(url).port;
const KEEP_PORT = `fs.writeFileSync('port', String(port))`;

describe('the address', () => {
  test.each([
    [
      'in colour, split across writes',
      `listen((port) => { ${KEEP_PORT};
        const line = '\\x1b[32m➜\\x1b[39m Local: \\x1b[36mhttp://localhost:\\x1b[1m' + port + '\\x1b[22m/\\x1b[39m\\r\\n';
        [...line].forEach((letter, index) => setTimeout(() => process.stdout.write(letter), index * 3));
      });`,
    ],
    ['as 0.0.0.0, on stderr', `listen((port) => { ${KEEP_PORT}; console.error('On http://0.0.0.0:' + port + '.'); });`],
    ['on ::1 alone', `listen((port) => { ${KEEP_PORT}; console.log('http://localhost:' + port); }, '::1');`],
    [
      'as a port, with no line end',
      `listen((port) => { ${KEEP_PORT}; process.stdout.write('Listening on port ' + port); });`,
    ],
    [
      'before an alias that answers sooner',
      `listen((port) => { ${KEEP_PORT}; console.log('Loopback: http://localhost:' + port + '/, http://127.0.0.1:' + port); },
        '127.0.0.1', (request, response) => setTimeout(page, /localhost/.test(request.headers.host) ? 100 : 0, request, response));`,
    ],
    [
      "after a back end's and a manual's",
      `console.log('See https://docs.example.invalid:8443/');
      listen((api) => {
        console.log('Server at http://localhost:' + api);
        setTimeout(() => listen((port) => { ${KEEP_PORT}; console.log('Local: http://localhost:' + port); }), 300);
      }, '127.0.0.1', (request, response) => response.setHeader('content-type', 'application/json').end('{}'));`,
    ],
  ])('is found when printed %s', async (_name, program) => {
    const { manager, root } = await managerOn(scriptedProject(program));
    const preview = await manager.open('index.html');
    const url = `http://localhost:${readFileSync(join(root, 'port'))}/`;
    expect(preview).toMatchObject({
      kind: 'dev-server',
      path: 'index.html',
      framework: 'Vite',
      command: 'npm run dev',
      url,
    });
    expect(manager.serves(url.replace('http', 'ws'))).toBe(true);
  });

  test("is never another project's, even if the log names it", async () => {
    const other = await serve({ '*': 'Another project' });
    const { manager } = await managerOn(
      scriptedProject(`
        console.log('${other.url} is in use, trying another one');
        console.log('[HPM] Proxy created: /api -> ${other.url}');
        if (process.platform === 'linux') console.log('Local: ${other.url}');
        setTimeout(() => { ${ANNOUNCE} }, 300);`),
    );
    const preview = await manager.open('index.html');
    expect(preview.kind).toBe('dev-server');
    expect(portOf(preview.url)).not.toBe(String(other.port));
    expect(other.requests).toEqual([]);
    expect(manager.serves(other.url)).toBe(false);
  });
});

describe('the life of a server', () => {
  test('calls that race share one server, and restart replaces it', async () => {
    const { manager, root, events } = await managerOn({
      ...scriptedProject(`fs.appendFileSync('starts', '+'); ${ANNOUNCE}`),
      'unserved.html': '',
    });
    const [first, ...others] = await Promise.all(
      ['index.html', 'index.html', 'unserved.html'].map((path) => manager.open(path)),
    );
    expect(others).toMatchObject([{ url: first.url }, { url: first.url, homeInstead: true }]);
    expect(readFileSync(join(root, 'starts'), 'utf8')).toBe('+');
    const progress = events.progress.map(({ line }) => line);
    expect([progress[0], progress.at(-1)]).toEqual(['Starting "npm run dev"', `Ready at ${first.url}`]);

    const [second, third] = await Promise.all([manager.restart('index.html'), manager.restart('index.html')]);
    expect(second.url).toBe(third.url);
    expect([await isListening(portOf(first.url)), await isListening(portOf(second.url))]).toEqual([false, true]);
    expect(events.problem).toEqual([]);
  });

  test('one that quits when its input closes keeps running; close frees the port of a stubborn grandchild', async () => {
    const { manager } = await managerOn(
      scriptedProject(`
        if (process.argv[2]) {
          process.on('SIGTERM', () => {});
          ${ANNOUNCE}
        } else {
          process.stdin.on('end', () => process.exit(1)).resume();
          require('node:child_process').spawn(process.execPath, [__filename, 'child'], { stdio: ['ignore', 1, 2] });
        }`),
    );
    const { url, kind } = await manager.open('index.html');
    expect([kind, manager.serves(url)]).toEqual(['dev-server', true]);
    await manager.close();
    expect(await isListening(portOf(url))).toBe(false);
  });

  test('an abort ends the wait alone; close ends a server that is still starting', async () => {
    const { manager, root } = await managerOn(scriptedProject(`listen((port) => ${KEEP_PORT});`));
    const controller = new AbortController();
    const aborted = manager.open('index.html', { signal: controller.signal }).catch((error) => error.name);
    const waiting = manager.open('index.html').catch((error) => error.message);
    await expect.poll(() => readFileSync(join(root, 'port'), 'utf8')).toMatch(/\d/);
    const port = readFileSync(join(root, 'port'), 'utf8');
    controller.abort();
    expect([await aborted, await isListening(port)]).toEqual(['AbortError', true]);
    await manager.close();
    expect([await waiting, await isListening(port)]).toEqual([expect.stringContaining('closed'), false]);
  });

  test("the host's NODE_ENV and TEST stay with the host", async () => {
    const program = `console.log(JSON.stringify([process.env.NODE_ENV, process.env.TEST, process.env.BROWSER, process.env.WORD]))`;
    const { manager } = await managerOn(scriptedProject(program), { env: { WORD: 'given' } });
    expect(process.env).toMatchObject({ NODE_ENV: 'test', TEST: 'true' });
    expect((await manager.open('index.html')).logTail).toContain('[null,null,"none","given"]');
  });

  test('errors and a crash are reported with the log, and the next open starts it again', async () => {
    const { manager, events } = await managerOn(
      scriptedProject(`listen((port) => console.log('Local: http://127.0.0.1:' + port), '127.0.0.1', (request, response) => {
        if (request.url === '/fine') console.log('GET /error 200\\nFound 0 errors.\\nhmr update /src/Error.tsx');
        if (request.url === '/fine') console.log('[browser] ./page.js\\nError: echoed from the page');
        if (request.url === '/broken') console.log('⨯ SyntaxError: Unexpected token\\n' + '  at frame\\n'.repeat(500));
        if (request.url === '/crash') process.stdout.write('Out of memory\\n', () => process.exit(7));
        else response.end();
      });`),
    );
    const { url } = await manager.open('index.html');
    await fetch(`${url}fine`);
    await fetch(`${url}broken`);
    await expect.poll(() => events.problem).toHaveLength(1);
    expect(events.problem[0]).toMatchObject({ kind: 'compile-error', origin: new URL(url).origin });
    expect(events.problem[0].logTail).toMatch(/^⨯ SyntaxError: Unexpected token\n( {2}at frame\n){39}…$/);

    await fetch(`${url}crash`).catch(() => {});
    await expect
      .poll(() => events.problem.at(-1))
      .toMatchObject({
        kind: 'crash',
        message: expect.stringContaining('exited with code 7'),
        logTail: expect.stringContaining('Out of memory'),
      });
    expect(manager.serves(url)).toBe(false);
    expect(manager.serves((await manager.open('index.html')).url)).toBe(true);
  });
});

describe('a server that does not start', () => {
  test('gives a bounded tail of its log, and is tried again', async () => {
    const { manager, root } = await managerOn(
      scriptedProject(`if (fs.existsSync('mended')) { ${ANNOUNCE} } else {
        console.log(('x'.repeat(3000) + '\\n').repeat(300) + 'Bad config');
        process.exitCode = 2;
      }`),
    );
    const failed = await manager.open('index.html');
    expect(failed).toMatchObject({ kind: 'file', code: 'server_exited', reason: expect.stringContaining('code 2') });
    expect(failed.logTail).toContain('Bad config');
    expect(failed.logTail?.length).toBeLessThan(4_100);
    writeFileSync(join(root, 'mended'), '');
    expect(await manager.open('index.html')).toMatchObject({ kind: 'dev-server' });
  });

  test('names a port in use', async () => {
    const { port } = await serve({});
    const { manager } = await managerOn(
      scriptedProject(`require('node:net').createServer().listen(${port}, '127.0.0.1')`),
    );
    expect(await manager.open('index.html')).toMatchObject({
      code: 'port_in_use',
      logTail: expect.stringContaining('EADDRINUSE'),
    });
  });

  test('names a missing package, and installs none', async () => {
    const { manager, root } = await managerOn(scriptedProject(`require('not-installed-here')`));
    expect(await manager.open('index.html')).toMatchObject({ code: 'dependencies_missing' });
    expect(existsSync(join(root, 'node_modules'))).toBe(false);
  });

  test('is given up long before the deadline if it fails and its watcher lives on', async () => {
    const { manager } = await managerOn(scriptedProject(`console.log('Build failed.'); setInterval(() => {}, 1000)`));
    expect(await manager.open('index.html')).toMatchObject({ code: 'server_exited' });
  });

  test("is given up at the host's deadline", async () => {
    const { manager } = await managerOn(scriptedProject('setInterval(() => {}, 1000)'), { startTimeoutMs: 300 });
    expect(await manager.open('index.html')).toMatchObject({
      code: 'start_timeout',
      reason: expect.stringContaining('within 0.3 s'),
    });
  });
});
