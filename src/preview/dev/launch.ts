import { dirname, join, relative, resolve } from 'node:path';
import which from 'which';
import { parseUrl } from '../../common/url.js';
import { foldersUp } from '../paths.js';
import type { PreviewManagerOptions } from '../types.js';
import type { Backend } from './backends.js';
import { type DeclaredProcess, shellWord } from './launch-files.js';
import { listenersIn } from './listeners.js';
import { requireNotDenied, scriptCommand, worktreeEnv } from './package-script.js';
import { mayOpenPort, parallelParts } from './parallel-parts.js';
import { freePort, isTaken } from './ports.js';
import { type Declared, isBackendFront, type Project, projectIn } from './project.js';
import { activation, pythonWithoutEnvironment } from './python.js';
import { findRunningServer } from './running-server.js';
import { quoted, StartFailure } from './start-failure.js';

/** One command to run. */
export interface ProcessPlan {
  name: string;
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Where it should answer, if it was told a port. */
  url?: URL | undefined;
  expectedPorts: number;
  /** `chosen`: the call named its folder. `front`: it seems to be the front end. */
  role?: 'chosen' | 'front' | undefined;
  /** How to install what it needs. */
  install: string;
}

export interface Launch {
  processes: ProcessPlan[];
  /** Our own words on the parts of the project that are not started. */
  notes: string[];
}

export interface LaunchOptions extends PreviewManagerOptions {
  /** The workspace's real path. */
  root: string;
  /** Resolves if a command that is not the project's own script may run. */
  permit(command: string): Promise<void>;
  signal: AbortSignal;
}

const SERVER_ENV = {
  // These describe the host, not the project.
  NODE_ENV: undefined,
  PORT: undefined,
  // Under a test runner's variables, Nuxt prints no URL and plugins switch themselves off.
  TEST: undefined,
  VITEST: undefined,
  JEST_WORKER_ID: undefined,
  // The person's own browser stays closed.
  BROWSER: 'none',
  // Nothing is installed unasked, by npx, pnpm or Corepack.
  npm_config_yes: 'false',
  pnpm_config_verify_deps_before_run: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  COREPACK_ENABLE_AUTO_PIN: '0',
  npm_config_update_notifier: 'false',
  // Python holds back what it writes to a pipe, and takes its bytecode for current after two saves in one second.
  PYTHONUNBUFFERED: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

/** How to start the project's dev server. Throws a {@link StartFailure} if it cannot or may not be started. */
export async function planLaunch(project: Project, options: LaunchOptions): Promise<Launch> {
  if (options.trusted === false) {
    throw new StartFailure('untrusted_workspace', 'The workspace is not trusted, so its scripts are not run.');
  }
  const { declared, backend, script } = project;
  if (declared) return planDeclared(declared, options);
  if (!backend) return gather([() => planScript(project, options)]);
  const ofBackend = (): Promise<ProcessPlan | undefined> => planBackend(project, backend, options);
  if (!script) return gather([ofBackend]);
  const ofScript = (): Promise<ProcessPlan> => planScript(project, options);
  if (scriptStarts(project, backend)) return gather([ofScript]);
  return gather(isBackendFront(project) ? [ofBackend, ofScript] : [ofScript, ofBackend]);
}

/** The first is the front end. Any other that cannot be started is left out, and named. */
async function gather(planners: (() => Promise<ProcessPlan | undefined>)[]): Promise<Launch> {
  const launch: Launch = { processes: [], notes: [] };
  for (const [at, planner] of planners.entries()) {
    try {
      const plan = await planner();
      if (plan) launch.processes.push(at === 0 ? { role: 'front', ...plan } : plan);
    } catch (error) {
      if (at === 0 || !(error instanceof StartFailure)) throw error;
      launch.notes.push(`A part of the project was not started. ${error.message}`);
    }
  }
  return launch;
}

function scriptStarts({ manifest, script }: Project, backend: Backend): boolean {
  return parallelParts(`npm run ${script}`, manifest?.scripts).some((part) => backend.process.test(part));
}

async function planScript(project: Project, options: LaunchOptions): Promise<ProcessPlan> {
  const { folder, manifest, script = '' } = project;
  const { command, env, install } = await scriptCommand(project, options);
  const parts = parallelParts(command, manifest?.scripts);
  const isAlone = parts.length === 1 && !project.backend;
  const expectedPorts = isAlone ? 1 : parts.filter(mayOpenPort).length;
  return { name: script, command, cwd: folder, env: environment(folder, env, options), expectedPorts, install };
}

/** Nothing if it is not the front end, and the person already runs it. */
async function planBackend(
  project: Project,
  backend: Backend,
  options: LaunchOptions,
): Promise<ProcessPlan | undefined> {
  const { folder } = project;
  const alone = { ...project, framework: undefined, script: undefined };
  if (!isBackendFront(project) && (await findRunningServer(alone, options.signal))) return undefined;
  const env = environment(folder, backend.env, options);
  const port = await freePort(backend.port);
  const values: Record<string, string> = {
    python: env.VIRTUAL_ENV ? 'python' : await pythonWithoutEnvironment(folder, env.PATH),
    port: String(port),
    folder: dirname(backend.file),
    module: backend.file.replace(/(?:\/__init__)?\.py$/, '').replace('/', '.'),
    app: backend.app ?? '',
  };
  const command = backend.command.replace(/\{(\w+)\}/g, (_whole, name: string) => values[name] ?? '');
  requireNotDenied(options, command, undefined);
  await requireProgram(command, folder, env.PATH);
  const { name, install } = backend;
  return { name, command, cwd: folder, env, url: new URL(`http://127.0.0.1:${port}/`), expectedPorts: 1, install };
}

function planDeclared({ processes, isFrontChosen }: Declared, options: LaunchOptions): Promise<Launch> {
  return gather(
    processes.map((declared, at) => async () => {
      const plan = await planProcess(declared, at === 0, options);
      return plan && at === 0 && isFrontChosen ? { ...plan, role: 'chosen' } : plan;
    }),
  );
}

/** Nothing if it already runs. */
async function planProcess(
  declared: DeclaredProcess,
  isFront: boolean,
  options: LaunchOptions,
): Promise<ProcessPlan | undefined> {
  const { name, cwd, autoPort, env: ownEnv = {} } = declared;
  const { manifest, script } = await projectIn(cwd);
  let { command, port } = declared;
  if (port !== undefined && (await isTaken(port))) {
    const holder = (await listenersIn(cwd)).find((each) => each.port === port);
    if (!isFront && holder?.lineage.some((each) => each.cwd === cwd)) return undefined;
    if (!autoPort) {
      const advice = 'End what listens on it, or set "autoPort".';
      throw new StartFailure('port_in_use', `Port ${port}, for ${quoted(command)}, is already in use. ${advice}`);
    }
    port = undefined;
  }
  const env = environment(cwd, { ...declared.defaults, ...ownEnv }, options);
  // A variable can change what a command does, so those that the file sets are judged with it.
  const judged = [
    ...Object.entries(ownEnv).map(([key, value]) => `${shellWord(key)}=${shellWord(value)}`),
    command,
  ].join(' ');
  // The `command` of a call has been permitted already.
  if (!declared.isArgument) {
    await requireProgram(command, cwd, env.PATH);
    const isOwnScript = script !== undefined && new RegExp(`^(?:npm|pnpm|yarn|bun) (?:run )?${script}$`).test(judged);
    if (!isOwnScript) await options.permit(judged);
  }
  requireNotDenied(options, command, manifest);
  if (autoPort && port === undefined) {
    port = await freePort();
    if (declared.port) command = command.replace(new RegExp(`(?<=[ =:])${declared.port}(?![\\w.])`, 'g'), String(port));
  }
  const parts = parallelParts(command, manifest?.scripts);
  const seemsToServe = isFront || declared.port !== undefined;
  const expectedPorts = Math.max(Number(seemsToServe), mayOpenPort(name) ? parts.filter(mayOpenPort).length : 0);
  const given = parseUrl(declared.url ?? '');
  const home = declared.isArgument ? given : port && new URL(given?.pathname ?? '/', `http://localhost:${port}`);
  return {
    name,
    command,
    cwd,
    expectedPorts,
    env: port === undefined ? env : { ...env, PORT: String(port) },
    url: home || undefined,
    install: manifest ? 'Install its packages' : 'Install what it needs',
  };
}

function environment(folder: string, own: NodeJS.ProcessEnv | undefined, options: LaunchOptions): NodeJS.ProcessEnv {
  const { root, workingCopy } = options;
  const folders = foldersUp(folder, root);
  // A worktree has no environment of its own, since git does not track one.
  const originals = workingCopy === undefined ? [] : folders.map((each) => join(workingCopy, relative(root, each)));
  const env = { ...SERVER_ENV, ...worktreeEnv(folder, options), ...own, ...options.env } as NodeJS.ProcessEnv;
  return { ...env, ...activation([...folders, ...originals], env.PATH ?? process.env.PATH) };
}

/** Only a plain first word is looked for. The shell judges any other. */
async function requireProgram(command: string, cwd: string, path: string | undefined): Promise<void> {
  const program = /^(?:'([^']+)'|(?!(?:cd|exec|export|source|set|unset|if|for|while|until|trap|\.) )([\w./-]+))(?: |$)/
    .exec(command)
    ?.slice(1)
    .join('');
  if (program === undefined) return;
  if (await which(/[\\/]/.test(program) ? resolve(cwd, program) : program, { path, nothrow: true })) return;
  throw new StartFailure('program_missing', `${quoted(program)} is not installed or not on PATH. Install it.`);
}
