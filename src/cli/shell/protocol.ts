import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** One command, as it was typed. */
export interface CommandRequest {
  name: string;
  args: string[];
  cwd: string;
  /** What was on standard input, for a command that reads it. */
  input?: string;
  /** Whether a person is there to answer a question. */
  canAsk: boolean;
}

/** `build` tells one installed version from another. */
export type ToServer = (CommandRequest & { build: string }) | { allow: boolean };

/** Until `accepted`, nothing has been done, and the command may be sent again. */
export type ToClient = { accepted: true } | { out: string } | { err: string } | { question: string } | { exit: number };

/** Messages are lines of JSON. */
export function onMessages<Message>(socket: Socket, listener: (message: Message) => void): void {
  let rest = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) listener(JSON.parse(line));
  });
}

export function send(socket: Socket, message: ToServer | ToClient): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** The top of the repository or worktree, so that commands in its subfolders share their tabs. Otherwise the folder itself. */
export function workspaceOf(cwd: string): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return realpathSync(folder);
  }
  return realpathSync(cwd);
}

/** The folder is closed to other users. A socket's path is limited to about 100 bytes, so the workspace is in it as a hash. */
export function socketPath(workspace: string): string {
  const uid = process.getuid?.();
  if (uid === undefined)
    throw new Error('The shell commands need Unix sockets. On Windows, use "tabwarden mcp", or WSL.');
  const folder = join(tmpdir(), `tabwarden-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0) {
    throw new Error(`${folder} is open to other users, so it is not used. Remove it, or set TMPDIR.`);
  }
  return join(folder, createHash('sha256').update(workspace).digest('hex').slice(0, 16));
}

/** Changes when the package is installed anew. */
export function currentBuild(): string {
  const program = realpathSync(process.argv[1] ?? '');
  return `${program} ${statSync(program).ctimeMs}`;
}
