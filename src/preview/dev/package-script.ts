import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { detect } from 'package-manager-detector/detect';
import which from 'which';
import { isInside } from '../../common/confine.js';
import { foldersUp } from '../paths.js';
import type { PreviewManagerOptions } from '../types.js';
import { FRAMEWORKS, runsFramework } from './frameworks.js';
import type { Manifest, Project } from './project.js';
import { dependenciesMissing, quoted, StartFailure } from './start-failure.js';

/** The command that runs the project's dev script. Throws a {@link StartFailure} if it cannot or may not be run. */
export async function scriptCommand(
  { folder, manifest, script }: Project,
  options: PreviewManagerOptions,
): Promise<{ command: string; env: NodeJS.ProcessEnv; install: string }> {
  if (manifest?.broken) throw new StartFailure('broken_package_json', 'package.json is not valid JSON. Fix it.');
  if (!manifest || !script) {
    const lack = manifest ? 'package.json has' : 'The project has no package.json, and so';
    const advice = 'Add one, or give "command".';
    throw new StartFailure('no_script', `${lack} no script named "dev", "start" or "serve". ${advice}`);
  }
  const manager = await packageManager(folder);
  const command = `${manager} run ${script}`;
  requireNotDenied(options, command, manifest, `${manager} ${script}`);
  if (!(await which(manager, { path: options.env?.PATH, nothrow: true }))) {
    const message = `The project's package manager, ${manager}, is not installed or not on PATH. Install it.`;
    throw new StartFailure('package_manager_missing', message);
  }
  const install = `Run "${manager} install" in its folder`;
  if (lacksFramework(folder, manifest.scripts[script] ?? '', manifest)) throw dependenciesMissing(install);
  // pnpm 10 reads its settings under npm's prefix, where npm itself would warn of an unknown one.
  return { command, install, env: manager === 'pnpm' ? { npm_config_verify_deps_before_run: 'false' } : {} };
}

/** Judges a command in each of its spellings, the scripts that it names, their hooks, and the scripts that those name. */
export function requireNotDenied(
  { policy }: PreviewManagerOptions,
  command: string,
  manifest: Manifest | undefined,
  ...spellings: string[]
): void {
  const commands = new Set([command, ...spellings]);
  for (const text of commands) {
    for (const [, name] of text.matchAll(/\b(?:npm|pnpm|yarn|bun)[ :]+(?:run(?:-script)? +)?([\w:.-]+)/g)) {
      for (const key of [`pre${name}`, `${name}`, `post${name}`]) {
        const script = manifest?.scripts[key];
        if (typeof script === 'string') commands.add(script);
      }
    }
  }
  if ([...commands].some((each) => policy?.decide({ tool: 'open_local_preview', command: each }).effect === 'deny')) {
    throw new StartFailure('command_denied', `A command rule denies ${quoted(command)} or a command in that script.`);
  }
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
export function worktreeEnv(project: string, { workingCopy }: PreviewManagerOptions): NodeJS.ProcessEnv {
  if (workingCopy === undefined) return {};
  const installs = foldersUp(project).map((folder) => join(folder, 'node_modules', 'next'));
  const next = installs.find((path) => existsSync(path));
  const root = next && foldersUp(project).find((folder) => isInside(folder, realpathSync(next)));
  return root && isInside(root, workingCopy) ? { NEXT_PRIVATE_OUTPUT_TRACE_ROOT: root } : {};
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
