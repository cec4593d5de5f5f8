import { expect, test } from 'vitest';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open, withoutNumbers } from './tab.js';

const snapshotOf = snapshotsInOneTab();
const SLIDES = ['April', 'May', 'June'].map(
  (month) => `<div style="flex: 0 0 300px">${month} <button>Go</button></div>`,
);
const carousel = (track: string, frame = 'overflow: hidden') =>
  `<div style="margin-left: 700px; width: 300px; ${frame}"><div><div id="track" style="display: flex; ${track}">${SLIDES.join('')}</div></div></div>`;
const line = (month: string) => `${month} button "Go" [e]`;

test.each([
  ['a track that is moved', carousel('width: 900px; transform: translateX(-300px)')],
  ['a track as narrow as its frame', carousel('translate: -300px')],
  ['a negative margin', carousel('margin-left: -300px', 'overflow-x: clip')],
])('slides outside their frame are marked, with %s', async (_name, html) => {
  expect(await snapshotOf(html)).toBe(`hidden\n  ${line('April')}\n${line('May')}\nhidden\n  ${line('June')}`);
});

test('the marks follow the track, to its last slide', async () => {
  const tab = await open(carousel('width: 900px'));
  expect(tab.text).toBe(`${line('April')}\nhidden\n  ${line('May')}\n  ${line('June')}`);
  await tab.page.evaluate('track.style.translate = "-600px"');
  expect(withoutNumbers(await tab.read({ full: false }))).toBe(
    `hidden\n  ${line('April')}\n  ${line('May')}\n${line('June')}`,
  );
});

test('what lies below the cut of a shortened text is marked', async () => {
  const html = '<div style="height: 40px; overflow: hidden"><div style="height: 40px">Intro</div><p>Rest</p></div>';
  expect(await snapshotOf(html)).toBe('Intro\nhidden\n  Rest');
});

test.each([
  ['can be scrolled to', carousel('', 'overflow-x: auto; overflow-y: hidden')],
  ['is partly shown', carousel('translate: -20px', 'overflow: hidden; width: 700px')],
  [
    'escapes its box',
    '<div style="height: 9px; overflow: hidden"><p style="position: absolute; top: 99px">Menu</p></div>',
  ],
  [
    'is under a lock on scrolling',
    '<body style="margin: 0"><div style="height: 100vh; overflow: hidden"><p style="margin-top: 200vh">End',
  ],
  [
    'ends in an ellipsis',
    '<p style="width: 30px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">A long title',
  ],
])('nothing is marked that %s', async (_name, html) => {
  expect(await snapshotOf(html)).not.toContain('hidden');
});
