import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { UsageError } from '../flags.js';
import { EXIT } from './commands.js';
import { socketPath } from './protocol.js';

/** Resolves once some process serves the workspace, which may be one that another command started at the same time. */
export async function spawnServer(workspace: string, flags: string[]): Promise<void> {
  const args = [process.argv[1] ?? '', '--background', '--workspace', workspace, ...flags];
  // With no stream of ours, it does not hold a shell's pipe open.
  const child = spawn(process.execPath, args, { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const [message] = await Promise.race([once(child, 'message'), once(child, 'disconnect')]);
  if (child.connected) child.disconnect();
  child.unref();
  if (message?.error) throw new UsageError(message.error);
}

/** A socket that no one listens on tells the next process that something was lost. After `stop`, nothing was. */
export async function forgetServer(workspace: string): Promise<number> {
  await rm(socketPath(workspace), { force: true });
  return EXIT.ok;
}
