import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { chromium } from 'playwright-core';
import { version as viteVersion } from 'vite';
import { BrowserSession, memoryStorage } from '../../dist/index.js';
import { number, spread, table } from '../support/format.mjs';
import { executablePath, QUIET_ARGS, VIEWPORT } from '../support/machine.mjs';
import { median, repeat } from '../support/measure.mjs';

const ROUNDS = 21;
/** Both watchers drop a save that follows another closely, and neither side should pay for the other's last one. */
const REST_MS = 300;
const VITE = fileURLToPath(new URL('../../node_modules/vite/bin/vite.js', import.meta.url));

export const title = 'Save to visible';
export const method = `Two copies of one page (markup, a module and a sheet) are saved by turns, ${ROUNDS} times for each file.
One is in a Tabwarden preview. The other is served by Vite ${viteVersion} to a plain Playwright tab. The time runs from the
write to the first frame in which the page itself finds the new value; no tool is called. The target is a ratio of at most 1.`;

const REPORTER = `
  let last;
  (function look() {
    const { dataset } = document.body;
    const seen = [dataset.markup, dataset.script, getComputedStyle(document.body).order].join();
    if (seen !== last) console.log(seen + ' at ' + Date.now());
    last = seen;
    requestAnimationFrame(look);
  })();`;

const FILES = {
  'index.html': (version) => `<!doctype html><title>Saved</title><link rel="icon" href="data:,">
    <link rel="stylesheet" href="style.css"><script type="module" src="app.js"></script>
    <body data-markup="${version}"><h1>Version ${version}</h1>${'<p>Some text.</p>'.repeat(50)}</body>`,
  'app.js': (version) => `document.body.dataset.script = ${version};${REPORTER}`,
  'style.css': (version) => `body { order: ${version}; font-family: sans-serif }`,
};

/** A copy of the page in a folder of its own. */
async function makeSite() {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-bench-')));
  const versions = Object.fromEntries(Object.keys(FILES).map((file) => [file, 0]));
  const write = (file) => writeFileSync(join(root, file), FILES[file](versions[file]));
  Object.keys(FILES).forEach(write);
  return {
    root,
    async timeSave(page, file) {
      await pause(REST_MS);
      versions[file]++;
      const expected = `${Object.values(versions).join()} at `;
      const shown = page.waitForEvent('console', (message) => message.text().startsWith(expected));
      const savedAt = Date.now();
      write(file);
      return Number((await shown).text().slice(expected.length)) - savedAt;
    },
  };
}

async function addressOf(vite) {
  for await (const line of createInterface(vite.stdout)) {
    const [url] = /http:\/\/\S+/.exec(line) ?? [];
    if (url) return url;
  }
  assert.fail('Vite printed no address.');
}

export async function run() {
  const sites = { ours: await makeSite(), vite: await makeSite() };
  const session = await BrowserSession.launch({
    workspace: { root: sites.ours.root },
    storage: memoryStorage(),
    browser: { executablePath, args: QUIET_ARGS, viewport: VIEWPORT },
  });
  const browser = await chromium.launch({ executablePath, args: QUIET_ARGS });
  const env = { NO_COLOR: '1' };
  const vite = execaNode(VITE, ['--host', '127.0.0.1'], { cwd: sites.vite.root, env, reject: false });
  try {
    const url = await addressOf(vite);
    const { pageId } = await session.openLocalPreview({ path: 'index.html' });
    const pages = { ours: session.page(pageId), vite: await browser.newPage({ viewport: VIEWPORT }) };
    const connected = pages.vite.waitForEvent('console', (message) => message.text() === '[vite] connected.');
    await Promise.all([pages.vite.goto(url), connected]);
    const rows = [];
    for (const file of Object.keys(FILES)) {
      const rounds = await repeat(ROUNDS + 1, async (round) => {
        const times = {};
        for (const side of round % 2 ? ['ours', 'vite'] : ['vite', 'ours']) {
          times[side] = await sites[side].timeSave(pages[side], file);
        }
        return times;
      });
      const [ours, theirs] = ['ours', 'vite'].map((side) => rounds.slice(1).map((round) => round[side]));
      rows.push([file, spread(ours), spread(theirs), number(median(ours) / median(theirs))]);
    }
    return table(['saved file', 'Tabwarden, ms', 'Vite, ms', 'ratio'], rows);
  } finally {
    vite.kill();
    await Promise.all([vite, session.close(), browser.close()]);
    await Promise.all(Object.values(sites).map(({ root }) => rm(root, { recursive: true })));
  }
}
