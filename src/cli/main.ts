#!/usr/bin/env node
import { VERSION } from '../adapters/shared/version.js';
import { messageOf } from '../common/failure.js';
import { BROWSER_FLAGS } from './browser-flags.js';
import { describeFlags, type Flags, parseFlags, UsageError, type Values } from './flags.js';
import { MCP_FLAGS } from './mcp-flags.js';

interface Command {
  summary: string;
  flags: Flags;
  /** Resolves to the exit code. */
  run(args: string[]): Promise<number>;
}

/** A command's code is loaded after its flags are read, so that `--help` and mistakes are answered at once. */
function command<F extends Flags>(summary: string, flags: F, run: (values: Values<F>) => Promise<number>): Command {
  return { summary, flags, run: (args) => run(parseFlags(flags, args)) };
}

const COMMANDS = new Map<string, Command>([
  [
    'mcp',
    command('Serve the browser tools to an MCP client, over stdio or HTTP.', MCP_FLAGS, async (flags) =>
      (await import('./mcp.js')).mcp(flags),
    ),
  ],
  [
    'doctor',
    command('Check that a browser is found and starts, and that data can be kept.', BROWSER_FLAGS, async (flags) =>
      (await import('./doctor.js')).doctor(flags),
    ),
  ],
]);

const OVERVIEW = `Usage: tabwarden <command> [flags]

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(8)}${summary}`).join('\n')}

"tabwarden <command> --help" lists a command's flags, and "tabwarden --version" prints the version.`;

async function main([name, ...args]: string[]): Promise<number> {
  const isHelp = (arg: string): boolean => ['--help', '-h', 'help'].includes(arg);
  if (name === '--version' || name === '-v') return print(VERSION);
  if (name === undefined || isHelp(name)) return print(OVERVIEW);
  const chosen = COMMANDS.get(name);
  if (!chosen) {
    console.error(`tabwarden: there is no command ${JSON.stringify(name)}.\n\n${OVERVIEW}`);
    return 2;
  }
  if (args.includes('--help') || args.includes('-h')) {
    return print(`Usage: tabwarden ${name} [flags]\n\n${chosen.summary}\n\n${describeFlags(chosen.flags)}`);
  }
  try {
    return await chosen.run(args);
  } catch (error) {
    console.error(`tabwarden: ${messageOf(error)}`);
    if (!(error instanceof UsageError)) return 1;
    console.error(`"tabwarden ${name} --help" lists the flags.`);
    return 2;
  }
}

function print(text: string): number {
  console.log(text);
  return 0;
}

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
