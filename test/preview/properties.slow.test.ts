import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Builds } from '../../src/preview/dev/builds.js';
import { readMessage } from '../../src/preview/dev/hot-messages.js';
import { urlsIn } from '../../src/preview/dev/printed-urls.js';
import { condense, errorSpotter } from '../../src/preview/dev/server-errors.js';
import { excerpt, readLines } from '../../src/preview/dev/server-log.js';
import { diagnose } from '../../src/preview/dev/start-failure.js';
import { folder } from '../support/folder.js';
import { managerOn, rawGet } from './support.js';

const runs = (numRuns: number) => ({ seed: 4, numRuns });
const joined = (pieces: string[], other: fc.Arbitrary<string>, maxLength = 12) =>
  fc
    .array(fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...pieces) }, other), { maxLength })
    .map((parts) => parts.join(''));

const output = joined(
  [
    ...['http://', 'https://', 'localhost', '127.0.0.1', '0.0.0.0', '[::1]', '[::]', 'http://localhost:3000'],
    ...[':5173', ':99999', '.example.test', '@example.test', '\\', '/', '.', ' ', 'Local: ', 'listening on port 80'],
    ...['\x1b[32m', '\x1b]8;;', '\x1b[', '\x07', ';', '\r', '\n', '\0', 'Error', '➜', '🚨'],
  ],
  fc.string({ unit: 'binary', maxLength: 5 }),
);

async function linesOf(text: string, cuts: number[] = []) {
  const [stream, bytes, lines] = [new PassThrough(), Buffer.from(text), [] as string[]];
  readLines(stream, (line) => lines.push(line));
  const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b)];
  for (const [index, start] of edges.entries()) stream.write(bytes.subarray(start, edges[index + 1]));
  await once(stream.end(), 'close');
  return lines;
}

test('the lines of any output are the same however its bytes are split', async () => {
  const property = fc.asyncProperty(output, fc.array(fc.nat()), async (text, cuts) => {
    expect(await linesOf(text, cuts)).toEqual(await linesOf(text));
  });
  await fc.assert(property, runs(500));
});

test('a printed address is found among any other lines, whatever its colours and splits', async () => {
  const colour = fc.constantFrom('', '\x1b[1m', '\x1b[38;5;42m', '\x1b[39m\x1b[22m');
  const port = fc.integer({ min: 1024, max: 65_535 });
  const property = fc.asyncProperty(output, colour, port, fc.array(fc.nat()), async (noise, code, port, cuts) => {
    const line = ['Local: ', 'http://localhost:', port, '/app/', ''].join(code);
    const found = (await linesOf(`${noise}\n${line}\r\n${noise}`, cuts)).flatMap(urlsIn);
    expect(found.map(({ url }) => url.href)).toContain(`http://localhost:${port}/app/`);
  });
  await fc.assert(property, runs(500));
});

test('any output, even one piece repeated at length, gives only loopback addresses and a bounded tail', async () => {
  const property = fc.asyncProperty(output, fc.constantFrom(1, 1, 1, 1, 1, 2_000), async (text, times) => {
    const lines = [...new Set(await linesOf(text.repeat(times)))];
    for (const line of lines) {
      errorSpotter()(line);
      for (const { url } of urlsIn(line)) expect(url.hostname).toMatch(/(^|\.)localhost$|^127\.[\d.]+$|^\[::1]$/);
    }
    const { logTail = '' } = diagnose('npm', excerpt(condense(lines, '/app'), 'last'), 'It exited.');
    expect([logTail.length <= 4_002, logTail.isWellFormed()]).toEqual([true, true]);
  });
  await fc.assert(property, runs(1_000));
});

test("any run of messages on a page's socket leaves a few bounded errors", () => {
  const type = fc.constantFrom('update', 'error', 'errors', 'built', 'ok', 'invalid', 'full-reload', 'custom');
  const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant([{ message: 'Bad\n'.repeat(2_000) }]));
  const fields = { type, err: field, errors: field, data: field, updates: field, diagnostics: field };
  const message = fc.oneof(
    fc.string(),
    fc.record(fields, { requiredKeys: ['type'] }).map((m) => JSON.stringify(m)),
  );
  const property = fc.property(fc.array(message), (texts) => {
    const builds = new Builds();
    for (const read of texts.map(readMessage)) if (read) builds.hear(read);
    expect(builds.takeErrors().join('').length).toBeLessThanOrEqual(4_002);
  });
  fc.assert(property, runs(200));
});

async function siteWithSecrets() {
  const outside = await folder({ 'secret.html': 'SECRET' });
  const made = await managerOn({
    'a/index.html': 'page',
    '.env': 'SECRET',
    'a/id.key': 'SECRET',
    '.git/x.html': 'SECRET',
  });
  symlinkSync(outside, join(made.root, 'out'));
  symlinkSync('loop', join(made.root, 'loop'));
  const pieces = [
    ...[
      '/',
      '/',
      '/a',
      '/..',
      '/.',
      '%2e',
      '%2f',
      '%5c',
      '\\',
      '%',
      '%00',
      '%c0%ae',
      '%252e',
      '?',
      '#',
      ';',
      '::$DATA',
    ],
    ...['/index.html', '/.env', '/id.key', '/.git/x.html', '/out', '/loop', '/secret.html', `/../${basename(outside)}`],
    'x'.repeat(300),
  ];
  return { ...made, pieces };
}

test('any request path is answered, never with a secret or a server error', async () => {
  const { manager, pieces } = await siteWithSecrets();
  const { url } = await manager.open('a/index.html');
  const statuses = new Set<number | undefined>();
  const path = joined(pieces, fc.string({ unit: 'grapheme', maxLength: 3 }).map(encodeURIComponent), 5);
  const property = fc.asyncProperty(path, async (path) => {
    const { status, body } = await rawGet(url, path.startsWith('/') ? path : `/${path}`);
    statuses.add(status);
    expect(body).not.toContain('SECRET');
  });
  await fc.assert(property, runs(600));
  expect([...statuses].sort()).toEqual([200, 302, 403, 404]);
});

test('opening any path gives the one page there is, or a failure with a code', async () => {
  const { manager, pieces } = await siteWithSecrets();
  const start = fc.constantFrom('', '.', 'a', 'file://', 'file:///', 'C:');
  const property = fc.asyncProperty(start, joined(pieces, fc.string({ unit: 'binary' }), 4), async (start, rest) => {
    const outcome = await manager.open(start + rest).then(
      ({ path }) => path,
      ({ code }) => code,
    );
    expect(outcome).toMatch(/^a\/index\.html$|^[a-z_]+$/);
  });
  await fc.assert(property, runs(600));
});
