import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { foldersUp } from '../paths.js';
import type { PreviewManagerOptions, PreviewPolicy } from '../types.js';
import { FRAMEWORKS, runsFramework } from './frameworks.js';
import type { Manifest, Project } from './project.js';
import { dependenciesMissing, StartFailure } from './start-failure.js';

export interface Launch {
  folder: string;
  manager: string;
  command: string;
  env: NodeJS.ProcessEnv;
}

const SCRIPTS = ['dev', 'start', 'serve'];
const LOCK_FILES = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
  ['npm-shrinkwrap.json', 'npm'],
] as const;

const SERVER_ENV = {
  // These describe the host, not the project.
  NODE_ENV: undefined,
  PORT: undefined,
  // Under a test runner's variables, Nuxt prints no address and plugins switch themselves off.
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
};

/** How to start the project's dev server. Throws a {@link StartFailure} if it cannot or may not be started. */
export function planLaunch({ folder, manifest }: Project, options: PreviewManagerOptions): Launch {
  if (options.trusted === false) {
    throw new StartFailure('untrusted_workspace', 'The workspace is not trusted, so its scripts are not run.');
  }
  if (manifest?.broken) throw new StartFailure('broken_package_json', 'package.json is not valid JSON. Mend it.');
  const script = SCRIPTS.find((name) => manifest?.scripts[name]);
  if (!manifest || !script) {
    const lack = manifest ? 'package.json has' : 'The project has no package.json, and so';
    throw new StartFailure('no_script', `${lack} no script named "dev", "start" or "serve". Add one.`);
  }
  const manager = packageManager(folder);
  const command = `${manager} run ${script}`;
  if (options.policy && isDenied(options.policy, manager, script, manifest)) {
    throw new StartFailure('command_denied', `A command rule denies "${command}" or a command in that script.`);
  }
  // pnpm 10 reads its settings under npm's prefix, where npm itself would warn of an unknown one.
  const env = {
    ...SERVER_ENV,
    ...(manager === 'pnpm' && { npm_config_verify_deps_before_run: 'false' }),
    ...options.env,
  };
  if (!isOnPath(manager, options.env?.PATH ?? process.env.PATH)) {
    const message = `The project's package manager, ${manager}, is not installed or not on PATH. Install it.`;
    throw new StartFailure('package_manager_missing', message);
  }
  if (lacksFramework(folder, manifest.scripts[script] ?? '', manifest)) throw dependenciesMissing(manager);
  return { folder, manager, command, env };
}

/** By the nearest lock file, which in a monorepo may lie above the workspace, though not above the repository. */
function packageManager(project: string): string {
  for (const folder of foldersUp(project)) {
    const found = LOCK_FILES.find(([name]) => existsSync(join(folder, name)));
    if (found) return found[1];
    if (existsSync(join(folder, '.git'))) break;
  }
  return 'npm';
}

/** Judges both spellings of the command, the script's text, its hooks, and the scripts that those name. */
function isDenied(policy: PreviewPolicy, manager: string, script: string, { scripts }: Manifest): boolean {
  const commands = [`${manager} run ${script}`, `${manager} ${script}`];
  const names = new Set([script]);
  for (const name of names) {
    for (const text of [scripts[`pre${name}`], scripts[name], scripts[`post${name}`]]) {
      if (typeof text !== 'string') continue;
      commands.push(text);
      for (const [, called = ''] of text.matchAll(/\b(?:npm|pnpm|yarn|bun)[ :]+(?:run(?:-script)? +)?([\w:.-]+)/g)) {
        names.add(called);
      }
    }
  }
  return commands.some((command) => policy.decide({ tool: 'open_local_preview', command }).effect === 'deny');
}

function isOnPath(program: string, path = ''): boolean {
  const endings = process.platform === 'win32' ? (process.env.PATHEXT ?? '.EXE;.CMD').split(';') : [''];
  return path.split(delimiter).some((folder) => endings.some((ending) => existsSync(join(folder, program + ending))));
}

/** Found out before the script runs, since it would otherwise pick up some other copy from the host's PATH. */
function lacksFramework(project: string, script: string, manifest: Manifest): boolean {
  return FRAMEWORKS.filter((framework) => runsFramework(script, framework)).some(({ packages, programs }) => {
    const signs = [
      '.pnp.cjs',
      '.pnp.js',
      ...packages.map((name) => `node_modules/${name}`),
      ...programs.map((name) => `node_modules/.bin/${name}`),
    ];
    const isInstalled = foldersUp(project).some((folder) => signs.some((sign) => existsSync(join(folder, sign))));
    return !isInstalled && packages.some((name) => manifest.dependencies.includes(name));
  });
}
