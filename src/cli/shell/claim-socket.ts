import { once } from 'node:events';
import { link, rename, rm, stat } from 'node:fs/promises';
import { connect, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignore } from '../../common/waiting.js';

/** Of two processes that replace a dead socket at once, the later wins. The earlier sees that within this time. */
const RIVAL_MS = 200;

export interface SocketClaim {
  /** Whether an earlier process ended without `stop`. */
  hadPredecessor: boolean;
  isHeld(): Promise<boolean>;
}

/** Makes `path` this server's socket. Resolves to nothing if another process serves there. */
export async function claimSocket(server: Server, path: string): Promise<SocketClaim | undefined> {
  // The name appears only once the socket listens, so a name that refuses connections is always a dead one.
  const draft = `${path}.${process.pid}`;
  await rm(draft, { force: true });
  await once(server.listen(draft), 'listening');
  const { ino } = await stat(draft);
  const isHeld = async (): Promise<boolean> => (await stat(path).catch(ignore))?.ino === ino;
  try {
    if (await link(draft, path).then(() => true, ignore)) return { hadPredecessor: false, isHeld };
    if (await answers(path)) return undefined;
    await rename(draft, path);
    await sleep(RIVAL_MS);
    return (await isHeld()) ? { hadPredecessor: true, isHeld } : undefined;
  } finally {
    await rm(draft, { force: true });
  }
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  const isConnected = await once(socket, 'connect').then(() => true, ignore);
  socket.destroy();
  return isConnected === true;
}
