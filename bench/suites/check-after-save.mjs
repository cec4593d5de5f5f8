import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { cp, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { BrowserSession, memoryStorage } from '../../dist/index.js';
import { number, spread, table } from '../support/format.mjs';
import { executablePath, QUIET_ARGS, VIEWPORT } from '../support/machine.mjs';
import { median, repeat, timed } from '../support/measure.mjs';

const MANUAL = '/usr/share/doc/python3.11/html';
const PAGES = [
  { name: 'ordinary', file: 'tutorial/appetite.html', rounds: 21 },
  { name: 'long', file: 'tutorial/introduction.html', rounds: 7 },
  { name: 'huge', file: 'library/stdtypes.html', rounds: 3, stops: true },
];
const SHEET = '_static/pydoctheme.css';
/** The watcher drops a save that follows another closely. */
const REST_MS = 300;

export const title = 'The check after a save';
export const method = `Two sessions preview their own copy of a page of the Python manual, one with \`checkAfterSave\` and one without. They
take turns to save the page's style sheet or its markup, and then call \`read_page\`. The time runs from the write to the
result. The target is a ratio of at most 1.25 on an ordinary page. On the huge one the check must say that it stopped.`;

async function preview(file, checkAfterSave) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-bench-')));
  for (const path of ['_static', file])
    await cp(join(MANUAL, path), join(root, path), { recursive: true, dereference: true });
  const session = await BrowserSession.launch({
    workspace: { root },
    storage: memoryStorage(),
    preview: { checkAfterSave },
    browser: { executablePath, args: QUIET_ARGS, viewport: VIEWPORT },
    limits: { actionTimeoutMs: 60_000 },
  });
  const { pageId } = await session.openLocalPreview({ path: file });
  return {
    elements: await session.page(pageId).evaluate('document.querySelectorAll("*").length'),
    async saveAndRead(path, addition) {
      const content = (await readFile(join(root, path), 'utf8')) + addition;
      await pause(REST_MS);
      const { ms, value } = await timed(() => {
        writeFileSync(join(root, path), content);
        return session.readPage({ pageId });
      });
      assert.match(value.text, /! saved/);
      return { ms, text: value.text };
    },
    close: () => session.close().finally(() => rm(root, { recursive: true })),
  };
}

async function measure({ name, file, rounds, stops = false }) {
  const sides = { on: await preview(file, true), off: await preview(file, false) };
  const edits = {
    sheet: (round) => [SHEET, `\nh1 { margin-top: ${round}px }`],
    markup: (round) => [file, `<p>Edit ${round}</p>`],
  };
  try {
    const rows = [];
    for (const [saved, edit] of Object.entries(edits)) {
      const times = { on: [], off: [] };
      await repeat(rounds + 1, async (round) => {
        for (const side of round % 2 ? ['on', 'off'] : ['off', 'on']) {
          const { ms, text } = await sides[side].saveAndRead(...edit(round));
          assert.equal(text.includes('the check after the save stopped'), stops && side === 'on');
          if (round > 0) times[side].push(ms);
        }
      });
      const ratio = number(median(times.on) / median(times.off));
      rows.push([name, sides.on.elements, saved, spread(times.off), spread(times.on), ratio]);
    }
    // A check that found nothing because it did not run would be fast too.
    assert.match(
      (await sides.on.saveAndRead(SHEET, '\ndiv.body h1 { color: #eee }')).text,
      /new problem: .*#eeeeee on/,
    );
    return rows;
  } finally {
    await Promise.all([sides.on.close(), sides.off.close()]);
  }
}

export async function run() {
  const rows = [];
  for (const page of PAGES) rows.push(...(await measure(page)));
  return table(['page', 'elements', 'saved', 'without, ms', 'with, ms', 'ratio'], rows);
}
