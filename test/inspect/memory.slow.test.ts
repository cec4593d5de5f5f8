import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { reply } from './support.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function megabytesHeld() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** How many rounds, and what the page does in each. */
const FLOODS: [string, number, string][] = [
  ['posts 500 KB 800 times', 80, `for (let n = 0; n < 10; n++) await post('x'.repeat(500_000))`],
  ['logs 50,000 lines', 50, `for (let n = 0; n < 1000; n++) console.log('line', n, { n })`],
  ['fetches 10,000 times', 100, `await Promise.all(Array.from({ length: 100 }, () => post('')))`],
  ['logs and throws 1 MB 200 times', 100, `console.error(big()); reportError(new Error(big()))`],
  ['submits a form of 1 MB 100 times', 100, `await submit(big())`],
];

test.each(FLOODS)('the host stays small while one open tab %s', { timeout: 600_000 }, async (_name, rounds, flood) => {
  const { page, call } = await open({
    '/': `<form method=post action=/sink target=sink><input type=hidden name=data></form><iframe name=sink></iframe><script>
      const big = () => Math.random() + 'x'.repeat(1_000_000);
      const post = (body) => fetch('/sink', { method: 'POST', body }).then((answer) => answer.text());
      const submit = (value) => new Promise((resolve) => {
        document.querySelector('iframe').onload = resolve;
        document.forms[0].data.value = value;
        document.forms[0].submit();
      })</script>`,
    '/sink': reply(200, 'text/plain', 'ok'),
  });
  const before = megabytesHeld();
  for (let round = 0; round < rounds; round++) await page.evaluate(`(async () => { ${flood} })()`);
  expect((await call('read_page')).status).toBe('ok');
  expect(megabytesHeld() - before).toBeLessThan(25);
});
