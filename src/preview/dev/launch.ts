import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { detect } from 'package-manager-detector/detect';
import which from 'which';
import { isInside } from '../../common/confine.js';
import { foldersUp } from '../paths.js';
import type { PreviewManagerOptions, PreviewPolicy } from '../types.js';
import { FRAMEWORKS, runsFramework } from './frameworks.js';
import type { Manifest, Project } from './project.js';
import { dependenciesMissing, StartFailure } from './start-failure.js';

export interface Launch {
  manager: string;
  command: string;
  env: NodeJS.ProcessEnv;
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
};

/** How to start the project's dev server. Throws a {@link StartFailure} if it cannot or may not be started. */
export async function planLaunch(
  { folder, manifest, script }: Project,
  options: PreviewManagerOptions,
): Promise<Launch> {
  if (options.trusted === false) {
    throw new StartFailure('untrusted_workspace', 'The workspace is not trusted, so its scripts are not run.');
  }
  if (manifest?.broken) throw new StartFailure('broken_package_json', 'package.json is not valid JSON. Fix it.');
  if (!manifest || !script) {
    const lack = manifest ? 'package.json has' : 'The project has no package.json, and so';
    throw new StartFailure('no_script', `${lack} no script named "dev", "start" or "serve". Add one.`);
  }
  const manager = await packageManager(folder);
  const command = `${manager} run ${script}`;
  if (options.policy && isDenied(options.policy, manager, script, manifest)) {
    throw new StartFailure('command_denied', `A command rule denies "${command}" or a command in that script.`);
  }
  // pnpm 10 reads its settings under npm's prefix, where npm itself would warn of an unknown one.
  const env = {
    ...SERVER_ENV,
    ...(manager === 'pnpm' && { npm_config_verify_deps_before_run: 'false' }),
    ...worktreeEnv(folder, options),
    ...options.env,
  };
  if (!(await which(manager, { path: options.env?.PATH, nothrow: true }))) {
    const message = `The project's package manager, ${manager}, is not installed or not on PATH. Install it.`;
    throw new StartFailure('package_manager_missing', message);
  }
  if (lacksFramework(folder, manifest.scripts[script] ?? '', manifest)) throw dependenciesMissing(manager);
  return { manager, command, env };
}

/** By the nearest lock file or `packageManager` field. In a monorepo that may lie above the workspace, but not above the repository. */
async function packageManager(cwd: string): Promise<string> {
  const found = await detect({ cwd, stopDir: (folder) => existsSync(join(folder, '.git')) });
  return found?.name ?? 'npm';
}

/**
 * A worktree has no node_modules, and Node finds the working copy's above it. Turbopack looks no higher than the
 * worktree unless it is given another root, and this variable is the only way to do that from outside the config.
 */
function worktreeEnv(project: string, { workingCopy }: PreviewManagerOptions): NodeJS.ProcessEnv {
  if (workingCopy === undefined) return {};
  const installs = foldersUp(project).map((folder) => join(folder, 'node_modules', 'next'));
  const next = installs.find((path) => existsSync(path));
  const root = next && foldersUp(project).find((folder) => isInside(folder, realpathSync(next)));
  return root && isInside(root, workingCopy) ? { NEXT_PRIVATE_OUTPUT_TRACE_ROOT: root } : {};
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
