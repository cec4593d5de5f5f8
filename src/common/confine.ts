import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { dataFolders, PRIVATE_DOWNLOADS } from './data-folders.js';
import { denial, errorCode, invalidCall, ToolFailure } from './failure.js';
import { ignore } from './waiting.js';

const MAX_LINKS = 40;
const MAX_PATH = 4096;

/** Whether `path` is `root` or lies under it. It compares the text alone, so pass real paths. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as results show it: relative, with forward slashes. */
export function slashed(from: string, path: string): string {
  return relative(from, path).replaceAll(sep, '/');
}

/** Where a write to `path` would land. A link to a missing file counts: writing through it creates its target. */
async function realTarget(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    const isMissing = errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
    if (!isMissing || dirname(path) === path || links > MAX_LINKS) throw error;
  }
  const parent = await realTarget(dirname(path), links);
  const candidate = join(parent, basename(path));
  const target = await readlink(candidate).catch(ignore);
  return target === undefined ? candidate : realTarget(resolve(parent, target), links + 1);
}

/**
 * The real, absolute path of `path`, which need not exist.
 * Throws a denial if it leads out of `root`, or if it or its target is protected.
 */
export async function confine(
  root: string,
  path: string,
  isProtected: (relativePath: string) => boolean,
): Promise<string> {
  if (path.length > MAX_PATH) throw invalidCall(`A path can have at most ${MAX_PATH} characters.`);
  const shown = JSON.stringify(path);
  if (path.includes('\0')) throw invalidCall(`The path ${shown} holds a null character.`);
  const realRoot = await realpath(root);
  const named = resolve(realRoot, path);
  const real = await realTarget(named).catch((cause: unknown) => {
    if (!isInside(realRoot, named)) return named;
    throw new ToolFailure('bad_path', `The path ${shown} cannot be followed (${errorCode(cause)}).`, { cause });
  });
  if (!isInside(realRoot, real)) {
    throw denial('outside_workspace', `${shown} is outside the workspace. Use a file inside it.`);
  }
  if ([real, named].some((each) => isInside(realRoot, each) && isProtected(relative(realRoot, each)))) {
    throw denial('protected_file', `${shown} is a protected file. Ask the user for what you need from it.`);
  }
  if (dataFolderMatcher(realRoot)(real)) {
    throw denial(
      'protected_file',
      `${shown} is in the folder where the user's logins are kept, which is closed to you.`,
    );
  }
  return real;
}

/** Tells whether a real path is in a data folder. A host that puts a workspace inside one means it to be used. */
export function dataFolderMatcher(realRoot: string): (path: string) => boolean {
  const closed = dataFolders().map((folder) => (isInside(folder, realRoot) ? join(folder, PRIVATE_DOWNLOADS) : folder));
  return (path) => closed.some((folder) => isInside(folder.toLowerCase(), path.toLowerCase()));
}
