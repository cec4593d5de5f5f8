import { isInside } from '../../common/confine.js';
import { type ProcessInfo, processTable } from './process-table.js';

/** A loopback port that a process listens on. */
export interface Listener {
  /** The host and port that reach this socket and no other program's. */
  host: string;
  port: number;
  /** The process, then its parent and so on, for as long as they work in the folder. */
  lineage: ProcessInfo[];
  /** Several processes hold the socket. The first of `lineage` is then the youngest. */
  isShared: boolean;
}

/** The listeners of processes that work in this folder or below it, lowest port first. Never our own. */
export async function listenersIn(folder: string): Promise<Listener[]> {
  const isWanted = (cwd: string): boolean => isInside(folder, cwd);
  const sockets = await processTable.sockets(isWanted);
  const listeners: Listener[] = [];
  for (const { pid, sharers = [], address, port } of sockets) {
    if (pid === undefined || address === undefined) continue;
    const lineage: ProcessInfo[] = [];
    const holders = await Promise.all(sharers.length > 0 ? [pid, ...sharers].map(processTable.describe) : []);
    const [youngest] = holders.flatMap((each) => each ?? []).sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
    for (let id = youngest?.pid ?? pid; id !== process.pid; ) {
      const info = await processTable.describe(id);
      if (!info || !isWanted(info.cwd)) break;
      lineage.push(info);
      id = info.parent;
    }
    // Two programs can hold one port, on 127.0.0.1 and on ::1, and "localhost" may then reach either.
    const isPortShared = sockets.some((other) => other.port === port && other.pid !== pid);
    if (lineage.length > 0)
      listeners.push({
        host: `${isPortShared ? address : 'localhost'}:${port}`,
        port,
        lineage,
        isShared: sharers.length > 0,
      });
  }
  return listeners.sort((a, b) => a.port - b.port);
}
