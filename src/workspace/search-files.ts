import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, Script } from 'node:vm';
import picomatch from 'picomatch';
import { z } from 'zod';
import { slashed } from '../common/confine.js';
import { invalidCall, messageOf, ToolFailure } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { clip, count } from '../common/text.js';
import { ignore } from '../common/waiting.js';
import { defineTool, type ToolContext, type ToolDefinition } from '../tools/tool.js';
import { withLf } from './line-ends.js';
import { contentChars } from './read-file.js';
import { readTextFile } from './text-file.js';
import { type WalkedFile, walk } from './walk.js';

/** A file whose name matches has no `line`. */
interface Match {
  path: string;
  line?: number;
  text?: string;
}

const DEFAULT_RESULTS = 100;
const EXCERPT_CHARS = 240;
const MAX_PATTERN = 2_000;
const FILES_AT_ONCE = 32;
const MATCHING_DEADLINE_MS = 3_000;

const input = z.object({
  query: z
    .string()
    .max(MAX_PATTERN)
    .optional()
    .describe('Text to find in file names and contents. Leave it out to list files'),
  glob: z.string().max(MAX_PATTERN).optional().describe('Only these files, such as *.css or src/**/*.ts'),
  path: z.string().optional().describe('Only this folder or file, even if it is ignored'),
  regex: z.boolean().optional().describe('The query is a JavaScript regular expression, matched line by line'),
  caseSensitive: z.boolean().optional(),
  maxResults: z.int().min(1).max(2_000).optional().describe(`${DEFAULT_RESULTS} by default`),
});

export function searchFilesTool(codePage?: string): ToolDefinition {
  return defineTool({
    name: 'search_files',
    description: 'Find files by name and by text, or list them. Skips what .gitignore lists, and node_modules.',
    input,
    effect: 'read',
    kind: 'search',
    touches: { paths: ['path'] },
    label: ({ query, glob, path }) => localized('Search files for {0}', clip(query || glob || path || '*', 80)),
    async run(args, context) {
      const { maxResults = DEFAULT_RESULTS } = args;
      const pattern = toPattern(args);
      const { paths, protectedFiles, hasIgnored } = await candidates(args, context);
      const { found, unreadFiles } = pattern
        ? await findMatches(paths, pattern, { maxResults, codePage }, context)
        : { found: paths.map((path): Match => ({ path })), unreadFiles: 0 };

      let room = contentChars(context);
      const matches = found.slice(0, maxResults).filter((match) => {
        room -= show(match).length + 1;
        return room >= 0;
      });
      const more = matches.length < found.length;
      const notes = [`${pattern ? count(matches.length, 'match', 'matches') : count(matches.length, 'file')}.`];
      if (more) notes.push('There are more: narrow the search, or raise maxResults.');
      if (protectedFiles > 0) notes.push(`${count(protectedFiles, 'protected file')} left out.`);
      if (hasIgnored && found.length === 0) notes.push('What .gitignore lists was not searched: give it as path.');
      if (unreadFiles > 0)
        notes.push(`${count(unreadFiles, 'binary, oversized or unreadable file')} searched by name only.`);
      const content = matches.map(show).join('\n') || undefined;
      return { text: notes.join(' '), content, data: { matches, more, protectedFiles } };
    },
  });
}

async function candidates(
  { path: folder, glob }: z.output<typeof input>,
  context: ToolContext,
): Promise<{ paths: string[]; protectedFiles: number; hasIgnored: boolean }> {
  const start = folder ? await context.resolvePath(folder) : context.root;
  if (!existsSync(start)) throw new ToolFailure('not_found', `"${folder}" does not exist. Search without "path".`);
  const base = slashed(context.root, start);
  const files: WalkedFile[] = [];
  let hasIgnoredFolder = false;
  for await (const file of walk(context.root, base)) {
    context.signal.throwIfAborted();
    if (file.path.endsWith('/')) hasIgnoredFolder = true;
    else files.push(file);
  }
  const matchesGlob = picomatch(glob || '**', { dot: true, nocase: true, basename: !glob?.includes('/') });
  const wanted = (path: string): boolean => !glob || matchesGlob(path) || matchesGlob(path.slice(base.length + 1));
  const selected = interruptibly(() => files.filter(({ path }) => wanted(path)));
  // Counted whatever they hold, or the count would tell what is in them.
  const open = selected.filter(({ path }) => !context.policy.isProtectedFile(path));
  const paths = open.filter(({ ignored }) => !ignored).map(({ path }) => path);
  return {
    paths,
    protectedFiles: selected.length - open.length,
    hasIgnored: hasIgnoredFolder || paths.length < open.length,
  };
}

/** The matches in names, then in contents. It stops reading once it has more than `maxResults`. */
async function findMatches(
  paths: string[],
  pattern: RegExp,
  { maxResults, codePage }: { maxResults: number; codePage: string | undefined },
  { root, signal, workspaceSecrets }: ToolContext,
): Promise<{ found: Match[]; unreadFiles: number }> {
  let found: Match[] = interruptibly(() => paths.filter((path) => pattern.test(path))).map((path) => ({ path }));
  let unreadFiles = 0;
  for (let at = 0; at < paths.length && found.length <= maxResults; at += FILES_AT_ONCE) {
    signal.throwIfAborted();
    const batch = paths.slice(at, at + FILES_AT_ONCE);
    const files = await Promise.all(batch.map((path) => readTextFile(join(root, path), path, codePage).catch(ignore)));
    unreadFiles += files.filter((file) => !file).length;
    const texts = batch.map((path, index) => ({ path, text: withLf(files[index]?.text ?? '') }));
    const hits = interruptibly(() => texts.filter(({ path, text }) => matchLines(path, text, pattern, 0).length > 0));
    // Matches are taken from the redacted text, or a query could spell a key out.
    const redacted = hits.map(({ path, text }) => ({ path, text: workspaceSecrets.inFile(text, path).text }));
    found = found.concat(
      interruptibly(() => redacted.flatMap(({ path, text }) => matchLines(path, text, pattern, maxResults))),
    );
  }
  return { found, unreadFiles };
}

function toPattern({ query, regex, caseSensitive }: z.output<typeof input>): RegExp | undefined {
  if (!query) return undefined;
  if (query.includes('\n')) throw invalidCall('"query" is matched line by line: search for one of its lines.');
  try {
    return new RegExp(regex ? query : query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), caseSensitive ? '' : 'i');
  } catch (error) {
    throw invalidCall(`"query" cannot be used. ${messageOf(error)}. Correct it, or leave out "regex".`);
  }
}

function matchLines(path: string, content: string, pattern: RegExp, most: number): Match[] {
  const matches: Match[] = [];
  for (const [index, line] of (content ? content.split('\n') : []).entries()) {
    const at = line.search(pattern);
    if (at < 0) continue;
    const from = line.length > EXCERPT_CHARS ? Math.max(at - EXCERPT_CHARS / 3, 0) : 0;
    const text = clip((from > 0 ? '…' : '') + line.slice(from).trim(), EXCERPT_CHARS).toWellFormed();
    if (matches.push({ path, line: index + 1, text }) > most) break;
  }
  return matches;
}

function show({ path, line, text }: Match): string {
  return line === undefined ? path : `${path}:${line}: ${text}`;
}

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/** A pattern can backtrack for ever, and only `vm` can interrupt it on the host's thread. */
function interruptibly<T>(work: () => T): T {
  runner ??= { script: new Script('work()'), context: createContext({}) };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: MATCHING_DEADLINE_MS });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new ToolFailure('timeout', 'The pattern takes too long to match. Use a simpler one.', { cause });
  } finally {
    runner.context.work = undefined;
  }
}
