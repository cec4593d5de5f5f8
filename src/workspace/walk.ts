import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { dataFolderMatcher } from '../common/confine.js';
import { gitList } from '../common/git.js';

export interface WalkedFile {
  /** Relative to the root, with forward slashes. */
  path: string;
  /** Listed in a .gitignore, and not tracked by git. An ignored folder is not entered, and comes itself, with a last slash. */
  ignored: boolean;
}

interface IgnoreFile {
  /** The folder that its rules are relative to: empty, or with a last slash. */
  base: string;
  rules: Ignore;
}

const NEVER_ENTERED = new Set(['.git', '.tabwarden', 'node_modules']);

/**
 * The regular files at or under `start`, in order of name. Links are not followed.
 * Asking for an ignored path by name lifts the rules that hide it.
 */
export async function* walk(root: string, start = ''): AsyncGenerator<WalkedFile> {
  const tracked = await trackedThoughIgnored(root);
  const isData = dataFolderMatcher(root);
  /** Inside an ignored folder, `onlyTracked` is set. */
  async function* enter(base: string, inherited: IgnoreFile[], onlyTracked = false): AsyncGenerator<WalkedFile> {
    const entries = await readdir(join(root, base), { withFileTypes: true }).catch(() => []);
    const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
    const files = hasRules ? [...inherited, await readRules(root, base, '.gitignore')] : inherited;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = base + entry.name;
      const askedFor = `${start}/`.startsWith(`${path}/`);
      if (!askedFor && (NEVER_ENTERED.has(entry.name) || (start !== '' && !path.startsWith(`${start}/`)))) continue;
      if (entry.isDirectory() && isData(join(root, path))) continue;
      const name = entry.isDirectory() ? `${path}/` : path;
      const matches = onlyTracked || isIgnored(name, files);
      const ignored = matches && !askedFor && !tracked.has(name);
      if (entry.isFile()) yield { path, ignored };
      else if (entry.isDirectory() && ignored) yield { path: name, ignored };
      else if (entry.isDirectory()) yield* enter(name, matches ? [] : files, matches && !askedFor);
    }
  }
  yield* enter('', [await readRules(root, '', '.git/info/exclude')]);
}

/** Ignored files that git tracks, and their folders with a last slash. This runs nothing that a repository configures. */
async function trackedThoughIgnored(root: string): Promise<Set<string>> {
  const paths = await gitList(root, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']).catch(() => []);
  const leadingTo = (path: string): string[] =>
    [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index + 1));
  return new Set(paths.flatMap(leadingTo));
}

async function readRules(root: string, base: string, name: string): Promise<IgnoreFile> {
  const text = await readFile(join(root, base, name), 'utf8').catch(() => '');
  return { base, rules: ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true }).add(text) };
}

/** The deepest ignore file with a rule for the path decides. */
function isIgnored(path: string, files: IgnoreFile[]): boolean {
  for (const { base, rules } of files.toReversed()) {
    const { ignored, unignored } = rules.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
