import assert from 'node:assert/strict';
import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runExported } from '../support/apps.mjs';
import { spread, table } from '../support/format.mjs';
import { alternate, median, timed } from '../support/measure.mjs';
import { launchSession } from '../support/session.mjs';
import { withProject } from '../verify/project.mjs';
import { sveltekit } from '../verify/sveltekit.mjs';

const ROUNDS = 3;
const SIZES = [25, 200];
const FLOWS = {
  count: ['/', /button "Increase/, /button "Increase/, /button "Decrease/],
  about: ['/about', /link "Home/i, /link "About/i],
  guess: ['/sverdle', /button "c ?"/, /button "a ?"/, /button "back"/i],
  rules: ['/sverdle/how-to-play', /link "Sverdle/i, /link "[^"]*How to play/],
};
/** Each adds a comment, so that nothing changes but what the server sends. */
const SAVES = {
  none: undefined,
  'a file that one flow runs': ['src/routes/about/+page.ts', 'export const csr', '// Saved.\nexport const csr'],
  'a file that every flow runs': ['src/routes/Header.svelte', 'import { page }', '// Saved.\n\timport { page }'],
};

export const title = 'The speed of verify';
export const method = `Four flows are recorded in SvelteKit's demo, and each is also exported as a Playwright test. After each save, \`verify\` on
those flows and \`playwright test\` with one worker, its default on two cores, take turns, ${ROUNDS} times. The targets are 1 and, after a save that few
flows depend on, 3. The second table is one \`verify\` of static pages that all load the saved style sheet.`;

async function besideExports() {
  const sources = {};
  const record = async (page, save) => {
    for (const [name, [path, ...controls]] of Object.entries(FLOWS)) {
      page.pageId = '';
      await page.goto(path);
      for (const control of controls) await page.click(control);
      sources[name] = (await page.attempt('export_test')).data.source;
      await save(name);
      await page.call('close_page');
    }
  };
  return withProject({ ...sveltekit, record }, async ({ session, origin, edit }) => {
    const verify = async () => assert.match((await session.verify({ flows: Object.keys(FLOWS) })).text, /<unchanged>$/);
    const test = async () => {
      for (const outcome of Object.values(await runExported(sources, { baseURL: origin })))
        assert.equal(outcome, 'passed');
    };
    await verify();
    const rows = [];
    for (const [saved, change] of Object.entries(SAVES)) {
      const [ours, theirs] = await alternate(ROUNDS, [verify, test], async (check) => {
        if (change && check === verify) await edit(...change);
        return (await timed(check)).ms;
      });
      rows.push([saved, spread(ours), spread(theirs), median(theirs) / median(ours)]);
    }
    return table(['saved', 'verify, ms', 'exported tests, ms', 'times as fast'], rows);
  });
}

async function timeRoutes(size) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-bench-')));
  // Names that differ only by a number would count as the records of one list.
  const names = Array.from({ length: size - 1 }, (_, at) => String(at).replace(/\d/g, (digit) => 'abcdefghij'[digit]));
  const write = (name, body) =>
    writeFile(join(root, `${name}.html`), `<!doctype html><link rel=stylesheet href=style.css><h1>${name}</h1>${body}`);
  await write('index', names.map((name) => `<a href="${name}.html">${name}</a>`).join(' '));
  for (const name of names) await write(name, '<p>Some words.</p>');
  await writeFile(join(root, 'style.css'), 'h1 { color: navy }');
  const session = await launchSession({ workspace: { root }, verify: { maxRoutes: size, afterSave: false } });
  try {
    await session.openLocalPreview({ path: 'index.html' });
    await session.verify({});
    await writeFile(join(root, 'style.css'), 'h1 { color: #000080 }');
    const { ms, value } = await timed(() => session.verify({}));
    assert.match(value.text, new RegExp(`^Unchanged: ${size} routes`));
    return [size, ms, ms / size];
  } finally {
    await session.close();
    await rm(root, { recursive: true });
  }
}

export async function run() {
  const beside = await besideExports();
  console.error(beside);
  const rows = [];
  for (const size of SIZES) rows.push(await timeRoutes(size));
  return `${beside}\n\n${table(['routes', 'ms', 'ms a route'], rows)}`;
}
