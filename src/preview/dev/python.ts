import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';

const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin';
const ENVIRONMENT_NAMES = ['.venv', 'venv', 'env', '.env', '.conda', '.pixi/envs/default'];
/** These keep their environments outside the project. */
const RUNNERS = { 'poetry.lock': 'poetry', Pipfile: 'pipenv' };

/** The variables that activate the first Python environment that lies in one of `folders`, if there is one. */
export function activation(
  folders: string[],
  path: string | undefined,
): { PATH: string; VIRTUAL_ENV: string } | undefined {
  const found = folders
    .flatMap((folder) => ENVIRONMENT_NAMES.map((name) => join(folder, name)))
    .find((folder) => ['python', 'python.exe'].some((name) => existsSync(join(folder, SCRIPTS, name))));
  return found === undefined ? undefined : { PATH: `${join(found, SCRIPTS)}${delimiter}${path}`, VIRTUAL_ENV: found };
}

/** The words that run Python for a project that has no environment in its folder. */
export async function pythonWithoutEnvironment(folder: string, path: string | undefined): Promise<string> {
  const isInstalled = async (program: string): Promise<boolean> =>
    Boolean(await which(program, { path, nothrow: true }));
  for (const [file, runner] of Object.entries(RUNNERS)) {
    if (existsSync(join(folder, file)) && (await isInstalled(runner))) return `${runner} run python`;
  }
  return process.platform !== 'win32' && (await isInstalled('python3')) ? 'python3' : 'python';
}
