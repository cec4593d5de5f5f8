import { expect, test } from 'vitest';
import { open } from '../reading/tab.js';
import { compare, controlsIn, controlsOfChromium } from './oracle.js';
import { bootstrap } from './pages/bootstrap.js';
import { elementPlus } from './pages/element-plus.js';
import { swagger } from './pages/files.js';
import { mui } from './pages/mui.js';
import { names } from './pages/names.js';
import { shoelace } from './pages/shoelace.js';

/** Each page with every way in which we differ: `-` is Chromium's reading, `+` is ours. docs/snapshots.md says why. */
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

test.each(PAGES)(
  '$name: controls agree with Chromium, and no text is lost',
  async ({ site, controls, differences }) => {
    const tab = await open(await site());
    await expect.poll(async () => controlsIn(await tab.read()).length).toBeGreaterThanOrEqual(controls);
    const snapshot = await tab.read();
    expect(compare(await controlsOfChromium(tab.page), controlsIn(snapshot)).differences).toEqual(differences.flat());

    // A label is read with its field, so order is not compared here. Words that touch on the page may be apart in ours.
    const ours = new Set(wordsOf(snapshot));
    const isKept = (word: string): boolean =>
      ours.has(word) || [...ours].some((start) => word.startsWith(start) && isKept(word.slice(start.length)));
    expect(wordsOf(await tab.page.innerText('body')).filter((word) => !isKept(word))).toEqual([]);
  },
);

function wordsOf(text: string) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
