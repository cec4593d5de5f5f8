import { mkdir, readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isInside } from '../common/confine.js';
import { defaultDataDir } from '../common/data-folders.js';
import { messageOf } from '../common/failure.js';
import {
  BrowserSession,
  fileStorage,
  memoryStorage,
  PolicyEngine,
  parseSettings,
  type SessionOptions,
  type Settings,
  type StorageAdapter,
} from '../index.js';
import type { PolicyOptions } from '../policy/index.js';
import { BROWSER_TOOL_RULES, type BrowserToolRules, isBrowserToolName } from '../policy/tool-rules.js';
import { splitAt, UsageError, type Values } from './flags.js';
import { previewOptions } from './preview-flags.js';
import type { SESSION_FLAGS } from './session-flags.js';

type SessionFlags = Values<typeof SESSION_FLAGS>;

/** Clients are reported to cut a result at 10,000 tokens, or at 50,000 characters. */
const CLIENT_LIMITS = { resultTokens: 10_000, resultChars: 40_000 };

/** The session that the flags describe. `isOneOfMany` is for a client of `mcp --http`. */
export async function launchFromFlags(
  flags: SessionFlags,
  { isOneOfMany, ...given }: Pick<SessionOptions, 'browser' | 'confirm' | 'pageIdSuffix'> & { isOneOfMany?: boolean },
): Promise<BrowserSession> {
  const settings = flags.settings === undefined ? undefined : await readSettings(flags.settings);
  const dataDir = flags['data-dir'] ?? defaultDataDir();
  const grants = listed(flags.allow).map(parseGrant);
  const sharesLogins = flags.storage === 'global' || flags.storage === 'workspace';
  const session = await BrowserSession.launch({
    workspace: { root: flags.workspace ?? (await defaultWorkspace(dataDir)), trusted: !flags.untrusted },
    policy: new PolicyEngine({
      mode: flags.mode,
      browserAccess: flags.access,
      allowEverything: flags['allow-everything'],
      inspect: flags.inspect,
      sensitiveFields: flags['sensitive-fields'],
      network: networkRules(flags, settings?.policy.network),
    }),
    ...given,
    storage: isOneOfMany && !sharesLogins ? withOwnSiteData(fileStorage(dataDir)) : fileStorage(dataDir),
    dataStorage: flags.storage ?? settings?.dataStorage,
    preview: { ...previewOptions(flags), passEnv: listed(flags['pass-env']) },
    verify: {
      reset: flags.reset,
      sendSignIn: flags['send-sign-in'],
      afterSave: !flags['no-verify-after-save'],
      maxRoutes: flags['max-routes'] === undefined ? undefined : Number(flags['max-routes']),
    },
    excludeTools: listed(flags['exclude-tools']),
    secrets: readSecrets(flags.secret ?? []),
    limits: flags['result-chars'] === undefined ? CLIENT_LIMITS : { resultChars: parseSize(flags['result-chars']) },
    locale: flags.locale,
  });
  try {
    for (const grant of grants) await session.permissions.grant(grant);
  } catch (error) {
    await session.close();
    throw new UsageError(`--allow: ${messageOf(error)}`);
  }
  return session;
}

/** Remembered answers stay in the store. Logins are shared by this session's tabs, and by nothing else. */
function withOwnSiteData(stored: StorageAdapter): StorageAdapter {
  const own = memoryStorage();
  const holderOf = (key: string): StorageAdapter => (key.startsWith('site-data/') ? own : stored);
  return {
    ...stored,
    get: (key) => holderOf(key).get(key),
    update: (key, change) => holderOf(key).update(key, change),
  };
}

/** Desktop clients start servers in `/` or the home folder, where a workspace would let the agent upload anything. */
async function defaultWorkspace(dataDir: string): Promise<string> {
  const [here, home] = await Promise.all([realpath('.'), realpath(homedir()).catch(() => homedir())]);
  if (here !== home && !isInside(here, home)) return here;
  const empty = join(dataDir, 'empty-workspace');
  await mkdir(empty, { recursive: true, mode: 0o700 });
  console.error(`tabwarden: ${here} is not taken for a project. To preview or upload files, pass --workspace.`);
  return empty;
}

async function readSettings(path: string): Promise<Settings> {
  try {
    return parseSettings(await readFile(path));
  } catch (error) {
    throw new UsageError(`--settings ${path}: ${messageOf(error)}`);
  }
}

function networkRules(flags: SessionFlags, inFile: PolicyOptions['network']): PolicyOptions['network'] {
  const [allowed, denied] = [listed(flags['allow-domain']), listed(flags['deny-domain'])];
  if (allowed.length + denied.length === 0) return inFile;
  const { allowedDomains = [], deniedDomains = [] } = inFile ?? {};
  // A filter with empty lists denies everything, and its first denied domain would open all the rest.
  if (inFile?.filter && allowedDomains.length + deniedDomains.length + allowed.length === 0) return inFile;
  return {
    filter: true,
    allowedDomains: [...allowedDomains, ...allowed],
    deniedDomains: [...deniedDomains, ...denied],
  };
}

export function parseGrant(entry: string): { tool: string; domain?: string } {
  const [tool, domain] = splitAt('@', entry);
  if (!isBrowserToolName(tool)) {
    const asking = Object.entries<BrowserToolRules>(BROWSER_TOOL_RULES)
      .filter(([, { asks }]) => asks)
      .map(([name]) => name);
    throw new UsageError(`--allow is ${JSON.stringify(tool)}. The tools that ask are: ${asking.join(', ')}.`);
  }
  return domain === undefined ? { tool } : { tool, domain };
}

/** Values come from the environment, since every user of a machine can read a command line. */
function readSecrets(entries: string[]): Record<string, { value: string; domains: string[] }> {
  const secrets: Record<string, { value: string; domains: string[] }> = {};
  for (const entry of entries) {
    const [name, domains] = splitAt('@', entry);
    if (!/^\w+$/.test(name) || !domains) {
      throw new UsageError(
        '--secret takes the name of an environment variable and a domain: SHOP_PASSWORD@shop.example.',
      );
    }
    const value = process.env[name];
    if (!value) throw new UsageError(`--secret ${name}: that environment variable is not set.`);
    secrets[name] = { value, domains: [...(secrets[name]?.domains ?? []), ...listed([domains])] };
  }
  return secrets;
}

function parseSize(text: string): number {
  if (/^([1-9]\d*|Infinity)$/.test(text)) return Number(text);
  throw new UsageError(`--result-chars is ${JSON.stringify(text)}. Give a whole number, or Infinity.`);
}

/** A list is given by repeating its flag, with commas, or both. */
function listed(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(',')).map((value) => value.trim());
}
