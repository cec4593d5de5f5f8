import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import iconv from 'iconv-lite';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { oneLine } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { plainLine } from './server-log.js';
import { StartFailure } from './start-failure.js';

/** A process that a project's own file, or a call, asks for. */
export interface DeclaredProcess {
  name: string;
  /** A line for the shell. */
  command: string;
  cwd: string;
  env?: Record<string, string>;
  /** The variables of the project's `.env`. */
  defaults?: NodeJS.ProcessEnv;
  /** It is the `command` of a call. */
  isArgument?: boolean;
  port?: number | undefined;
  /** Whether it takes another port, from `PORT`, if its own is not free or it has none. */
  autoPort?: boolean | undefined;
  /** Where its home page is, if not at `/`. */
  url?: string | undefined;
}

export const LAUNCH_JSON = '.claude/launch.json';
export const PROCFILE = 'Procfile.dev';
const MAX_NAME_CHARS = 40;

const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const words = z.array(word).nullish();
const launchJson = z.object({
  configurations: z.array(
    z.object({
      name: word.nullish(),
      runtimeExecutable: z.string().trim().nullish(),
      runtimeArgs: words,
      program: z.string().nullish(),
      args: words,
      cwd: z.string().nullish(),
      env: z.record(z.string(), word).nullish(),
      port: z.coerce.number().int().min(0).max(65_535).nullish(),
      autoPort: z.union([z.boolean(), z.stringbool()]).nullish(),
      url: z.string().nullish(),
    }),
  ),
});

/** The processes of a folder's `.claude/launch.json`, if it has one. Throws a {@link StartFailure} if it is broken. */
export async function readLaunchJson(folder: string): Promise<DeclaredProcess[]> {
  // Editors accept the no-break spaces that come with text pasted from a web page.
  const text = (await readText(join(folder, LAUNCH_JSON))).replace(/\p{Zs}/gu, ' ');
  if (text.trim() === '') return [];
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
    throw broken(LAUNCH_JSON, `is not valid JSON: ${printParseErrorCode(errors[0].error)} in line ${line}`);
  }
  const { data, error } = launchJson.safeParse(json);
  if (!data) {
    // The keys of "env" are the project's words, and this message is ours.
    const place = z.core.toDotPath(error.issues[0]?.path.slice(0, 3) ?? []) || 'configurations';
    throw broken(LAUNCH_JSON, `has a missing or wrong value at ${place}`);
  }
  const expand = (value: string): string =>
    value.replace(/\$\{workspace(?:Folder|Root)\}/g, () => folder).replace(/^\.\\/, './');
  return data.configurations.flatMap(({ name, runtimeExecutable, runtimeArgs, program, args, cwd, ...rest }, at) => {
    const executable = runtimeExecutable || (program ? 'node' : '');
    if (!executable) return [];
    const others = [...(runtimeArgs ?? []), ...(program ? [program] : []), ...(args ?? [])];
    return {
      name: plainLine(oneLine(name ?? '')).slice(0, MAX_NAME_CHARS) || `process ${at + 1}`,
      command: [programOf(expand(executable)), ...others.map(expand).map(shellWord)].join(' '),
      cwd: resolve(folder, expand(cwd ?? '').replaceAll('\\', '/')),
      env: Object.fromEntries(Object.entries(rest.env ?? {}).map(([key, value]) => [key, expand(value)])),
      port: rest.port || undefined,
      autoPort: rest.autoPort ?? undefined,
      url: rest.url ?? undefined,
    };
  });
}

/** The processes of a folder's `Procfile.dev`. As under Foreman, each gets the folder's `.env` and a `PORT`. */
export async function readProcfile(folder: string): Promise<DeclaredProcess[]> {
  const lines = (await readText(join(folder, PROCFILE))).split(/\r\n?|\n/).map((line) => line.trim());
  if (lines.every((line) => line === '')) return [];
  const defaults: NodeJS.ProcessEnv = { ...parseEnv(await readText(join(folder, '.env'))) };
  return lines.flatMap((line, at) => {
    if (line === '' || line.startsWith('#')) return [];
    const [, name, command] = /^([\w.-]+)\s*:\s*(.+)$/.exec(line) ?? [];
    if (!name || !command) throw broken(PROCFILE, `has no "name: command" in line ${at + 1}`);
    // Heroku runs this one once for each deployment.
    if (name === 'release') return [];
    return {
      name,
      command,
      cwd: folder,
      defaults,
      autoPort: true,
      port: name === 'web' ? Number(defaults.PORT) || 3000 : undefined,
    };
  });
}

/** One word of a command line, as the system's shell reads it. */
export function shellWord(text: string): string {
  if (/^[\w@+=:,./-]+$/.test(text)) return text;
  return process.platform === 'win32' ? `"${text.replaceAll('"', '""')}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** People also put a whole command here, such as `npm run dev`, and the names that programs have on Windows. */
function programOf(executable: string): string {
  if (/^[\w.-]+\s/.test(executable)) return executable;
  return shellWord(process.platform === 'win32' ? executable : executable.replace(/^(\w+)\.(?:cmd|exe)$/, '$1'));
}

/** Empty if there is no such file. Zero bytes mean UTF-16, which PowerShell writes. */
async function readText(file: string): Promise<string> {
  const bytes = await readFile(file).catch(ignore);
  return bytes ? iconv.decode(bytes, bytes.includes(0) ? 'utf-16' : 'utf-8') : '';
}

function broken(file: string, fault: string): StartFailure {
  return new StartFailure('broken_launch_file', `${file} ${fault}. Fix it.`);
}
