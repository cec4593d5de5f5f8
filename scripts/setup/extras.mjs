import { existsSync } from 'node:fs';
import { aptInstall, canUseApt } from './apt.mjs';
import { isOnPath, say } from './shell.mjs';

/** Debian packages that some tests need. A test file says that it needs one by holding its `mention`. */
export const EXTRAS = [
  {
    name: 'python3.11-doc',
    purpose: 'long real pages',
    mention: /python3\.11/,
    isPresent: () => existsSync('/usr/share/doc/python3.11/html/library/stdtypes.html'),
  },
  { name: 'xvfb', purpose: 'a screen for visible windows', mention: /xvfb/i, isPresent: () => isOnPath('Xvfb') },
  { name: 'openssl', purpose: 'test certificates', mention: /'openssl'/, isPresent: () => isOnPath('openssl') },
  { name: 'git', purpose: 'worktrees', mention: /\bgit\(|'git'/, isPresent: () => isOnPath('git') },
];

/** The same engine without Chromium's windows, whose drawing is most of what a short test costs. No test needs it. */
export const HEADLESS_SHELL = {
  name: 'chromium-headless-shell',
  purpose: 'quicker tests',
  isPresent: () => isOnPath('chromium-headless-shell'),
};

/** Installs what it can, and returns what is still missing. */
export function ensureExtras(extras) {
  const missing = () => extras.filter((extra) => !extra.isPresent());
  // One at a time: a distribution that lacks one package still gets the others.
  if (canUseApt()) for (const { name } of missing()) aptInstall([name]);
  for (const { name, purpose } of missing())
    say(`Missing: ${name} (${purpose}). On Debian 12: sudo apt install ${name}`);
  return missing();
}
