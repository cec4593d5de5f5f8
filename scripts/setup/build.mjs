import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, runInstalled, say } from './shell.mjs';

const CONFIGURATION = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsup.config.ts',
  'scripts/page-bundle.ts',
];

export function ensureBuild() {
  if (isBuilt()) return;
  say('Building.');
  if (!runInstalled('tsup/dist/cli-default.js', [], { stdio: ['ignore', 'ignore', 2] })) fail('The build failed.');
}

/** The declarations are written last, so they mark a whole build. A folder's time shows a deleted file. */
function isBuilt() {
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
  const builtAt = changedAt('dist/index.d.ts');
  return ['src', ...sources, ...CONFIGURATION].every((path) => changedAt(path) < builtAt);
}
