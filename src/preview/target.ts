import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { confine, isInside, slashed } from '../common/confine.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import { findProject, frameworkName, isBackendFront, type Project, projectIn } from './dev/project.js';
import { displayPath, fileAt, foldersUp, isHtml, type Workspace } from './paths.js';
import { routeOfSource } from './route.js';

/** What a preview is of. `path` is the real path that was asked for, and `page` the HTML file that stands for it. */
export type Target = { path: string } & ({ project: Project; page?: string } | { project?: undefined; page: string });

const WHAT_TO_GIVE = "Give the path of a project's folder, or of an .html or .htm file";
/** Files in these folders are a server's templates, and are not pages by themselves. */
const TEMPLATES = /(?:^|\/)_?(?:templates?|layouts|views|partials|includes|themes|jinja2)(?:\/|$)/i;
const NOT_SEARCHED = /^\.|^(?:node_modules|vendor|venv|__pycache__)$/;
const MAX_SEARCHED_FOLDERS = 200;
const MAX_SUGGESTIONS = 5;

/** The real path of what a call names. Throws a failure that says what is wrong with `path`. */
export async function findPath(workspace: Workspace, path: string): Promise<{ real: string; isFolder: boolean }> {
  if (typeof path !== 'string' || path.trim() === '') throw invalidCall(`${WHAT_TO_GIVE}.`);
  const name = JSON.stringify(path);
  if (/^https?:\/\//i.test(path)) {
    throw invalidCall(`${name} is a URL. ${WHAT_TO_GIVE}, and the URL as "url".`);
  }
  const named = /^file:\/\//i.test(path) ? fileAt(path) : path;
  if (named === undefined) throw invalidCall(`${name} is not the URL of a local file. Give the file's path.`);
  const real = await confine(workspace.root, named, workspace.isProtected);
  const stats = await stat(real).catch(ignore);
  if (stats?.isDirectory() || stats?.isFile()) return { real, isFolder: stats.isDirectory() };
  throw new ToolFailure('not_found', `${name} does not exist in the workspace. Check the path, or create it.`);
}

/** What a path stands for, launch files aside. Nothing for a folder that is neither a project nor a site. */
export async function findTarget(workspace: Workspace, real: string, isFolder: boolean): Promise<Target | undefined> {
  if (isFolder) return folderTarget(workspace, real);
  if (!isHtml(real)) {
    const name = JSON.stringify(slashed(workspace.root, real));
    throw invalidCall(`${name} is not an .html or .htm file. ${await adviceOn(workspace, real)}`);
  }
  return targetIn(workspace, await servedProject(workspace, dirname(real)), real, real);
}

/** A back end does not serve the HTML files that lie in its project, such as a report, unless they are its templates. */
function targetIn(
  workspace: Workspace,
  project: Project | undefined,
  path: string,
  page: string | undefined,
): Target | undefined {
  if (project && page && isBackendFront(project) && !workspace.namedServers.has(project.folder)) {
    if (TEMPLATES.test(slashed(project.folder, page))) return { path, project };
    if (path !== project.folder) return { path, page };
  }
  if (project) return { path, page, project };
  return page === undefined ? undefined : { path, page };
}

async function folderTarget(workspace: Workspace, path: string): Promise<Target | undefined> {
  const page = await indexOf(workspace, path);
  const project = await servedProject(workspace, path);
  if (project) return targetIn(workspace, project, path, page);
  // Beside an index.html, a "start" script may well be no web server: Electron's is not.
  const own = await projectIn(path);
  if (own.script && (own.script === 'dev' || !page)) return { path, page, project: own };
  return page === undefined ? undefined : { path, page };
}

/** The nearest project that has a known framework, or a server that the host named. */
async function servedProject({ root, namedServers }: Workspace, folder: string): Promise<Project | undefined> {
  const project = await findProject(root, folder);
  const named = foldersUp(folder, root).find((each) => namedServers.has(each));
  return named && (!project || isInside(project.folder, named)) ? projectIn(named) : project;
}

async function indexOf({ root, isProtected }: Workspace, folder: string): Promise<string | undefined> {
  for (const name of ['index.html', 'index.htm']) {
    const file = await confine(root, join(folder, name), isProtected).catch(ignore);
    if (file && (await stat(file).catch(ignore))?.isFile()) return file;
  }
  return undefined;
}

async function adviceOn(workspace: Workspace, file: string): Promise<string> {
  for (const folder of foldersUp(dirname(file), workspace.root)) {
    const target = await folderTarget(workspace, folder);
    if (!target) continue;
    const { project } = target;
    if (!project) return `Give the page that loads it: ${callFor(workspace, target.page)}.`;
    const route = routeOfSource(frameworkName(project), slashed(project.folder, file));
    const call = `Give its project's folder: ${callFor(workspace, project.folder, route)}`;
    if (route === undefined) return `${call}. Add "route" for a page other than the home page.`;
    return route.includes('[') ? `${call}, with a value in place of each [name].` : `${call}.`;
  }
  return "Give the page that loads it, or its project's folder.";
}

/** Looks below the folder, shallowest first, for what could be previewed. */
export async function refuseFolder(workspace: Workspace, top: string): Promise<never> {
  const name = JSON.stringify(displayPath(workspace.root, top));
  const found: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    if (found.length >= MAX_SUGGESTIONS) break;
    if (await folderTarget(workspace, folder)) {
      found.push(folder);
      continue;
    }
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (
        NOT_SEARCHED.test(entry.name) ||
        TEMPLATES.test(entry.name) ||
        workspace.isProtected(slashed(workspace.root, path))
      )
        continue;
      if (entry.isFile() && isHtml(path)) found.push(path);
      else if (entry.isDirectory() && folders.length < MAX_SEARCHED_FOLDERS) folders.push(path);
    }
  }
  const lack = `${name} is a folder with no index.html, no "dev", "start" or "serve" script, and no framework that is known.`;
  const calls = found.slice(0, MAX_SUGGESTIONS).map((path) => callFor(workspace, path));
  if (calls.length === 0)
    throw invalidCall(`${lack} Give the "command" that starts its server, or the "url" where that runs.`);
  const details = { status: 'invalid_call', content: calls.join('\n') } as const;
  throw new ToolFailure('invalid_arguments', `${lack} These calls open what is inside it.`, details);
}

function callFor({ root }: Workspace, path: string, route?: string): string {
  return `open_local_preview ${JSON.stringify({ path: displayPath(root, path), route })}`;
}
