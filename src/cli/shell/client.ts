import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { EXIT, TOOL_COMMANDS, VERIFY_EXIT } from './commands.js';
import {
  type CommandRequest,
  currentBuild,
  onMessages,
  send,
  socketPath,
  type ToClient,
  workspaceOf,
} from './protocol.js';

// Every command pays for what this file imports, so the rest is loaded on need.

const ATTEMPTS = 4;

/** Runs a command in the workspace's background process, which it starts if need be. Resolves to the exit status. */
export async function runInBackground(name: string, given: string[]): Promise<number> {
  const { workspace, args } = takeWorkspace(given);
  const readsInput =
    args.includes('-') || (TOOL_COMMANDS.get(name)?.input && args.every((arg) => !/^\s*[[{]/.test(arg)));
  const input =
    readsInput && !process.stdin.isTTY ? Buffer.concat(await process.stdin.toArray()).toString() : undefined;
  const request = {
    name,
    args,
    input,
    cwd: process.cwd(),
    canAsk: Boolean(process.stdin.isTTY && process.stderr.isTTY),
  };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const status = await exchange(socketPath(workspace), request);
    if (status !== undefined) return status;
    if (name === 'stop') return (await import('./spawn-server.js')).forgetServer(workspace);
    // A job in CI must leave no process behind.
    if (name === 'verify') return (await import('./server.js')).verifyOnce(workspace, request, { print, ask });
    await (await import('./spawn-server.js')).spawnServer(workspace, name === 'start' ? args : []);
    // The new process has taken the flags, and would refuse them in a command.
    if (name === 'start') request.args = [];
  }
  throw new Error('The background process does not take commands. Run "tabwarden doctor".');
}

function takeWorkspace(given: string[]): { workspace: string; args: string[] } {
  const args = given.flatMap((arg) => (arg.startsWith('--workspace=') ? arg.split(/=(.*)/s, 2) : arg));
  const at = args.indexOf('--workspace');
  const [, folder] = at < 0 ? [] : args.splice(at, 2);
  return { args, workspace: folder === undefined ? workspaceOf(process.cwd()) : realpathSync(folder) };
}

/** Resolves to nothing if no process took the command. */
function exchange(path: string, request: CommandRequest): Promise<number | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path).on('error', Boolean);
    let status: number | undefined;
    let isAccepted = false;
    send(socket, { ...request, build: currentBuild() });
    onMessages<ToClient>(socket, async (message) => {
      if ('accepted' in message) isAccepted = true;
      else if ('exit' in message) status = message.exit;
      else if ('question' in message) send(socket, { allow: await ask(message.question) });
      else print(message);
    });
    socket.on('close', () => {
      if (!isAccepted || status !== undefined) return resolve(status);
      print({ err: 'tabwarden: the background process ended during the command, which may be partly done.' });
      resolve(request.name === 'verify' ? VERIFY_EXIT.notCompared : EXIT.failed);
    });
  });
}

function print(message: { out: string } | { err: string }): void {
  if ('out' in message) process.stdout.on('error', Boolean).write(`${message.out}\n`);
  else process.stderr.write(`${message.err}\n`);
}

async function ask(question: string): Promise<boolean> {
  const terminal = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
