import { expect, test } from 'vitest';
import { Builds } from '../../src/preview/dev/builds.js';
import { readMessage } from '../../src/preview/dev/hot-messages.js';

/** Objects are messages to the page; strings are errors in the log. */
function after(...steps: (object | string)[]) {
  const builds = new Builds();
  for (const step of steps) {
    const message = readMessage(JSON.stringify(step));
    if (message) builds.hear(message);
    else if (typeof step === 'string') builds.hold(step);
  }
  return builds;
}

const viteError = { type: 'error', err: { message: 'Bad', id: '/src/a.ts' } };
const viteUpdate = (acceptedPath: string) => ({ type: 'update', updates: [{ acceptedPath }] });
const nextError = { type: 'built', errors: [{ message: '\x1b[31mBad\x1b[0m' }] };
const parcelError = { type: 'error', diagnostics: { ansi: [{ message: 'Bad' }] } };

test.each([
  ['an error that is not in the log', [viteError], ['Bad\n/src/a.ts']],
  ['an error that is in both', [viteError, 'Logged a.ts'], ['Logged a.ts']],
  ["another module's update", [viteError, 'Logged a.ts', viteUpdate('/src/b.ts')], ['Logged a.ts']],
  ["the broken module's update", [viteError, 'Logged a.ts', viteUpdate('/src/a.ts?t=1')], []],
  ['a full reload', [viteError, { type: 'full-reload' }], []],
  ['a failed Next.js build', [nextError], ['Bad']],
  ['a mended Next.js build', [nextError, { type: 'building' }, 'Logged again', { type: 'built', errors: [] }], []],
  ['a failed webpack build', [{ type: 'invalid' }, { type: 'errors', data: ['Bad'] }], ['Bad']],
  ['a type error beside a sound build', [{ type: 'invalid' }, 'TS2322', { type: 'ok' }], ['TS2322']],
  ['a failed Parcel build', [parcelError], ['Bad']],
  ['a mended Parcel build', [parcelError, { type: 'update', assets: [] }], []],
])('the errors to report after %s', (_name, steps, errors) => {
  const builds = after(...steps);
  expect([builds.takeErrors(), builds.takeErrors()]).toEqual([errors, []]);
});

test('the greeting on a new socket is not taken for the answer to a save', () => {
  expect(after({ type: 'hash' }, { type: 'ok' }, { type: 'sync', errors: [] }).begunAt).toBe(0);
  expect(after({ type: 'invalid' })).toMatchObject({ isBuilding: true, begunAt: expect.toSatisfy((at) => at > 0) });
});
