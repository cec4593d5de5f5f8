import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { foldersUp, namesIn } from '../paths.js';

/** The two copies of a workspace in `builder` mode. Outside a task they are the same folder. */
export interface Copies {
  /** The folder that tools work in. */
  root: string;
  /** The person's own. */
  workingCopy: string;
}

/** The files that a dev server reads. The pattern also keeps anything but such a name out of our own text. */
const ENV_FILE = /^\.env(?:\.(?:development|dev))?(?:\.local)?$/;

/** What a preview of the task's worktree lacks, of what the person's own copy of `project` has. */
export function describeWorktree({ root, workingCopy }: Copies, project: string, hasFailed: boolean): string[] {
  const missing = foldersUp(project, root).flatMap((folder) =>
    namesIn(join(workingCopy, relative(root, folder))).filter((name) => !existsSync(join(folder, name))),
  );
  const envFiles = [...new Set(missing.filter((name) => ENV_FILE.test(name)))];
  return [
    envFiles.length > 0 &&
      `The worktree lacks ${envFiles.join(' and ')}, which the working copy has but git does not track, so those variables are unset. If the app needs them, ask the user.`,
    hasFailed &&
      !foldersUp(project, root).some((folder) =>
        namesIn(join(folder, 'node_modules')).some((name) => name[0] !== '.'),
      ) &&
      'The worktree has no installed packages of its own. If the error is about a package, install them in it.',
  ].filter((note) => typeof note === 'string');
}

/** For a tab that shows another copy than the one that tools work in. */
export function describeOtherCopy({ root, workingCopy }: Copies, pageId: string, shown: string): string {
  const advice = `Call open_local_preview for ${root === workingCopy ? 'the working copy' : "this task's worktree"}.`;
  if (shown === workingCopy) {
    return `Page ${pageId} shows the user's working copy, without the edits in this task's worktree. ${advice}`;
  }
  const which = existsSync(shown) ? 'the worktree of a task that is not the current one' : 'a worktree that is gone';
  return `Page ${pageId} shows ${which}. ${advice}`;
}
