// Checks real pages as they are, then plants faults in them. It needs a built package, and the apps of `test:apps`.
//
//   npx tsx test/checks/study/run.ts --out FOLDER [--seed N] [SITE or ./PROJECT ...]
//
// FOLDER gets a picture of each layout finding on an untouched page, outlined, to be judged by eye.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { BrowserSession, Finding } from 'tabwarden';
import { plantAndCheck } from '../plant.js';
import { project, SITES, type Visit } from './sites.js';

const LAYOUT = ['overflow', 'covered', 'overlap', 'clipped'];

const options = { out: { type: 'string', default: 'study' }, seed: { type: 'string', default: '1' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const totals = { pages: 0, layoutFindings: 0, planted: 0, found: 0 };
mkdirSync(values.out, { recursive: true });

function log(line: string) {
  console.log(line);
  appendFileSync(join(values.out, 'log.txt'), `${line}\n`);
}

/** The viewport with the finding's elements outlined. A box that a person cannot scroll is left as it is. */
async function picture(session: BrowserSession, pageId: string, { ref, otherRef }: Finding) {
  const mark = `(element, isFirst) => {
    const outline = isFirst ? '2px dashed red' : '2px dotted blue';
    element.animate([{ outline }, { outline }], { id: 'study', duration: 60000 });
    if (!isFirst) return;
    const fixed = [];
    for (let each = element; each; each = each.parentElement)
      fixed.push([each, each.scrollLeft, /hidden/.test(getComputedStyle(each).overflowY) ? each.scrollTop : undefined]);
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
    for (const [each, left, top] of fixed) each.scrollTo({ left, top, behavior: 'instant' });
  }`;
  const code = [ref, otherRef].flatMap((each, at) =>
    each ? `await page.getByRef('${each}').evaluate(${mark}, ${at === 0});` : [],
  );
  await session.call('run_playwright_code', { pageId, code: code.join('\n') });
  const { image } = await session.screenshotPage({ pageId });
  for (const frame of session.page(pageId).frames()) {
    await frame.evaluate('document.getAnimations().forEach((each) => each.id === "study" && each.cancel())');
  }
  return Buffer.from(image.data, 'base64');
}

const visit: Visit = async (session, pageId, name) => {
  totals.pages++;
  for (const device of ['desktop', 'phone']) {
    if (device === 'phone') await session.navigatePage({ pageId, device });
    const { data, text } = await session.checkPage({ pageId });
    log(`\n== ${name}: ${text.split('\n')[0]}`);
    for (const finding of data.findings) {
      const file =
        LAYOUT.includes(finding.kind) && `${`${name} ${device} ${++totals.layoutFindings}`.replace(/\W+/g, '-')}.png`;
      if (file) writeFileSync(join(values.out, file), await picture(session, pageId, finding));
      log(
        `${finding.kind}: ${finding.message} ×${finding.count}${finding.source ? ` (${finding.source})` : ''}${file ? ` -> ${file}` : ''}`,
      );
    }
  }
  await session.navigatePage({ pageId, device: 'desktop' });
  // Each page has a seed of its own, whichever sites are run.
  const seed = [...name].reduce((sum, letter) => sum + letter.charCodeAt(0), Number(values.seed) * 10_000);
  const faults = await plantAndCheck(session, pageId, seed);
  const missed = faults.filter(({ isFound }) => !isFound).map(({ recipe }) => recipe);
  totals.planted += faults.length;
  totals.found += faults.length - missed.length;
  log(`planted in ${name}: ${faults.length}; missed: ${missed.join(', ') || 'none'}`);
  for (const recipe of missed) {
    const element = session.page(pageId).locator(`[data-planted="${recipe}"]`);
    log(
      `  ${recipe}: ${(await element.evaluateAll((all) => all[0]?.outerHTML.slice(0, 400))) ?? 'the page has removed it'}`,
    );
  }
};

for (const name of positionals.length > 0 ? positionals : Object.keys(SITES)) {
  await (SITES[name] ?? project(name))(visit).catch((error) => {
    log(`${name} failed: ${error.message}`);
    process.exitCode = 1;
  });
}
log(JSON.stringify(totals));
