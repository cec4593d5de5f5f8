import { holdsKnownFormat } from './credentials/formats.js';
import { kindOfName, kindOfSetting } from './credentials/names.js';
import { isPlaceholder, isRandom } from './credentials/values.js';

/** What a host says about the environment of the processes that run a project's code. */
export interface EnvironmentOptions {
  /** Laid over the host's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** The host's variables to pass on although they look like credentials. The others are held back. */
  passEnv?: readonly string[];
}

const MAX_NAMED = 20;

/** The environment for a process that runs a project's code, and the names of the credentials that it does not get. */
export function childEnvironment({ env = {}, passEnv = [] }: EnvironmentOptions): {
  env: NodeJS.ProcessEnv;
  heldBack: string[];
} {
  // Windows ignores the case of names.
  const fold = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const named = new Set([...passEnv, ...Object.keys(env)].map(fold));
  const heldBack = Object.entries(process.env)
    .filter(([name, value = '']) => !named.has(fold(name)) && looksLikeCredential(name, value))
    .map(([name]) => name)
    .sort();
  const inherited = Object.entries(process.env).filter(([name]) => !heldBack.includes(name));
  return { env: { ...Object.fromEntries(inherited), ...env }, heldBack };
}

/** A sentence for the report of a process that failed, or nothing. `option` is where a host names a variable. */
export function describeHeldBack(heldBack: readonly string[], option: string, output = ''): string {
  if (heldBack.length === 0) return '';
  const names = heldBack.toSorted((a, b) => Number(output.includes(b)) - Number(output.includes(a)));
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
  const list = names.slice(0, MAX_NAMED).join(', ') + more;
  return `These variables of the host look like credentials, and were held back: ${list}. If it needs one, ask the user to name it in ${option}.`;
}

function looksLikeCredential(name: string, value: string): boolean {
  if (holdsKnownFormat(value)) return true;
  // A connection string, a query or JSON may hold one under a name of its own.
  const inner = Array.from(value.matchAll(/([\w-]{1,64})"?\s*[=:]\s*"?[^\s;&"/]/g), ([, key = '']) => kindOfName(key));
  if (inner.some((kind) => kind === 'password' || kind === 'secret' || kind === 'token')) return true;
  const kind = kindOfSetting(name);
  if (!kind || isPlaceholder(value)) return false;
  if (kind === 'session' || kind === 'key') return isRandom(value) || /(?:AUTH|COOKIE)$/i.test(name);
  return kind !== 'token' || !/^\d{1,5}$/.test(value);
}
