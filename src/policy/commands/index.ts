import { clip } from '../../common/text.js';
import { allow, ask, type Decision, denyByRule } from '../decision.js';
import { type CommandPart, parseCommand } from './parse.js';
import { allows, type CommandPattern, denies, mayDeny, occursIn, parseCommandPattern, valuesOf } from './pattern.js';

export interface CommandRules {
  allowed: CommandPattern[];
  denied: CommandPattern[];
  /** A command that names such a file asks, even when it is allowed. */
  isProtectedFile(path: string): boolean;
}

export function parseCommandPatterns(texts: readonly string[]): CommandPattern[] {
  return texts.flatMap((text) => parseCommandPattern(text) ?? []);
}

/** Judges every part of a Bash command line: one denied part denies it, and all must be allowed to allow it. */
export function decideCommand(command: string, { allowed, denied, isProtectedFile }: CommandRules): Decision {
  const { parts, inputs, doubts } = parseCommand(command);
  if (denied.some((entry) => parts.some((part) => mayDeny(entry, part)))) {
    doubts.push('has arguments that are known only when it runs');
  }
  const [doubt] = doubts;

  const match = denied.find((entry) => denies(entry, parts));
  if (match) return denyByRule(`commands.denied: ${match.text}`, `The command rules deny "${match.text}".`);
  const mention = doubt && denied.find((entry) => occursIn(entry, command));
  if (mention) {
    const reason = `The command ${doubt}, and holds "${mention.text}", which the command rules deny.`;
    return denyByRule(`commands.denied: ${mention.text}`, reason);
  }

  const verbatim = allowed.find(({ text }) => text.trim() === command.trim());
  if (verbatim) return allowedBy([verbatim]);
  if (doubt) return ask('commands.unclear', `The command ${doubt}.`);
  const paths = [...inputs, ...parts.flatMap(valuesOf).map((word) => word.replace(/^.*[=:@]/s, ''))];
  const secret = paths.find((path) => path !== '' && isProtectedFile(path));
  if (secret) return ask('commands.protectedFile', `The command names the protected file "${clip(secret, 80)}".`);
  return decideParts(parts, allowed);
}

function decideParts(parts: CommandPart[], allowed: CommandPattern[]): Decision {
  const used = new Set<CommandPattern>();
  for (const part of parts) {
    const words = valuesOf(part);
    if (part.transparent && /^((\/usr)?\/bin\/)?[a-z]+$/.test(words[0] ?? '')) continue;
    const entry = allowed.find((candidate) => allows(candidate, part));
    if (!entry) return ask('commands.default', `"${clip(words.join(' '), 80)}" is not an allowed command.`);
    used.add(entry);
  }
  return used.size > 0 ? allowedBy([...used]) : ask('commands.default', 'The command runs no allowed program.');
}

function allowedBy(entries: CommandPattern[]): Decision {
  const names = entries.map(({ text }) => `"${text}"`).join(', ');
  return allow('commands.allowed', `The command rules allow ${names}.`);
}
