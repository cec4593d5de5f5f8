import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isListening } from '../preview/ports.js';
import { refOf } from '../support/session.js';
import { copyOfProject, placeOf, processesIn, sessionIn, writeFiles } from './install.js';
import { projects } from './projects.js';
import { scaffolds } from './scaffolds.js';

const STEPS = [
  'opens',
  'edits show',
  'a click works',
  "a thrown error's line",
  "a component's file",
  "a CSS rule's line",
  'a compile error shows',
  'its fix shows',
  'no process left',
] as const;
type Step = (typeof STEPS)[number];

/** What docs/debugging.md lists as not working. These fail the run if they start to work, so that the docs stay true. */
const KNOWN_FAILURES: Record<string, Step[]> = {
  Angular: ["a CSS rule's line"],
  Astro: ["a component's file", "a CSS rule's line"],
};

/** Vite passes plain JavaScript through, so there it is the browser that objects. */
const ERROR = /The dev server reported an error|uncaught SyntaxError/;
const rows: string[][] = [];

afterAll(() => {
  const header = ['framework', 'version', 'command', ...STEPS];
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`);
  process.stdout.write(`\n${lines.join('')}\n`);
});

test.for(projects.map((project) => [project.name, project] as const))('%s', async ([name, project]) => {
  const row = [name, '', '', ...STEPS.map(() => 'not reached')];
  rows.push(row);
  const mark = (title: Step, cell: string) => row.splice(3 + STEPS.indexOf(title), 1, cell);
  const failures: Error[] = [];
  const step = async (title: Step, check: () => Promise<unknown>) => {
    const failure = await check().then(
      () => undefined,
      (error: Error) => error,
    );
    mark(title, failure ? '**no**' : 'yes');
    if (Boolean(failure) === (KNOWN_FAILURES[name]?.includes(title) ?? false)) return;
    failures.push(failure ?? new Error(`"${title}" works now, and is listed as a known failure.`));
  };

  const root = await copyOfProject(project.scaffold);
  const { version } = JSON.parse(readFileSync(join(root, 'node_modules', project.main, 'package.json'), 'utf8'));
  row[1] = `${project.main} ${version}`;
  const session = await sessionIn(root);
  const { pageId, text, data } = await session.openLocalPreview({ path: '.' });
  row[2] = `\`${data.preview.command}\``;
  const call = async (tool: string, args: object) => (await session.call(tool, { pageId, ...args })).text;
  const read = () => call('read_page', { full: true });
  /** Each read is the first call after its save, with no pause and no second try. */
  const readAfterSaving = (saved: Record<string, string>) => writeFiles(root, saved).then(read);
  const { files, heading, script = heading, styles = heading, component } = project;
  const edition = (word: string) => ({ [heading]: files[heading].replace('First', word) });
  const click = async (name: string) => call('click_element', { ref: refOf(await read(), `button "${name}"`) });
  const inspectHeading = (args = {}) => call('inspect_element', { selector: 'h1.edition', ...args });

  await step('opens', async () => {
    expect(text).toMatch(/^Opened/);
    expect(text).toContain(project.welcome);
    expect(data.preview).toMatchObject({ kind: 'dev-server', framework: project.framework });
    expect(data.preview.command).toMatch(new RegExp(`^${scaffolds[project.scaffold].manager} run `));
    // As printed: Next.js never becomes interactive at 127.0.0.1.
    expect(new URL(data.url).hostname).toBe('localhost');
  });
  await step('edits show', async () => {
    expect(await readAfterSaving(files)).toContain('# First edition');
    for (const word of ['Second', 'Third']) expect(await readAfterSaving(edition(word))).toContain(`# ${word} edition`);
  });
  await step('a click works', async () => expect(await click('Clicked 0')).toContain('Clicked 1'));
  if (!component) mark("a component's file", 'has none');
  else {
    await step("a component's file", async () => {
      // The element's own line, since its rules may name the same file.
      expect(/^heading .*/m.exec(await inspectHeading())?.[0]).toContain(` ${component}`);
    });
  }
  await step("a CSS rule's line", async () => {
    expect(await inspectHeading({ css: ['color'] })).toMatch(placeOf(files, styles, '.edition {'));
  });
  await step("a thrown error's line", async () => {
    expect(await click('Fail')).toMatch(placeOf(files, script, 'throw new Error'));
  });
  await step('a compile error shows', async () => {
    const broken = files[script].replace('function fail', 'const = ; $&');
    expect(await readAfterSaving({ [script]: broken })).toMatch(ERROR);
  });
  await step('its fix shows', async () => {
    const seen = await readAfterSaving({ [script]: files[script], ...edition('Fixed') });
    expect(seen).toContain('# Fixed edition');
    expect(seen).not.toMatch(ERROR);
  });
  await step('no process left', async () => {
    if (process.platform === 'linux') expect(processesIn(root)).not.toEqual([]);
    await session.close();
    const { port } = new URL(data.preview.url);
    expect([processesIn(root), await isListening(port), await isListening(port, '::1')]).toEqual([[], false, false]);
  });
  if (failures.length > 0) throw new AggregateError(failures, `${name}: ${failures.length} steps failed`);
});
