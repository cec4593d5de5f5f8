import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { execa } from 'execa';
import type { SessionOptions } from 'tabwarden';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';
import { type Scaffold, type ScaffoldName, scaffolds } from './scaffolds.js';

/** Shared by every checkout. What is in it is never run or edited: a test works on a copy. */
const cache = process.env.TABWARDEN_FRAMEWORKS_CACHE ?? envPaths('tabwarden-frameworks', { suffix: '' }).cache;

const MANAGERS: Scaffold = {
  manager: 'npm',
  files: { 'package.json': JSON.stringify({ dependencies: { pnpm: '10', yarn: '1', bun: '1' } }) },
};

const environment = {
  PATH: `${join(folderOf('managers', MANAGERS), 'node_modules', '.bin')}${delimiter}${process.env.PATH}`,
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NUXT_TELEMETRY_DISABLED: '1',
  ASTRO_TELEMETRY_DISABLED: '1',
  ASTRO_DISABLE_UPDATE_CHECK: 'true',
  NG_CLI_ANALYTICS: 'false',
  YARN_DISABLE_SELF_UPDATE_CHECK: 'true',
  npm_config_update_notifier: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

/** Named after the recipe, so that checkouts whose recipes differ do not undo each other's work. */
function folderOf(name: string, scaffold: Scaffold) {
  const recipe = JSON.stringify(scaffold, (_key, value) => (value instanceof RegExp ? value.source : value));
  return join(cache, `${name}-${createHash('sha256').update(recipe).digest('hex').slice(0, 8)}`);
}

export async function writeFiles(root: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), content);
  }
}

async function install(name: string, scaffold: Scaffold) {
  const cached = folderOf(name, scaffold);
  if (existsSync(cached)) return cached;
  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(join(cache, 'draft-'));
  const app = join(draft, 'app');
  const options = { env: { ...environment, NODE_ENV: undefined }, stdin: 'ignore' } as const;
  try {
    if ('files' in scaffold) await writeFiles(app, scaffold.files);
    else await execa('npx', ['--yes', ...scaffold.npx.split(' ')], { ...options, cwd: draft });
    for (const [path, fonts] of Object.entries(scaffold.webFonts ?? {})) {
      await writeFile(join(app, path), (await readFile(join(app, path), 'utf8')).replace(fonts, ''));
    }
    for (const [program, ...args] of (scaffold.steps ?? []).map((step) => step.split(' '))) {
      await execa(program, args, { ...options, cwd: app });
    }
    await execa(scaffold.manager, ['install'], { ...options, cwd: app });
    // Another checkout may have finished the same project first.
    await rename(app, cached).catch((error) => existsSync(cached) || Promise.reject(error));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return cached;
}

/** The project's folder in the cache, where it is scaffolded and installed on first use. */
async function installProject(name: ScaffoldName) {
  const scaffold: Scaffold = scaffolds[name];
  if (scaffold.manager !== 'npm') await install('managers', MANAGERS);
  return install(name, scaffold);
}

/** A copy of the project for one test. Its packages are hard links into the cache, where both are on one disk. */
export async function copyOfProject(name: ScaffoldName) {
  const [original, root] = await Promise.all([installProject(name), folder()]);
  for (const entry of readdirSync(original)) {
    const [from, to] = [join(original, entry), join(root, entry)];
    const isLinked = entry === 'node_modules' && !(await execa('cp', ['-al', from, root], { reject: false })).failed;
    if (!isLinked) await cp(from, to, { recursive: true, verbatimSymlinks: true });
  }
  return root;
}

/** With this, a dev server fetches nothing from the web. */
export const serverEnvironment = {
  ...environment,
  NODE_OPTIONS: `--import=${new URL('loopback-only.mjs', import.meta.url)}`,
};

export function sessionIn(root: string, options: SessionOptions = {}) {
  return launch({
    workspace: { root },
    policy: { network: { filter: true } },
    preview: { env: serverEnvironment, startTimeoutMs: 300_000 },
    limits: { navigationTimeoutMs: 120_000 },
    ...options,
  });
}

/** `path:line` of the one line of a file that holds `text`. */
export function placeOf(files: Record<string, string>, path: string, text: string) {
  const lines = files[path].split('\n').flatMap((line, index) => (line.includes(text) ? index + 1 : []));
  if (lines.length !== 1) throw new Error(`${path} has ${lines.length} lines with ${text}`);
  return new RegExp(`(?<![\\w/.-])${path.replace(/[.+]/g, '\\$&')}:${lines[0]}(?!\\d)`);
}

/** Found by their working folder, which is not how the product finds them. Linux alone tells it. */
export function processesIn(root: string) {
  return (existsSync('/proc') ? readdirSync('/proc') : []).filter((id) => {
    try {
      return `${readlinkSync(`/proc/${id}/cwd`)}/`.startsWith(`${root}/`);
    } catch {
      return false;
    }
  });
}
