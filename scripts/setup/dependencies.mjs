import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run, say } from './shell.mjs';

export function ensureDependencies() {
  if (!needsInstall(root)) return;
  say('Installing the dependencies (npm ci).');
  // No dependency needs its install script, and the project's own would build twice.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!run('npm', args, { shell: process.platform === 'win32' })) fail('npm ci failed: see its message above.');
}

/** A linked node_modules belongs to another checkout, which `npm ci` would empty. */
export function needsInstall(project) {
  if (lstatSync(join(project, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  return Object.entries(packages).some(([path, locked]) => {
    if (path === '') return false;
    const installed = installedVersion(join(project, path));
    return installed === undefined ? !(locked.optional || locked.devOptional) : installed !== locked.version;
  });
}

function installedVersion(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version;
  } catch {
    return undefined;
  }
}
