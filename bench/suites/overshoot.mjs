import { browse } from '../contenders/tabwarden.mjs';
import { APP_TASKS, perform } from '../support/app-tasks.mjs';
import { APPS, SESSION_OPTIONS, withApp } from '../support/apps.mjs';
import { table } from '../support/format.mjs';
import { median } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';

const LATER_VISITS = 3;

/** Set BENCH_STEPS to see each step's time and overshoot. */
const SHOWS_STEPS = Boolean(process.env.BENCH_STEPS);

export const title = 'Overshoot';

export const method = `
The overshoot is the time from the last change that a call caused to its result. A script in the page notes when the DOM
was last changed, a field last took input, or an animation last ended. A call that changed nothing counts whole. The steps
are those of the tasks on real applications: each task once in a new session, and ${LATER_VISITS} more times with what that
session has learned. The target is a median of 50 ms, with nine in ten under 250 ms.`;

/** An attribute that is set to the value that it has changes nothing. */
const NOTE_CHANGES = `{
  const note = () => { window.changedAt = Date.now() };
  const isChange = ({ type, target, attributeName, oldValue }) => type !== 'attributes' || target.getAttribute(attributeName) !== oldValue;
  new MutationObserver((records) => records.some(isChange) && note())
    .observe(document, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  for (const type of ['input', 'transitionend', 'animationend']) addEventListener(type, note, true);
}`;

export async function run() {
  const steps = [];
  for (const [name, suite] of Object.entries(APP_TASKS)) {
    const app = APPS.find((each) => each.name === name);
    steps.push(...(await withApp(app, (running) => measure(name, suite, running))));
  }
  const rows = ['all', ...Object.keys(APP_TASKS)].map((app) => [
    app,
    ...[true, false].flatMap((isFirst) => {
      const chosen = steps.filter((step) => step.isFirst === isFirst && [step.app, 'all'].includes(app));
      const sorted = chosen.map(({ ms }) => ms).sort((a, b) => a - b);
      return [sorted.length, median(sorted), sorted[Math.ceil(sorted.length * 0.9) - 1]];
    }),
  ]);
  const columns = ['steps', 'median, ms', 'nine in ten, ms'];
  return table(
    ['app', ...['first visit', 'later'].flatMap((visit) => columns.map((it, at) => (at ? it : `${visit}: ${it}`)))],
    rows,
  );
}

async function measure(app, { signIn = [], tasks }, { url }) {
  const session = await launchSession({ secrets: SESSION_OPTIONS.secrets });
  const steps = [];
  let page;
  let visit;
  const driver = browse(async (tool, input) => {
    const calledAt = Date.now();
    const { status, text, pageId } = await session.call(tool, input);
    const endedAt = Date.now();
    if (status !== 'ok') throw new Error(`${tool} was ${status}: ${text}`);
    page ??= session.page(pageId);
    if (visit === undefined || tool === 'read_page') return text;
    const changes = await Promise.all(
      page.frames().map((frame) => frame.evaluate('window.changedAt ?? 0').catch(() => 0)),
    );
    // A change that came after the result hides the one before it, so that step counts whole.
    const last = Math.max(calledAt, ...changes.filter((at) => at <= endedAt));
    steps.push({ app, isFirst: visit === 0, ms: endedAt - last });
    if (SHOWS_STEPS) console.error(app, visit, tool, input.url ?? input.ref, endedAt - calledAt, endedAt - last);
    return text;
  });
  try {
    await driver.open('about:blank');
    await page.addInitScript(NOTE_CHANGES);
    await perform(driver, url, signIn);
    let runs = 0;
    for (visit = 0; visit <= LATER_VISITS; visit++) {
      for (const task of Object.values(tasks)) await perform(driver, url, task.steps(`n${++runs}x`));
    }
    return steps;
  } finally {
    await session.close();
  }
}
