#!/usr/bin/env node
import { runInBackground } from './shell/client.js';
import { commandNamed, EXIT, TOOL_COMMANDS } from './shell/commands.js';

const [given = '', ...args] = process.argv.slice(2);
const name = commandNamed(given);

/** A tool's command is run often, so it loads nothing but the client. */
async function main(): Promise<number> {
  if (name === '--background') return (await import('./shell/server.js')).serve(args);
  const isHelp = args.includes('--help') || args.includes('-h');
  const needsSession = TOOL_COMMANDS.has(name) || ['call', 'start', 'stop', 'allow'].includes(name);
  return needsSession && !isHelp
    ? runInBackground(name, args)
    : (await import('./local-commands.js')).runLocally(name, args, isHelp);
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  async (error: unknown) => {
    const [{ messageOf }, { UsageError }] = await Promise.all([import('../common/failure.js'), import('./flags.js')]);
    const isUsage = error instanceof UsageError;
    console.error(`tabwarden: ${messageOf(error)}${isUsage ? `\n"tabwarden ${name} --help" lists the flags.` : ''}`);
    process.exitCode = isUsage || name === 'verify' ? EXIT.usage : EXIT.failed;
  },
);
