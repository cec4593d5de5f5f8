import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PolicyEngine } from 'tabwarden';
import { afterAll, expect, test } from 'vitest';
import { isListening } from '../preview/ports.js';
import { launch, refOf } from '../support/session.js';
import { environment, installProject } from './install.js';
import { projects } from './projects.js';

const STEPS = [
  'opens',
  'a click works',
  'an edit shows',
  'an error shows',
  'its fix shows',
  'no process left',
] as const;
/** Vite passes plain JavaScript through, so there it is the browser that objects. */
const ERROR = /The dev server reported an error|uncaught SyntaxError/;
const rows: string[][] = [];

afterAll(() => {
  const header = ['framework', 'version', 'command', ...STEPS];
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`);
  process.stdout.write(`\n${lines.join('')}\n`);
});

/** Found by their working folder, which is not how the product finds them. Linux alone tells it. */
function processesIn(root: string) {
  return (existsSync('/proc') ? readdirSync('/proc') : []).filter((id) => {
    try {
      return `${readlinkSync(`/proc/${id}/cwd`)}/`.startsWith(`${root}/`);
    } catch {
      return false;
    }
  });
}

test.for(projects.map((project) => [project.name, project] as const))('%s', async ([name, project]) => {
  const row = [name, '', '', ...STEPS.map(() => 'not reached')];
  rows.push(row);
  const failures: Error[] = [];
  const step = async (title: (typeof STEPS)[number], check: () => Promise<void>) => {
    const failure = await check().catch((error: Error) => error);
    row[3 + STEPS.indexOf(title)] = failure ? '**no**' : 'yes';
    if (failure) failures.push(failure);
  };

  const root = await installProject(project);
  const { version } = JSON.parse(readFileSync(join(root, 'node_modules', project.main, 'package.json'), 'utf8'));
  row[1] = `${project.main} ${version}`;
  const session = await launch({
    workspace: { root },
    policy: new PolicyEngine({ network: { filter: true } }),
    preview: {
      env: { ...environment, NODE_OPTIONS: `--import=${new URL('loopback-only.mjs', import.meta.url)}` },
      startTimeoutMs: 300_000,
    },
  });
  const { pageId, text, data } = await session.openLocalPreview({ path: project.page });
  row[2] = `\`${data.preview.command}\``;
  /** Each look is the first call after its save, with no pause and no second try. */
  const lookAfterSaving = async (content: string) => {
    writeFileSync(join(root, project.source), content);
    return (await session.call('read_page', { pageId, full: true })).text;
  };
  const source = project.files[project.source];

  await step('opens', async () => {
    expect(text).toContain('# First edition');
    expect(data.preview).toMatchObject({ kind: 'dev-server', framework: name });
    expect(data.preview.command).toMatch(new RegExp(`^${project.manager} run `));
    // As printed: Next.js never becomes interactive at 127.0.0.1.
    expect(new URL(data.url).hostname).toBe('localhost');
  });
  await step('a click works', async () => {
    expect((await session.clickElement({ pageId, ref: refOf(text, 'button "Clicked 0"') })).text).toContain(
      'Clicked 1',
    );
  });
  await step('an edit shows', async () => {
    for (const word of ['Second', 'Third']) {
      expect(await lookAfterSaving(source.replace('First', word))).toContain(`# ${word} edition`);
    }
  });
  await step('an error shows', async () => {
    const broken = source.replace(/(let|const) (?=\[?clicks)|export class/, 'const = ; $&');
    expect(await lookAfterSaving(broken)).toMatch(ERROR);
  });
  await step('its fix shows', async () => {
    const seen = await lookAfterSaving(source.replace('First', 'Mended'));
    expect(seen).toContain('# Mended edition');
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
