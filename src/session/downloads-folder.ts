import { join, resolve } from 'node:path';
import { confine, isInside } from '../common/confine.js';
import { defaultDataDir, PRIVATE_DOWNLOADS, realFolder } from '../common/data-folders.js';

interface Folders {
  root: string;
  /** The `downloadsDir` option. */
  given: string | undefined;
  dataFolder: string | undefined;
}

/** Where a download is saved. One from a private tab never goes where the agent's tools can read it. */
export async function downloadsFolder({ root, given, dataFolder }: Folders, isPrivate: boolean): Promise<string> {
  const chosen = given === undefined ? undefined : resolve(root, given);
  if (isPrivate && (chosen === undefined || isInside(root, realFolder(chosen)))) {
    return join(dataFolder ?? defaultDataDir(), PRIVATE_DOWNLOADS);
  }
  // The usual folder is the project's, which may have made it a link to any other.
  return chosen ?? confine(root, join('.tabwarden', 'downloads'), () => false);
}
