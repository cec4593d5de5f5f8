import assert from 'node:assert/strict';
import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { transform } from 'esbuild';
import { execa } from 'execa';
import { number, spread, table } from '../support/format.mjs';
import { median, repeat, timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const FILES = 1_000;
const ROUNDS = 3;
const REBUILDS = 50;

export const title = 'Many saves';
export const method = `A static page loads ${number(FILES)} scripts. By turns, ${ROUNDS} times each, it is reloaded by \`navigate_page\`, or another process
rewrites every script and \`read_page\` follows; that time runs from the last write. A stall is the longest delay of the host's event loop
from the first write on. The targets are a ratio of at most 2, and no stall over 100 ms. Then a bundle with a source map of 2 MB is rebuilt
${REBUILDS} times, and each build throws an error that is traced to its source. The heap is measured after a collection, and should stay flat.`;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function heapMegabytes() {
  collectGarbage();
  collectGarbage();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function withSession(work) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-bench-')));
  const session = await launchSession({ workspace: { root } });
  return work(session, root).finally(async () => {
    await session.close();
    await rm(root, { recursive: true });
  });
}

async function changeEveryFile(session, root) {
  const scripts = Array.from({ length: FILES }, (_, at) => `<script src="${at}.js"></script>`).join('');
  await writeFile(
    join(root, 'index.html'),
    `<!doctype html><script>let sum = 0</script>${scripts}<h1><script>document.write(sum)</script></h1>`,
  );
  const rewrite = (step) =>
    execa(
      process.execPath,
      ['-e', `for (let at = 0; at < ${FILES}; at++) fs.writeFileSync(at + '.js', 'sum += ${step}')`],
      { cwd: root },
    );
  await rewrite(1);
  const { pageId } = await session.openLocalPreview({ path: '.' });
  const watched = async (work) => {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const ms = await work();
    delays.disable();
    return { ms, stall: delays.max / 1e6 };
  };
  const rounds = await repeat(ROUNDS, async (round) => ({
    reload: await watched(async () => (await timed(() => session.navigatePage({ pageId, type: 'reload' }))).ms),
    saves: await watched(async () => {
      await rewrite(round + 2);
      const { ms, value } = await timed(() => session.readPage({ pageId, full: true }));
      assert.equal(value.data.snapshot, `# ${(round + 2) * FILES}`, value.text);
      return ms;
    }),
  }));
  const of = (side, key) => rounds.map((round) => round[side][key]);
  const row = (name, side) => [
    name,
    spread(of(side, 'ms')),
    median(of(side, 'ms')) / median(of('reload', 'ms')),
    Math.max(...of(side, 'stall')),
  ];
  return table(
    ['', 'ms', 'ratio', 'longest stall, ms'],
    [row('a reload', 'reload'), row(`${number(FILES)} changed files`, 'saves')],
  );
}

async function rebuild(session, root) {
  const functions = Array.from(
    { length: 16_000 },
    (_, at) => `function f${at}(a, b) { return [a + ${at}, b * a, a - b]; }\n`,
  ).join('');
  const build = async (version) => {
    const source = `throw new Error('Build ${version}');\n${functions}`;
    const { code, map } = await transform(source, { sourcemap: true, sourcefile: 'source.js' });
    assert.ok(map.length > 2_000_000, `The map has only ${map.length} bytes.`);
    await writeFile(join(root, 'source.js'), source);
    await writeFile(join(root, 'app.js.map'), map);
    await writeFile(join(root, 'app.js'), `${code}//# sourceMappingURL=app.js.map`);
  };
  await writeFile(join(root, 'index.html'), '<!doctype html><h1>App</h1><script src="app.js"></script>');
  await build(0);
  const { pageId } = await session.openLocalPreview({ path: '.' });
  const rows = [];
  for (let version = 1; version <= REBUILDS; version++) {
    await build(version);
    assert.match((await session.readPage({ pageId })).text, new RegExp(`Build ${version}\\b.*source\\.js:1`, 's'));
    if (version === 1 || version % 10 === 0) rows.push([`rebuild ${version}`, heapMegabytes()]);
  }
  await session.close();
  return table(['after', 'heap, MB'], [...rows, ['`close()`', heapMegabytes()]]);
}

export async function run() {
  return `${await withSession(changeEveryFile)}\n\n${await withSession(rebuild)}`;
}
