import { type CommandArgument, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { programName, type ShellWord, unwrap } from './wrappers.js';

/** One program that a command line runs, with its arguments. */
export interface CommandPart {
  words: ShellWord[];
  /** It only hands on to other parts, as `env` and `sh -c` do. */
  transparent: boolean;
  /** The part that runs it and holds its words, as `npx vitest` does for `vitest`. */
  launcher?: CommandPart;
}

export interface ParsedCommand {
  parts: CommandPart[];
  /** The files that it redirects into its input. */
  inputs: string[];
  /** Why the parts do not tell all that it does. Each completes "The command …". */
  doubts: string[];
}

export const UNPARSED = 'cannot be parsed';
export const REDIRECTS = 'redirects into a file';
const COMPUTED = 'runs something that is known only when it runs';
const DEEPEST_WRAPPING = 16;
/** Parsing holds up the host's thread. */
const MAX_PARSED = 32_768;

/** After `ls() { … }` or `{PATH}>&2`, an allowed name no longer stands for the allowed program. */
const REBINDING = /^(Function|Coproc|FileDescriptorVariable)$/;

/** Variables that change which program a name stands for, or make a program load other code. */
const STEERING_VARIABLE =
  /^(IFS|ENV|HOME|SHELL|PS4|PROMPT_COMMAND|CC|CXX|BROWSER|VISUAL|ZDOTDIR|(LD|DYLD|BASH|GIT|SSH|XDG|YARN|CARGO|NPM_CONFIG)_.*|(LESS|PERL|PYTHON|RUBY).*|.*(PATH|OPTIONS|OPTS|FLAGS|PAGER|EDITOR|ASKPASS|WRAPPER|PROXY|CONFIG|_HOME))$/i;

/** Every program that a Bash command line runs, however deeply it is nested or wrapped. */
export function parseCommand(source: string): ParsedCommand {
  const found: ParsedCommand = { parts: [], inputs: [], doubts: [] };
  if (source.length > MAX_PARSED) return { ...found, doubts: ['is too long to parse'] };
  try {
    visit(parse(source), found, 0);
  } catch {
    found.doubts.push(UNPARSED);
  }
  return found;
}

function visit(node: SyntaxNode, found: ParsedCommand, depth: number): void {
  if (node.type === 'Script' && node.errors?.length) found.doubts.push(UNPARSED);
  else if (node.type === 'Command' && node.name) addPart([node.name, ...node.args].map(toWord), found, depth);
  else if (node.type === 'Redirect') addRedirect(node, found);
  else if (node.type === 'Assignment') addVariable(node.name, found);
  else if (node.type === 'For' || node.type === 'Select') addVariable(node.name.value, found);
  else if (REBINDING.test(node.type)) found.doubts.push('gives a name a new meaning');
  if (evaluatesText(node)) found.doubts.push(COMPUTED);
  forEachChild(node, (child) => visit(child, found, depth));
}

function addPart(words: ShellWord[], found: ParsedCommand, depth: number, launcher?: CommandPart): void {
  const [name, ...args] = words;
  if (!name) return;
  if (depth > DEEPEST_WRAPPING) throw new RangeError('Wrapped too deeply');
  const { commands = [], scripts = [], variables = [], transparent, unclear } = unwrap(programName(name.value), args);
  const part = { words, transparent: transparent === true, launcher };
  found.parts.push(part);
  if (unclear || name.dynamic || scripts.some(({ dynamic }) => dynamic)) found.doubts.push(COMPUTED);
  for (const variable of variables) addVariable(variable, found);
  for (const command of commands) addPart(command, found, depth + 1, part);
  for (const script of scripts) visit(parse(script.value), found, depth + 1);
}

function addVariable(name: string, found: ParsedCommand): void {
  if (STEERING_VARIABLE.test(name)) found.doubts.push(`sets ${name}, which can change what a program runs`);
}

function addRedirect({ operator, target }: Redirect, found: ParsedCommand): void {
  const { value, dynamic } = target ? toWord(target) : { value: '', dynamic: true };
  const betweenStreams = operator.endsWith('&') && /^(\d+-?|-)$/.test(value);
  if (betweenStreams || /^\/dev\/(null|stdout|stderr)$/.test(value)) return;
  if (operator !== '<') found.doubts.push(REDIRECTS);
  else if (dynamic || value.startsWith('/dev/')) found.doubts.push('reads from a device or a computed path');
  else found.inputs.push(value);
}

/** Bash evaluates a variable's text in arithmetic, subscripts and prompts, command substitutions included. */
function evaluatesText(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'ArithmeticWord':
      return !/^\d+$/.test(node.value);
    case 'ParameterExpansion':
      return node.prefix === '!' || node.index !== undefined;
    case 'Assignment':
      return node.index !== undefined || node.value.type === 'ArrayValue';
    case 'TestUnary':
    case 'TestBinary':
      return /^-(v|eq|ne|[lg][te])$/.test(node.operator);
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.script === undefined;
    default:
      return /^(ArithmeticCommandExpansion|Slice|Transform|Unknown)$/.test(node.type);
  }
}

function toWord(word: CommandArgument): ShellWord {
  return word.type === 'Word' ? { value: word.value, dynamic: !isLiteral(word) } : { value: word.text, dynamic: true };
}

function isLiteral(node: SyntaxNode): boolean {
  if (node.type === 'Word' || node.type === 'DoubleQuoted') return (node.parts ?? []).every(isLiteral);
  return node.type === 'Literal' || node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted';
}
