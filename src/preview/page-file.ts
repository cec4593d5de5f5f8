import { stat } from 'node:fs/promises';
import { confine } from '../common/confine.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { fileAt, isHtml, type Workspace } from './paths.js';

/** The real path of the page to preview. Throws a failure that names what is wrong with `path`. */
export async function pageFile(workspace: Workspace, path: string): Promise<string> {
  if (typeof path !== 'string' || path.trim() === '') throw invalidCall('Give the path of an .html or .htm file.');
  const name = JSON.stringify(path);
  if (/^https?:\/\//i.test(path)) {
    throw invalidCall(`${name} is an address. Give the path of an .html or .htm file in the workspace.`);
  }
  const named = /^file:\/\//i.test(path) ? fileAt(path) : path;
  if (named === undefined) throw invalidCall(`${name} is not the address of a local file. Give the file's path.`);
  const file = await confine(workspace.root, named, workspace.isProtected);
  const stats = await stat(file).catch(ignore);
  if (stats?.isDirectory()) throw invalidCall(`${name} is a folder. Give an .html or .htm file inside it.`);
  if (!isHtml(file)) throw invalidCall(`${name} is not an .html or .htm file. Give the page that loads it.`);
  if (!stats?.isFile()) {
    throw new ToolFailure(
      'not_found',
      `The file ${name} does not exist in the workspace. Check the path, or create it.`,
    );
  }
  return file;
}
