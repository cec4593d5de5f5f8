import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { ToolFailure } from './failure.js';
import { ignore } from './waiting.js';

/** The author and committer of the builder's commits. */
export interface BuilderIdentity {
  name: string;
  email: string;
}

interface GitOptions {
  input?: string;
  identity?: BuilderIdentity;
  /** An index file to use in place of the repository's. */
  index?: string;
  /** Exit code 1 is an answer, not a fault. */
  mayDiffer?: boolean;
}

/** The agent can write a project's hooks, so none runs. Signing would wait for a passphrase. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'core.quotePath=false',
  'commit.gpgSign=false',
  'merge.verifySignatures=false',
  'maintenance.auto=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** Room for a very large checkout. A filter that waits on a network must not hold every later operation. */
const TIMEOUT_MS = 600_000;

/** Set when the host itself runs in a hook, these would point git at another repository. */
const LOCATION_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

/** Runs git with no shell, and returns what it printed, less the last line end. */
export function git(
  cwd: string,
  args: string[],
  { input, identity, index, mayDiffer }: GitOptions = {},
): Promise<string> {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLE.test(name))),
    ...(identity && {
      GIT_AUTHOR_NAME: identity.name,
      GIT_AUTHOR_EMAIL: identity.email,
      GIT_COMMITTER_NAME: identity.name,
      GIT_COMMITTER_EMAIL: identity.email,
    }),
    ...(index && { GIT_INDEX_FILE: index }),
    // Or `git status` would rewrite the person's index.
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
  return new Promise((resolve, reject) => {
    const options = { env, maxBuffer: 256 * 1024 * 1024, timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile('git', [...SETTINGS, '-C', cwd, ...args], options, (cause, stdout, stderr) => {
      if (!cause || (mayDiffer && cause.code === 1)) resolve(stdout.replace(/\n$/, ''));
      else if (cause.code === 'ENOENT') reject(new ToolFailure('no_git', 'Git is not on PATH. Install it.', { cause }));
      else {
        const problem = cause.killed ? 'did not end in time, and was stopped' : 'failed';
        const message = `git ${args[0]} ${problem}. Fix what it names, or tell the person.`;
        reject(new ToolFailure('git_failed', message, { cause, content: stderr.trim() || cause.code?.toString() }));
      }
    });
    child.stdin?.on('error', ignore).end(input);
  });
}

/** The items of output that was asked for with `-z`. */
export async function gitList(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').filter(Boolean);
}
