import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function megabytesHeld() {
  collectGarbage();
  collectGarbage();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

test('a large source map that is rebuilt is held once, and is freed with its session', async () => {
  const functions = Array.from(
    { length: 16_000 },
    (_, at) => `function f${at}(a, b) { return [a + ${at}, b * a, a - b]; }\n`,
  ).join('');
  const { session, save, read } = await previewOf({ 'index.html': '<script src=app.js></script>' });
  const rebuild = async (version: number) => {
    const source = `throw new Error('Build ${version}');\n${functions}`;
    const { code, map } = await transform(source, { sourcemap: true, sourcefile: 'source.js' });
    save('source.js', source);
    save('app.js.map', map);
    save('app.js', `${code}//# sourceMappingURL=app.js.map`);
    expect((await read()).text).toMatch(new RegExp(`Build ${version}.*source\\.js:1`, 's'));
  };
  await rebuild(0);
  const withOne = megabytesHeld();
  for (let version = 1; version < 6; version++) await rebuild(version);
  expect(megabytesHeld() - withOne).toBeLessThan(10);
  await session.close();
  expect(megabytesHeld()).toBeLessThan(withOne - 5);
});
