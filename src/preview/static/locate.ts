import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { confine } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';
import { foldersUp, type Workspace } from '../paths.js';

export interface Location {
  /** The real path of the file to send. */
  file?: string;
  /** The file is the index of a folder. */
  isIndex?: boolean;
  /** Every place that was looked at: a file saved at any of them changes the answer. */
  tried: string[];
}

/**
 * Finds a decoded URL path under the workspace's root, or else under the page's folder and each folder above it.
 * So `../shared.css` works, and so does `/assets/app.js` on a site that lives in a subfolder. Throws on a refusal.
 */
export async function locate(workspace: Workspace, pageFolder: string, path: string): Promise<Location> {
  const tried: string[] = [];
  const bases = new Set([workspace.root, ...foldersUp(pageFolder, workspace.root)]);
  const names = path.endsWith('/') ? [] : [path, `${path}.html`];
  const indexes = [`${path}/index.html`, `${path}/index.htm`];
  for (const base of bases) {
    for (const name of [...names, ...indexes]) {
      const candidate = join(base, name);
      const file = await confine(workspace.root, candidate, workspace.isProtected);
      tried.push(candidate);
      if ((await stat(file).catch(ignore))?.isFile()) return { file, isIndex: indexes.includes(name), tried };
    }
  }
  return { tried };
}
