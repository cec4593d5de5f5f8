import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

/** Shared by every checkout. It is not in a home folder, because Gitea runs as another user when the tests run as root. */
const CACHE = process.env.TABWARDEN_APPS_CACHE ?? '/var/tmp/tabwarden-apps';

/** Installs once for each `spec`, and returns the folder. */
export async function cached(spec: string, install: (folder: string) => Promise<unknown>) {
  // The @ of a scoped name does not start a version.
  const folder = join(CACHE, spec.replace(/(?<!^)[=@].*/, ''));
  const stamp = join(folder, '.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === spec) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  await install(folder);
  writeFileSync(stamp, spec);
  return folder;
}

/** Installs `name@version` and returns the folder of its commands. */
export async function fromNpm(spec: string) {
  const folder = await cached(spec, (prefix) => execa('npm', ['install', '--prefix', prefix, '--no-audit', spec]));
  return join(folder, 'node_modules', '.bin');
}

/** Installs `name=version`, with any packages that it needs and does not list, and returns the folder of its commands. */
export async function fromCondaForge(spec: string, ...alongside: string[]) {
  const folder = await cached(spec, (prefix) => {
    if (!which.sync('micromamba', { nothrow: true })) throw new Error(`Put micromamba on PATH to install ${spec}.`);
    return execa('micromamba', ['create', '--yes', '--prefix', prefix, '--channel', 'conda-forge', spec, ...alongside]);
  });
  return join(folder, 'bin');
}

/** Debian's packages cannot be moved to the cache, so they are installed on the system. */
export async function fromDebian(...packages: string[]) {
  const { stdout } = await execa('dpkg', ['--status', ...packages], { reject: false });
  if (stdout.match(/^Status: install ok installed$/gm)?.length === packages.length) return;
  const install = ['install', '--yes', '--no-install-recommends', ...packages];
  if (process.getuid?.() !== 0) throw new Error(`This app needs Debian 12 and: sudo apt-get ${install.join(' ')}`);
  await execa('apt-get', ['update']);
  await execa('apt-get', install, { env: { DEBIAN_FRONTEND: 'noninteractive' } });
}
