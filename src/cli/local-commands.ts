import { VERSION } from '../adapters/shared/version.js';
import { BROWSER_FLAGS } from './browser-flags.js';
import { describeFlags, type Flags, parseFlags, type Values } from './flags.js';
import { MCP_FLAGS, START_FLAGS } from './session-flags.js';
import { EXIT, TOOL_COMMANDS, usageOf } from './shell/commands.js';

interface Command {
  summary: string;
  flags: Flags;
  /** Resolves to the exit code. */
  run?(args: string[]): Promise<number>;
}

/** A command's code is loaded after its flags are read, so that `--help` and mistakes are answered at once. */
function command<F extends Flags>(summary: string, flags: F, run: (values: Values<F>) => Promise<number>): Command {
  return { summary, flags, run: (args) => run(parseFlags(flags, args)) };
}

const SKILL_FLAGS = {
  install: { help: 'Write it into the project, and print its path.' },
  folder: {
    value: 'folder',
    help: 'Where your agent looks for skills, such as .claude/skills. Default: .agents/skills.',
  },
} as const;

/** Those with no `run` go to the background process, and are here for their help. */
const COMMANDS = new Map<string, Command>([
  ['call', { summary: 'Call a tool by its name: call <tool> <json>, or - for standard input.', flags: {} }],
  [
    'start',
    { summary: 'Start the background process with flags. Any other command starts it with none.', flags: START_FLAGS },
  ],
  ['stop', { summary: 'End the background process, with its browser and dev servers.', flags: {} }],
  ['allow', { summary: 'Stop asking about a tool in this workspace: allow <tool[@domain]> [command].', flags: {} }],
  [
    'skill',
    command('Print the SKILL.md that teaches an agent these commands.', SKILL_FLAGS, async (flags) =>
      (await import('./shell/skill.js')).skill(flags),
    ),
  ],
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

The browser's tools, which share the tabs of this repository or of --workspace.
Results and "steps" use the names on the right, which also work as commands.
${[...TOOL_COMMANDS].map(([name, command]) => `  ${usageOf(name, command).padEnd(28)}${command.tool}`).join('\n')}

${[...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(8)}${summary}`).join('\n')}

"tabwarden <command> --help" lists a command's flags, and "tabwarden --version" prints the version.`;

/** Help, and the commands that need no background process. */
export async function runLocally(name: string, args: string[], isHelp: boolean): Promise<number> {
  if (name === '--version' || name === '-v') return print(VERSION);
  if (['', '--help', '-h', 'help'].includes(name)) return print(OVERVIEW);
  const ofTool = TOOL_COMMANDS.get(name);
  if (ofTool) return print(await (await import('./shell/help.js')).helpFor(name, ofTool));
  const chosen = COMMANDS.get(name);
  if (!chosen) {
    console.error(`tabwarden: there is no command ${JSON.stringify(name)}.\n\n${OVERVIEW}`);
    return EXIT.usage;
  }
  if (chosen.run && !isHelp) return chosen.run(args);
  return print(`Usage: tabwarden ${name} [flags]\n\n${chosen.summary}\n\n${describeFlags(chosen.flags)}`.trimEnd());
}

function print(text: string): number {
  console.log(text);
  return EXIT.ok;
}
