import { isOnPath, run, say } from './shell.mjs';

let listsAreFresh = false;

export function canUseApt() {
  return process.getuid?.() === 0 && isOnPath('apt-get');
}

/** Returns whether the packages were installed. */
export function aptInstall(packages) {
  say(`Installing ${packages.join(', ')} with apt.`);
  const apt = (...args) =>
    run('apt-get', ['-qq', '-y', '-o', 'DPkg::Lock::Timeout=120', ...args], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: ['ignore', 'ignore', 2],
    });
  if (!listsAreFresh) listsAreFresh = apt('update');
  // Slim images tell dpkg to drop /usr/share/doc, where Python's manual lives.
  const keepManual = 'Dpkg::Options::=--path-include=/usr/share/doc/python3.11*';
  return apt('-o', keepManual, 'install', '--reinstall', '--no-install-recommends', ...packages);
}
