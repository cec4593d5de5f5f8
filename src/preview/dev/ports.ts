import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { acceptsConnections } from './probe.js';

export function isTaken(port: number): Promise<boolean> {
  return acceptsConnections(new URL(`http://localhost:${port}`));
}

/** `preferred` if nothing listens there, so that the app keeps its origin and its logins. Otherwise any free port. */
export async function freePort(preferred?: number): Promise<number> {
  const isFree = preferred !== undefined && !(await isTaken(preferred));
  const server = createServer();
  try {
    await once(server.listen(isFree ? preferred : 0, '127.0.0.1'), 'listening');
  } catch (error) {
    if (isFree) return freePort();
    throw error;
  }
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
