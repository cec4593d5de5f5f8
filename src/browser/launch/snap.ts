import { mkdir, mkdtemp, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ignore } from '../../common/waiting.js';

const MAX_SCRIPT_BYTES = 64 * 1024;

/**
 * A snap has a temporary folder of its own, so what it downloads to the usual one is out of our sight. For a browser that
 * is a snap, this makes a folder in the one place that both can use.
 */
export async function makeSnapDownloadsDir(executablePath: string): Promise<string | undefined> {
  const name = process.platform === 'linux' ? await snapNameOf(executablePath).catch(ignore) : undefined;
  if (!name) return undefined;
  const common = join(homedir(), 'snap', name, 'common');
  await mkdir(common, { recursive: true });
  return mkdtemp(join(common, 'tabwarden-downloads-'));
}

/** A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a script that runs such a command. */
async function snapNameOf(path: string): Promise<string | undefined> {
  const real = await realpath(path);
  if (basename(real) === 'snap') return /^[^.]+/.exec(basename(path))?.[0].replace(/-browser$/, '');
  if ((await stat(real)).size > MAX_SCRIPT_BYTES) return undefined;
  return /^\s*exec\s+\S*\/snap\/bin\/([\w-]+)/m.exec(await readFile(real, 'utf8'))?.[1];
}
