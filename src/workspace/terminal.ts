import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import which from 'which';
import { z } from 'zod';
import { describeHeldBack } from '../common/child-environment.js';
import { ToolFailure } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { type ProcessExit, type ProcessTree, startProcessTree } from '../common/process-tree.js';
import { clip, oneLine } from '../common/text.js';
import { ignore, untilAborted, withTimeout } from '../common/waiting.js';
import { defineTool, type ToolContext, type ToolDefinition, type ToolOutput } from '../tools/tool.js';
import type { ChangeLog } from './change-log.js';
import { contentChars } from './read-file.js';
import { TerminalOutput } from './terminal-output.js';

/** How `run_in_terminal` runs commands. */
export interface TerminalOptions {
  /** Bash by default; on Windows, the one that comes with Git. The command rules read Bash syntax only. */
  shell?: string;
  /** Laid over the host's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** The host's variables that commands get although they look like credentials. The others are held back. */
  passEnv?: readonly string[];
  /** The deadline for a call that names none: 120,000 by default. */
  timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 3_600_000;
/** No one is there to page through output or to answer a prompt. */
const UNATTENDED = { NO_COLOR: '1', TERM: 'dumb', PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' };
/** At level 0, Bash takes the socket that Node gives it for a remote login, and loads aliases from ~/.bashrc. */
const NESTED_SHELL = { SHLVL: '1' };
/** The longest argument that Linux passes to a program. */
const MAX_COMMAND_BYTES = 131_071;

const commandArgument = z
  .string()
  .refine((command) => command.trim() !== '', 'must not be blank')
  .refine((command) => !command.includes('\0'), 'must not hold a null character')
  .refine(
    (command) => Buffer.byteLength(command) <= MAX_COMMAND_BYTES,
    `must be at most ${MAX_COMMAND_BYTES} bytes; put a longer one in a script`,
  );

export class Terminal {
  readonly #options: TerminalOptions;
  readonly #log: ChangeLog;
  readonly #running = new Set<ProcessTree>();
  #hasFailed = false;

  constructor(log: ChangeLog, options: TerminalOptions = {}) {
    this.#options = options;
    this.#log = log;
  }

  tool(): ToolDefinition {
    const { timeoutMs: usualTimeout = DEFAULT_TIMEOUT_MS } = this.#options;
    return defineTool({
      name: 'run_in_terminal',
      description:
        'Run a Bash command in a new shell, with no input, and get its exit code and the end of its output. ' +
        'Whatever it started ends with it, so it cannot leave a server running.',
      input: z.object({
        command: commandArgument,
        cwd: z.string().optional().describe('A folder in the workspace; its root by default'),
        timeoutMs: z.int().min(1).max(MAX_TIMEOUT_MS).optional().describe(`${usualTimeout} by default`),
      }),
      effect: 'change',
      kind: 'command',
      // It has a deadline of its own, and may be silent until then.
      timeoutMs: Number.POSITIVE_INFINITY,
      touches: { commands: ['command'], paths: ['cwd'] },
      label: ({ command }) => localized('Run {0}', clip(oneLine(command), 120)),
      run: async ({ command, cwd, timeoutMs = usualTimeout }, context) => {
        const folder = cwd ? await context.resolvePath(cwd) : context.root;
        if (!(await stat(folder).catch(ignore))?.isDirectory()) {
          throw new ToolFailure('not_a_folder', `"${cwd ?? '.'}" is not a folder. Check "cwd".`);
        }
        return this.#log.watch(context.root, () => this.#run(command, folder, timeoutMs, context));
      },
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map((tree) => tree.stop()));
  }

  async #run(command: string, cwd: string, timeoutMs: number, context: ToolContext): Promise<ToolOutput> {
    context.signal.throwIfAborted();
    context.workspaceSecrets.addVariables(this.#options.env);
    const shell = this.#options.shell ?? findBash();
    const script = await commandFile(command);
    const tree = startProcessTree(script.command, {
      cwd,
      shell,
      env: { ...UNATTENDED, ...NESTED_SHELL, ...this.#options.env },
      passEnv: this.#options.passEnv,
    });
    this.#running.add(tree);
    const lines = new TerminalOutput((line) => context.progress(line));
    lines.follow(tree.stdout);
    lines.follow(tree.stderr);
    let exit: ProcessExit | undefined;
    try {
      exit = await withTimeout(untilAborted(tree.exited, context.signal), timeoutMs, ignore);
    } finally {
      await tree.stop();
      this.#running.delete(tree);
      await script.remove();
    }

    const { output, omittedBytes } = lines.finish(contentChars(context));
    const content = output || undefined;
    const cut = omittedBytes > 0 ? ` The first ${omittedBytes} bytes of its output are left out.` : '';
    if (!exit) {
      const advice = 'Raise timeoutMs, or run a command that ends by itself.';
      throw new ToolFailure('timeout', `The command was stopped after ${timeoutMs} ms. ${advice}${cut}`, { content });
    }
    if (exit.error) throw noShell(`The shell "${shell}" did not start (${exit.error.message}).`);
    const ending = exit.signal ? `The command was ended by ${exit.signal}.` : `Exit code ${exit.code}.`;
    const data = { exitCode: exit.code, signal: exit.signal, output, omittedBytes };
    // Commands often fail for other reasons, so all variables are named only at the first failure.
    const isFirstFailure = exit.code !== 0 && !this.#hasFailed;
    this.#hasFailed ||= isFirstFailure;
    const named = tree.heldBack.filter((name) => isFirstFailure || (command + output).includes(name));
    const heldBack = describeHeldBack(named, 'terminal.passEnv', output);
    return { text: `${ending}${cut || (content ? '' : ' No output.')} ${heldBack}`.trim(), content, data };
  }
}

/** Git Bash cuts a `-c` argument at about 8,000 characters and halves its backslashes, so on Windows a file holds it. */
async function commandFile(command: string): Promise<{ command: string; remove(): Promise<void> }> {
  if (process.platform !== 'win32') return { command, remove: async () => undefined };
  const folder = await mkdtemp(join(tmpdir(), 'tabwarden-'));
  const file = join(folder, 'command.sh');
  await writeFile(file, command, { mode: 0o600 });
  const quoted = file.replaceAll('\\', '/').replaceAll("'", "'\\''");
  return { command: `. '${quoted}'`, remove: () => rm(folder, { recursive: true, force: true }).catch(ignore) };
}

/** Never sh or cmd.exe: they would split a command differently from the rules that judged it. */
function findBash(): string {
  // The bash.exe on a Windows PATH is WSL's, so there it is the one beside Git.
  const besideGit = (git: string): string[] => [join(git, '../../bin/bash.exe'), join(git, '../../../bin/bash.exe')];
  const places = process.platform === 'win32' ? onPath('git').flatMap(besideGit) : ['/bin/bash', ...onPath('bash')];
  const bash = places.find((file) => existsSync(file));
  if (!bash) throw noShell('Bash was not found on PATH, or on Windows beside Git.');
  return bash;
}

/** A relative folder on PATH would let the project supply the program. */
function onPath(program: string): string[] {
  return (which.sync(program, { all: true, nothrow: true }) ?? []).filter((file) => isAbsolute(file));
}

function noShell(problem: string): ToolFailure {
  return new ToolFailure('no_shell', `${problem} Ask the person to install Bash, or to set the terminal.shell option.`);
}
