import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Driver } from '../support/driver.js';
import { isPending, ranToLimit, refsIn, wordsOf } from '../support/figures.js';
import { actOn } from './actions.js';
import { chromiumControls, controlsWithoutRef, hitTest, lostTexts, visibleTexts } from './oracles.js';

/** How long after a result the page is looked at again. */
const AFTERWARDS_MS = 3000;
/** These would end the login or the app, destroy its data, or make it ask a server elsewhere. */
const AVOIDED =
  /log ?out|sign ?(out|in)|shut|quit|drop\b|delete|empty|admin(istration|\/)|privileges|password|health|migrat|replicat|help|documentation|website|github|copilot|chat|agent|extension|palette|plugin|update|publish|clone|remote|print|report/i;

const FIELD_ROLES = /^(?:textbox|searchbox|combobox|spinbutton|listbox|draggable)$/;

export type Check =
  'untrue ok' | 'stale line' | 'lost text' | 'control without ref' | 'false refusal' | 'late change' | 'needless wait';

export interface Finding {
  check: Check;
  after: string;
  detail: string;
}

/** Clicks, types, chooses and drags at random from one page of an app. The same seed makes the same choices on the same pages. */
export async function crawl(page: Driver, tab: Page, { seed, steps }: { seed: string; steps: number }) {
  const findings: Finding[] = [];
  const { origin, href: start } = new URL(tab.url());
  let after = start;
  const note = (check: Check, details: string[]) => {
    const news = details.filter((detail) => !findings.some((found) => found.detail === detail));
    findings.push(...[...new Set(news)].map((detail) => ({ check, after, detail })));
  };

  /** Only what the browser reports both before and after the read is held against it. */
  const readAndCompare = async () => {
    const [texts, controls] = await Promise.all([visibleTexts(tab), chromiumControls(tab)]);
    const snapshot = await page.call('read_page', { full: true, urls: true });
    const [lost, missed] = [lostTexts(texts, snapshot), controlsWithoutRef(controls, snapshot)];
    if (lost.length > 0) note('lost text', common(lost, await visibleTexts(tab)));
    if (missed.length > 0)
      note('control without ref', common(missed, controlsWithoutRef(await chromiumControls(tab), snapshot)));
    return snapshot;
  };

  /** A read without `full` reuses earlier ones. Two fresh walks after it show whether the page is at rest. */
  const compareWithFreshWalk = async () => {
    const { text: reusing, data } = await page.attempt('read_page');
    const [first, second] = [await page.read(), await page.read()];
    const isComparable = (data as { kind?: string })?.kind === 'full' && first === second;
    const shown = (text: string) => text.split('\n').filter((line) => !line.startsWith('!'));
    const fresh = new Set(shown(first));
    const stale = shown(reusing).filter((line) => !fresh.has(line));
    if (isComparable && stale.length > 0) note('stale line', [stale.slice(0, 5).join('\n')]);
  };

  let snapshot = await readAndCompare();
  let known = '';
  for (let step = 0; step < steps; step++) {
    const choices = refsIn(snapshot).filter(({ shown, states }) => {
      const url = / url="([^"]*)"/.exec(states)?.[1] ?? origin;
      return new URL(url, origin).origin === origin && !AVOIDED.test(shown) && !/ (disabled|protected)/.test(states);
    });
    // Going for what has just appeared gets into menus and dialogs.
    const fresh = choices.filter(({ ref }) => !known.includes(`[${ref}]`));
    const pool = fresh.length > 0 ? fresh : choices;
    // Links outnumber fields, which would otherwise seldom have a turn.
    const fields = pool.filter(({ role, states }) => FIELD_ROLES.test(role) || / draggable/.test(states));
    const choice = pick(step % 2 === 0 && fields.length > 0 ? fields : pool, `${seed} ${step}`);
    if (!choice) break;
    known = snapshot;
    after = `${choice.shown} on ${tab.url()}`;

    const { result, untrue } = await actOn(page, tab, choice, choices, (items) => pick(items, `${seed} ${step} how`));
    if (untrue) note('untrue ok', [`${choice.shown}: ${untrue}\n${result.text.slice(0, 500)}`]);
    const click = page.calls[page.calls.length - 1];
    if ((result.data as { dialog?: object })?.dialog) await page.answer({ acceptModal: false });
    if (result.code === 'covered' || result.code === 'not_visible') {
      // For a drag, it may be the other end.
      const refused = /\be\d+/.exec(result.text)?.[0] ?? choice.ref;
      const verdict = await page.call('run_playwright_code', { code: hitTest(refused) });
      if (!verdict.includes('Result: false')) note('false refusal', [result.text]);
      await page.press('Escape');
    }

    if (result.code === 'not_editable') note('false refusal', [`${choice.shown}: ${result.text}`]);

    await sleep(AFTERWARDS_MS);
    if (!tab.url().startsWith(origin)) await page.goto(start.slice(origin.length));
    await compareWithFreshWalk();
    snapshot = await readAndCompare();
    if (result.status !== 'ok') continue;
    const late = untoldLines(snapshot, `${known}\n${result.text}`);
    if (late.length > 0 && !isPending(click)) note('late change', [late.slice(0, 5).join('\n')]);
    if (late.length === 0 && ranToLimit(click)) note('needless wait', [/^! pending: .*/m.exec(result.text)?.[0] ?? '']);
  }
  return findings;
}

/** Lines with a word that no result has shown. Numbers and ages are left out, since clocks tick, and so are our own notes. */
function untoldLines(snapshot: string, told: string) {
  const plain = (text: string) =>
    text.replace(/ url="[^"]*"|\d+ ?[a-z]+\.? ago|\d+|^(!|URL:) .*|<\/?page_data>/gm, ' ');
  const words = new Set(wordsOf(plain(told)));
  return snapshot.split('\n').filter((line) => wordsOf(plain(line)).some((word) => !words.has(word)));
}

function pick<Item>(items: Item[], seed: string): Item | undefined {
  return items[createHash('sha256').update(seed).digest().readUInt32BE() % items.length];
}

function common(first: string[], second: string[]) {
  return first.filter((item) => second.includes(item));
}
