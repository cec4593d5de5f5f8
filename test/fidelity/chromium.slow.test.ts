import { expect, test } from 'vitest';
import { lostText } from '../../bench/support/lost-text.mjs';
import { open } from '../reading/tab.js';
import { compare, controlsIn, controlsOfChromium } from './oracle.js';
import { bootstrap } from './pages/bootstrap.js';
import { elementPlus } from './pages/element-plus.js';
import { filesOf, swagger } from './pages/files.js';
import { mui } from './pages/mui.js';
import { names } from './pages/names.js';
import { shoelace } from './pages/shoelace.js';

/** Each page with every way in which we differ: `-` is Chromium's reading, `+` is ours. */
const PAGES = [
  {
    name: 'the steps of the name algorithm',
    site: names,
    controls: 120,
    differences: [
      // Chromium breaks a word at `display: contents` and at <wbr>, where a person sees no break.
      ['- button "con tents"', '+ button "contents"', '- link "wo rd"', '+ link "word"'],
      // By the W3C algorithm a hidden label names its field.
      ['- textbox ""', '+ textbox "hidden label"'],
      // It can be seen, so it is read, and marked.
      ['+ button "inert"'],
    ],
  },
  // The button shows on hover.
  { name: 'Material UI', site: mui, controls: 70, differences: [['+ button "clear"']] },
  { name: 'Element Plus', site: elementPlus, controls: 50, differences: [] },
  {
    name: 'Shoelace',
    site: shoelace,
    controls: 45,
    differences: [
      // Chromium leaves a `status` out of the name around it. The W3C algorithm does not.
      ['- button "inbox"', '+ button "3 inbox"'],
      // Chromium stops at an empty label. The W3C algorithm goes on to the placeholder.
      ['- searchbox ""', '+ searchbox "find a room"'],
    ],
  },
  // A `status` again.
  {
    name: 'Bootstrap',
    site: bootstrap,
    controls: 28,
    differences: [['- button "" disabled', '+ button "loading" disabled']],
  },
  {
    name: 'Swagger UI',
    site: swagger,
    controls: 40,
    // <wbr> again.
    differences: ['get /pets@/{id} find', 'put /pets@/{id} change', 'delete /pets@/{id} remove'].map((start) => [
      `- button "${start.replace('@', ' ')} a pet" expanded`,
      `+ button "${start.replace('@', '')} a pet" expanded`,
    ]),
  },
];

const MANUAL = ['index', 'library/stdtypes', 'library/functions', 'genindex-A', 'py-modindex'];

type Page = (typeof PAGES)[number] | string;
const readings = new Map<Page, ReturnType<typeof readAfresh>>();

function read(page: Page) {
  const reading = readings.get(page) ?? readAfresh(page);
  readings.set(page, reading);
  return reading;
}

async function readAfresh(page: Page) {
  const tab = await (typeof page === 'string'
    ? open(filesOf('/usr/share/doc/python3.11/html'), { path: `/${page}.html` })
    : open(await page.site()));
  let snapshot = '';
  const controls = async () => {
    snapshot = await tab.read();
    return controlsIn(snapshot).length;
  };
  await expect.poll(controls).toBeGreaterThanOrEqual(typeof page === 'string' ? 50 : page.controls);
  const comparison = compare(await controlsOfChromium(tab.page), controlsIn(snapshot));
  return { ...comparison, snapshot, innerText: await tab.page.innerText('body') };
}

test.each(PAGES)('$name: controls agree with Chromium, and no text is lost', async (page) => {
  const { differences, snapshot, innerText } = await read(page);
  expect(differences).toEqual(page.differences.flat());

  // A label is read with its field, so order is not compared here. Words that touch on the page may be apart in ours.
  const ours = new Set(wordsOf(snapshot));
  const isKept = (word: string): boolean =>
    ours.has(word) || [...ours].some((start) => word.startsWith(start) && isKept(word.slice(start.length)));
  expect(wordsOf(innerText).filter((word) => !isKept(word))).toEqual([]);
});

test.each(MANUAL)("Python's manual, %s: every control agrees, and every word is there in order", async (page) => {
  const { differences, snapshot, innerText } = await read(page);
  expect(differences).toEqual([]);
  expect(lostText(innerText, snapshot)).toEqual([]);
});

test('over all of these pages, at least 99% of controls agree', async ({ annotate }) => {
  let [agreed, total] = [0, 0];
  for (const page of [...PAGES, ...MANUAL]) {
    const reading = await read(page);
    agreed += reading.agreed;
    total += reading.total;
    await annotate(`${typeof page === 'string' ? page : page.name}: ${reading.agreed} of ${reading.total}`);
  }
  expect(agreed / total).toBeGreaterThanOrEqual(0.99);
});

test('the check for lost text notices a missing word', () => {
  expect(lostText('See the small print', 'See link "the" [e1] print')).toEqual(['see the small']);
});

function wordsOf(text: string) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
