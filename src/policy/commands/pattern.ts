import { posix } from 'node:path';
import { type CommandPart, parseCommand, REDIRECTS, UNPARSED } from './parse.js';
import { programName } from './wrappers.js';

/** An entry of `allowed` or `denied`. */
export interface CommandPattern {
  text: string;
  /** The words of each command in it: more than one for an entry such as `curl * | sh`. */
  commands: string[][];
}

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;
const SHORT_OPTIONS = /^-[a-z]{1,4}$/i;

/** `undefined` for text that could never match. */
export function parseCommandPattern(text: string): CommandPattern | undefined {
  const { parts, doubts } = parseCommand(text);
  if (doubts.includes(UNPARSED)) return undefined;
  // A redirect is matched as text, by `occursIn`.
  if (doubts.includes(REDIRECTS)) return { text, commands: [] };
  if (parts.length === 0) return undefined;
  const isList = /[|;&\n]/.test(text.replace(/'[^']*'|"[^"]*"/g, ''));
  return { text, commands: (isList ? parts : parts.slice(0, 1)).map(valuesOf) };
}

export function valuesOf({ words }: CommandPart): string[] {
  return words.map(({ value }) => value);
}

/** Allowing is literal: `./git` or `/tmp/git` is not the `git` that the person meant. */
export function allows({ commands }: CommandPattern, part: CommandPart): boolean {
  const [pattern] = commands;
  if (!pattern || commands.length > 1) return false;
  const withoutSystemFolder = (name: string): string => name.replace(SYSTEM_FOLDER, '');
  const expected = withName(pattern, withoutSystemFolder);
  // `npx vitest` allows the `vitest` that it names. A bare `npx` does not allow whatever follows it.
  for (let outer: CommandPart | undefined = part; outer; outer = outer.launcher) {
    if (!outer.words.slice(0, expected.length).some((word) => word === part.words[0])) return false;
    const words = withName(valuesOf(outer), withoutSystemFolder);
    if (isGlob(expected) ? matchesLine(expected, words) : expected.every((word, at) => word === words[at])) return true;
  }
  return false;
}

/** Denying is generous: the program may be in any folder, and its options in any order. */
export function denies({ commands }: CommandPattern, parts: CommandPart[]): boolean {
  const deniesPart = (pattern: string[], part: CommandPart): boolean => {
    const namesFolder = /\/[^/]*[*?][^/]*$/.test(pattern[0] ?? '');
    const rename = namesFolder ? posix.normalize : programName;
    const words = withName(valuesOf(part), rename);
    const expected = withName(pattern.length > 1 && pattern.at(-1) === '*' ? pattern.slice(0, -1) : pattern, rename);
    return isGlob(expected) ? matchesLine([...expected, '*'], words) : hasWords(expected, words);
  };
  return commands.length > 0 && commands.every((pattern) => parts.some((part) => deniesPart(pattern, part)));
}

/** Whether an expansion could turn the part into what the entry denies, as in `git $ACTION`. */
export function mayDeny({ commands }: CommandPattern, { words }: CommandPart): boolean {
  const known = words.findIndex(({ dynamic }) => dynamic);
  if (known < 1) return false;
  const [name = '', next] = words.slice(0, known).map(({ value }) => value);
  return commands.some(([program = '', operand = '']) => {
    const otherSubcommand =
      /^\w[\w-]*$/.test(operand) && next !== undefined && !next.startsWith('-') && next !== operand;
    return programName(program) === programName(name) && !otherSubcommand;
  });
}

/** For text whose meaning is in doubt: whether the entry's words occur anywhere in it, quoted or not. */
export function occursIn({ text }: CommandPattern, command: string): boolean {
  const pattern = looseWords(text).join(' ').replace(/ \*$/, '');
  return [command.replace(/\\[nt]|\\/g, ' '), command.replace(/\\\n?/g, '')].some((spelling) => {
    const line = ` ${looseWords(spelling).join(' ')} `;
    return matchesGlob(`* ${pattern} *`, line) || matchesGlob(`*/${pattern} *`, line);
  });
}

function looseWords(text: string): string[] {
  const bare = text.toLowerCase().replace(/['"]|\.exe\b/g, '');
  return bare.replace(/:-/g, ' ').match(/>|[^\s;&|()<>`{}$=,[\]]+/g) ?? [];
}

function withName([name = '', ...args]: string[], rename: (name: string) => string): string[] {
  return [rename(name), ...args];
}

function isGlob(words: string[]): boolean {
  return words.some((word) => /[*?]/.test(word));
}

/** A last `*` also stands for no word at all. */
function matchesLine(pattern: string[], words: string[]): boolean {
  if (matchesGlob(pattern.join(' '), words.join(' '))) return true;
  return pattern.at(-1) === '*' && matchesLine(pattern.slice(0, -1), words);
}

/** `*` and `?` over any characters. Path globs stop at slashes, and a regular expression could backtrack for ever. */
function matchesGlob(pattern: string, text: string): boolean {
  let at = 0;
  let star = -1;
  let retry = 0;
  for (let index = 0; index < text.length; ) {
    if (pattern[at] === '*') [star, retry] = [at++, index];
    else if (pattern[at] === '?' || pattern[at] === text[index]) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++retry];
  }
  return /^\**$/.test(pattern.slice(at));
}

function hasWords([program, ...expected]: string[], [name, ...args]: string[]): boolean {
  if (program !== name) return false;
  const isOption = (word: string | undefined): boolean => word?.startsWith('-') === true;
  const letters = args.filter((word) => SHORT_OPTIONS.test(word)).join('');
  const hasOption = (option: string): boolean =>
    args.some((word) => word === option || word.startsWith(`${option}=`)) ||
    (SHORT_OPTIONS.test(option) && [...option].every((letter) => letters.includes(letter)));
  const operands = expected.filter((word) => !isOption(word));
  for (const [index, word] of args.entries()) {
    if (word === operands[0]) operands.shift();
    // A word after an option may be its value, as in `git -C app push`.
    else if (!isOption(word) && !isOption(args[index - 1])) break;
  }
  return operands.length === 0 && expected.filter(isOption).every(hasOption);
}
