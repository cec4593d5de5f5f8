import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Project } from './projects.js';

/** Set the variable to keep the installs between runs. */
const cache = process.env.TABWARDEN_FRAMEWORKS_CACHE ?? join(realpathSync(tmpdir()), 'tabwarden-frameworks');

export const environment = {
  PATH: `${join(cache, 'managers', 'node_modules', '.bin')}${delimiter}${process.env.PATH}`,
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

async function install(name: string, manager: string, manifest: object, files: Record<string, string> = {}) {
  const root = join(cache, name);
  const text = JSON.stringify({ name: 'counter', private: true, ...manifest });
  for (const [path, content] of Object.entries({ ...files, 'package.json': text })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const stamp = join(root, 'node_modules', '.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === text) return root;
  await execa(manager, ['install'], { cwd: root, env: environment });
  writeFileSync(stamp, text);
  return root;
}

/** Writes the project afresh, installs it with its own package manager, and returns its folder. */
export async function installProject({ name, manager, scripts, dependencies, manifest, files }: Project) {
  await install('managers', 'npm', { dependencies: { pnpm: '10', yarn: '1', bun: '1' } });
  return install(name.toLowerCase().replace(/\W/g, '-'), manager, { scripts, dependencies, ...manifest }, files);
}
