import { type ParseArgsConfig, parseArgs } from 'node:util';
import { messageOf } from '../common/failure.js';

/** A flag is declared once, for both the parser and `--help`. */
export interface Flag {
  help: string;
  /** What its value is called, or the values that it takes. Without this it is a switch. */
  value?: string | readonly string[];
  repeats?: true;
}

export type Flags = Record<string, Flag>;

type ValueOf<F extends Flag> = F extends { repeats: true }
  ? string[]
  : F extends { value: readonly (infer Choice)[] }
    ? Choice
    : F extends { value: string }
      ? string
      : boolean;

export type Values<F extends Flags> = { [Name in keyof F]?: ValueOf<F[Name]> };

/** A mistake on the command line. */
export class UsageError extends Error {}

/** Node's `parseArgs`, with its errors as usage errors. */
export function parseCommandLine(config: ParseArgsConfig): { values: Record<string, unknown>; positionals: string[] } {
  try {
    return parseArgs(config);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

export function parseFlags<F extends Flags>(flags: F, args: string[]): Values<F> {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, repeats }]) => [
      name,
      { type: value ? 'string' : 'boolean', multiple: repeats ?? false } as const,
    ]),
  );
  const { values } = parseCommandLine({ args, options });
  for (const [name, given] of Object.entries(values)) {
    const choices = flags[name]?.value;
    if (Array.isArray(choices) && !choices.includes(given)) {
      throw new UsageError(`--${name} is ${JSON.stringify(given)}. Use one of: ${choices.join(', ')}.`);
    }
    // An unset shell variable must not quietly stand for "no rule".
    if ([given].flat().includes('')) throw new UsageError(`--${name} is empty.`);
  }
  return values as Values<F>;
}

export function describeFlags(flags: Flags): string {
  return Object.entries(flags)
    .map(([name, { help, value, repeats }]) => {
      const shown = typeof value === 'object' ? value.join('|') : value;
      return `  --${name}${shown ? ` <${shown}>` : ''}\n      ${help}${repeats ? ' May be repeated.' : ''}`;
    })
    .join('\n');
}

/** Splits a value such as `NAME=text` at its first separator. */
export function splitAt(separator: '=' | '@', entry: string): [name: string, rest: string | undefined] {
  const at = entry.indexOf(separator);
  return at === -1 ? [entry, undefined] : [entry.slice(0, at), entry.slice(at + 1)];
}

/** For a command that the user is told to run in a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
