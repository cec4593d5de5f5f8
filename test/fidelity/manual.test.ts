import { expect, test } from 'vitest';
import { lostText } from '../../bench/support/lost-text.mjs';
import { open } from '../reading/tab.js';
import { compare, controlsIn, controlsOfChromium } from './oracle.js';
import { filesOf } from './pages/files.js';

const MANUAL = '/usr/share/doc/python3.11/html';

test.each([
  '/index.html',
  '/library/stdtypes.html',
  '/library/functions.html',
  '/genindex-A.html',
  '/py-modindex.html',
])("Python's manual, %s: every control agrees with Chromium, and every word is there in order", async (path) => {
  const tab = await open(filesOf(MANUAL), { path });
  const snapshot = await tab.read();
  const { differences, agreed } = compare(await controlsOfChromium(tab.page), controlsIn(snapshot));
  expect(differences).toEqual([]);
  expect(agreed).toBeGreaterThanOrEqual(50);
  expect(lostText(await tab.page.innerText('body'), snapshot)).toEqual([]);
});

test('the check for lost text notices a missing word', () => {
  expect(lostText('See the small print', 'See link "the" [e1] print')).toEqual(['see the small']);
});
