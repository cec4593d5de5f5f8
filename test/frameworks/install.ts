import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { execa } from 'execa';
import { type Scaffold, type ScaffoldName, scaffolds } from './scaffolds.js';

/** Shared by every checkout. What is in it is never run or edited: a test works on a copy. */
export const cache = process.env.TABWARDEN_FRAMEWORKS_CACHE ?? envPaths('tabwarden-frameworks', { suffix: '' }).cache;

const MANAGERS: Scaffold = {
  manager: 'npm',
  files: { 'package.json': JSON.stringify({ dependencies: { pnpm: '10', yarn: '1', bun: '1' } }) },
};

export const environment = {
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
  const folder = folderOf(name, scaffold);
  if (existsSync(folder)) return folder;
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
    await execa(scaffold.manager, ['install'], { ...options, cwd: app });
    // Another checkout may have finished the same project first.
    await rename(app, folder).catch((error) => existsSync(folder) || Promise.reject(error));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

/** The project's folder in the cache, where it is scaffolded and installed on first use. */
export async function installProject(name: ScaffoldName) {
  const scaffold: Scaffold = scaffolds[name];
  if (scaffold.manager !== 'npm') await install('managers', MANAGERS);
  return install(name, scaffold);
}
