import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { messageOf } from '../../common/failure.js';
import { deferred, ignore } from '../../common/waiting.js';
import type { BrowserSession } from '../../index.js';
import { browserOptions } from '../browser-flags.js';
import { type Flags, parseFlags, UsageError, type Values } from '../flags.js';
import { SESSION_FLAGS, START_FLAGS } from '../session-flags.js';
import { launchFromFlags } from '../session-from-flags.js';
import { claimSocket } from './claim-socket.js';
import { EXIT } from './commands.js';
import { type CommandRequest, currentBuild, onMessages, send, socketPath, type ToServer } from './protocol.js';
import { askInTerminal, runCommand, type Terminal } from './run-command.js';

const IDLE_SECONDS = 1800;
const CHECK_MS = 1000;
const LOST =
  'tabwarden: the background process had ended, by a crash, an upgrade or a long pause. Its pages, dev servers, unsaved flow and the flags of "tabwarden start" are gone. Stored logins are kept.';
const RUNS_ALREADY =
  'tabwarden: a background process runs already, with the flags that it was started with. Run "tabwarden stop" first.';

function launch(workspace: string, flags: Values<typeof SESSION_FLAGS>): Promise<BrowserSession> {
  return launchFromFlags({ ...flags, workspace }, { browser: browserOptions(flags), confirm: askInTerminal });
}

/** The background process: one session behind the workspace's socket, until it is stopped, idle or out of date. */
export async function serve(args: string[]): Promise<number> {
  try {
    const flags = parseFlags(START_FLAGS, args);
    const idleMs = Number(flags.idle ?? IDLE_SECONDS) * 1000;
    if (!(idleMs > 0)) throw new UsageError('--idle takes a number of seconds above 0.');
    const workspace = flags.workspace ?? '.';
    await listen(await launch(workspace, flags), workspace, idleMs);
  } catch (error) {
    if (process.connected) await new Promise((resolve) => process.send?.({ error: messageOf(error) }, resolve));
  }
  // The client of `stop` waits for its socket to close, which is then.
  return process.exit();
}

async function listen(session: BrowserSession, workspace: string, idleMs: number): Promise<void> {
  const [path, build] = [socketPath(workspace), currentBuild()];
  const [isServing, ended] = [deferred(), deferred<'stop' | undefined>()];
  const clients = new Set<Socket>();
  let lastUsedAt = performance.now();
  let notice: string | undefined;

  const run = async (
    request: CommandRequest & { build: string },
    socket: Socket,
    terminal: Terminal,
  ): Promise<void> => {
    await isServing.promise;
    if (request.build !== build && request.name !== 'stop') return ended.resolve(undefined);
    send(socket, { accepted: true });
    if (request.name === 'stop') {
      send(socket, { exit: EXIT.ok });
      return ended.resolve('stop');
    }
    if (notice) terminal.print({ err: notice });
    notice = undefined;
    send(socket, { exit: await answer(session, workspace, request, terminal) });
    socket.end();
  };

  const server = createServer((socket) => {
    const gone = new AbortController();
    const answers: ((allow: boolean) => void)[] = [];
    clients.add(socket);
    socket.on('error', ignore).on('close', () => {
      clients.delete(socket);
      lastUsedAt = performance.now();
      gone.abort();
    });
    const terminal: Terminal = {
      signal: gone.signal,
      print: (message) => send(socket, message),
      ask(question): Promise<boolean> {
        send(socket, { question });
        return new Promise((resolve) => answers.push(resolve));
      },
    };
    onMessages<ToServer>(socket, (message) =>
      'allow' in message ? answers.shift()?.(message.allow) : run(message, socket, terminal),
    );
  });

  const claim = await claimSocket(server, path);
  if (process.connected) process.send?.({}, ignore);
  if (!claim) return session.close();
  notice = claim.hadPredecessor ? LOST : undefined;
  isServing.resolve();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => ended.resolve(undefined));
  setInterval(async () => {
    const isIdle = clients.size === 0 && performance.now() - lastUsedAt > idleMs;
    if (isIdle || !existsSync(workspace) || !(await claim.isHeld())) ended.resolve(undefined);
  }, CHECK_MS);
  const reason = await ended.promise;
  if ((reason === 'stop' || !existsSync(workspace)) && (await claim.isHeld())) await rm(path, { force: true });
  server.close();
  await session.close();
}

/** Resolves to the exit status. A process that is running cannot take the flags of a session. */
async function answer(
  session: BrowserSession,
  workspace: string,
  request: CommandRequest,
  terminal: Terminal,
): Promise<number> {
  const { name, args } = request;
  const hasSessionFlags = name === 'start' ? args.length > 0 : name === 'verify' && splitFlags(args).session.length > 0;
  if (hasSessionFlags) {
    terminal.print({ err: RUNS_ALREADY });
    return EXIT.usage;
  }
  return name === 'start' ? EXIT.ok : runCommand(session, workspace, request, terminal);
}

/** `verify` with no background process, as in CI. It takes the flags of `start` too. */
export async function verifyOnce(workspace: string, request: CommandRequest, terminal: Terminal): Promise<number> {
  const { session: flags, rest } = splitFlags(request.args);
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupted.abort());
  const session = await launch(workspace, parseFlags(SESSION_FLAGS, flags)).catch((error: unknown) => {
    throw new UsageError(messageOf(error));
  });
  return runCommand(
    session,
    workspace,
    { ...request, args: rest },
    { ...terminal, signal: interrupted.signal },
  ).finally(() => session.close());
}

function splitFlags(args: string[]): { session: string[]; rest: string[] } {
  const [session, rest]: [string[], string[]] = [[], []];
  const flags: Flags = SESSION_FLAGS;
  for (let at = 0; at < args.length; ) {
    const [, name = '', equalsSign] = /^--([\w-]+)(=)?/.exec(args[at] ?? '') ?? [];
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    const end = at + (flag?.value && !equalsSign ? 2 : 1);
    (flag ? session : rest).push(...args.slice(at, end));
    at = end;
  }
  return { session, rest };
}
