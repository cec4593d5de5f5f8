import { realpath } from 'node:fs/promises';
import { isInside, slashed } from '../../common/confine.js';
import { ignore } from '../../common/waiting.js';
import { foldersUp } from '../paths.js';
import { FRAMEWORKS, runsFramework } from './frameworks.js';
import { type DeclaredProcess, LAUNCH_JSON, PROCFILE, readLaunchJson, readProcfile } from './launch-files.js';
import { type Project, projectIn } from './project.js';
import { StartFailure } from './start-failure.js';

const BACK_END = /(?<![a-z])(?:api|back-?end|worker)(?![a-z])/i;
const FRONT_END = /(?<![a-z])(?:front-?end|front|client|web|ui)(?![a-z])/i;
/** A launch file also lists other ways to run the same app. */
const NOT_FOR_DEVELOPMENT = /(?<![a-z])(?:prod(?:uction)?|preview|build|dist|storybook|tests?|e2e|studio)(?![a-z])/i;

/**
 * The project that a launch file describes for this folder: the folder's own file, or one above that has a process for
 * it. Throws a {@link StartFailure} if that file is broken.
 */
export async function findDeclaredProject(root: string, folder: string): Promise<Project | undefined> {
  for (const top of foldersUp(folder, root)) {
    const configurations = await inWorkspace(root, await readLaunchJson(top));
    const chosen =
      top === folder ? await likeliestFrontEnd(configurations) : await processFor(folder, top, configurations);
    if (chosen) {
      const processes = [chosen, ...(await companionsOf(chosen, configurations))];
      const declared = { source: LAUNCH_JSON, top, processes, isFrontChosen: top !== folder };
      return { ...(await projectIn(top === folder ? chosen.cwd : folder)), declared };
    }
    const processes = top === folder ? await readProcfile(top) : [];
    const front = await likeliestFrontEnd(processes);
    if (!front) continue;
    const declared = { source: PROCFILE, top, processes: [front, ...processes.filter((each) => each !== front)] };
    return { ...(await projectIn(top)), declared };
  }
  return undefined;
}

/** Those whose folder is there. A shared file may also name folders of its author's machine. */
async function inWorkspace(root: string, processes: DeclaredProcess[]): Promise<DeclaredProcess[]> {
  const found: DeclaredProcess[] = [];
  for (const each of processes) {
    const cwd = await realpath(each.cwd).catch(ignore);
    if (cwd && isInside(root, cwd)) found.push({ ...each, cwd });
  }
  if (found.length > 0 || processes.length === 0) return found;
  throw new StartFailure('broken_launch_file', `No "cwd" in ${LAUNCH_JSON} is a folder of the workspace. Fix it.`);
}

async function likeliestFrontEnd(processes: DeclaredProcess[]): Promise<DeclaredProcess | undefined> {
  const ranks = await Promise.all(
    processes.map(async (each): Promise<number> => {
      if (NOT_FOR_DEVELOPMENT.test(each.name)) return 0;
      if (BACK_END.test(each.name)) return 1;
      return FRONT_END.test(each.name) || (await isFrontEnd(each)) ? 3 : 2;
    }),
  );
  return processes[ranks.indexOf(Math.max(...ranks))];
}

/** The process that works in the folder, or names it or its package, as `--prefix web` and `--filter @shop/web` do. */
async function processFor(folder: string, top: string, all: DeclaredProcess[]): Promise<DeclaredProcess | undefined> {
  const names = [slashed(top, folder), `./${slashed(top, folder)}`, (await projectIn(folder)).manifest?.name];
  const isFor = ({ cwd, command }: DeclaredProcess): boolean =>
    cwd === folder ||
    command
      .split(/[\s=']/)
      .slice(1)
      .some((word) => names.includes(word));
  return likeliestFrontEnd(all.filter(isFor));
}

/** What runs beside the front end: neither another front end, nor another way to run something that is already there. */
async function companionsOf(front: DeclaredProcess, all: DeclaredProcess[]): Promise<DeclaredProcess[]> {
  const hasFrontEnd = await isFrontEnd(front);
  const kept = [front];
  for (const each of all) {
    const clashes = kept.some((other) => other === each || (other.port !== undefined && other.port === each.port));
    if (clashes || NOT_FOR_DEVELOPMENT.test(each.name)) continue;
    if (BACK_END.test(each.name) || !hasFrontEnd || !(await isFrontEnd(each))) kept.push(each);
  }
  return kept.slice(1);
}

async function isFrontEnd({ command, cwd }: DeclaredProcess): Promise<boolean> {
  const scripts = (await projectIn(cwd)).manifest?.scripts ?? {};
  const text = scripts[/^\w+ (?:run )?(\S+)/.exec(command)?.[1] ?? ''];
  return FRAMEWORKS.some((framework) => runsFramework(typeof text === 'string' ? text : command, framework));
}
