import assert from 'node:assert/strict';
import { mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { Driver, PASSWORD } from '../support/apps.mjs';
import { launchSession } from '../support/session.mjs';
import { django } from './django.mjs';
import { maildev } from './maildev.mjs';
import { shaarli } from './shaarli.mjs';
import { sveltekit } from './sveltekit.mjs';

const ALL = [django, maildev, sveltekit, shaarli];
const wanted = process.env.BENCH_APPS?.split(',');

/** `BENCH_APPS=django,maildev` runs only those. */
export const PROJECTS = ALL.filter(({ name }) => !wanted || wanted.includes(name));

/** Makes a fresh copy of the app, records its flows as an agent would, and gives it to `work`. */
export async function withProject(app, work) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-bench-')));
  const run = (command, ...args) => execa(command, args, { cwd: root });
  const write = (path, text) => writeFile(join(root, path), text);
  const { preview, verify } = await app.create({ root, run, write });
  await run('git', 'init', '--quiet');
  const session = await launchSession({
    workspace: { root },
    limits: {},
    secrets: { PASSWORD: { value: PASSWORD, domains: ['127.0.0.1', 'localhost'] } },
    verify: { afterSave: false, sendSignIn: true, ...verify },
  });
  try {
    const { pageId } = await session.openLocalPreview({ path: '.', ...preview });
    const { origin } = new URL(session.page(pageId).url());
    const page = Object.assign(new Driver(session, origin), { pageId });
    await app
      .record(page, (name) => page.call('save_flow', { name }))
      .catch((cause) => {
        throw new Error(`The flows of ${app.name} were not recorded:\n${page.transcript().slice(-6000)}`, { cause });
      });
    /** Saves the edit, and returns its undo. */
    const edit = async (path, from, to) => {
      const before = await readFile(join(root, path), 'utf8');
      assert.ok(before.includes(from), `${path} does not hold ${from}`);
      await write(
        path,
        before.replace(from, () => to),
      );
      return () => write(path, before);
    };
    return await work({ session, page, origin, root, run, edit });
  } finally {
    await session.close();
    await rm(root, { recursive: true, force: true });
  }
}
