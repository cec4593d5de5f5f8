import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run, say } from './shell.mjs';

const CONFIGURATION = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsup.config.ts',
  'scripts/build.mjs',
  'scripts/page-bundle.ts',
];

export function ensureBuild() {
  if (isBuilt()) return;
  say('Building.');
  if (!run(process.execPath, [join(root, 'scripts/build.mjs')])) fail('The build failed.');
}

/** The declarations are written last, so they mark a whole build. A folder's time shows a deleted file. */
function isBuilt() {
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
  const builtAt = changedAt('dist/index.d.cts');
  return ['src', ...sources, ...CONFIGURATION].every((path) => changedAt(path) < builtAt);
}
