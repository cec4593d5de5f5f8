import { Socket } from 'node:net';

/** How long one side may stay silent after the other has finished sending. */
const HALF_CLOSED_MS = 30_000;

type WriteCallback = (error?: Error | null) => void;

/**
 * A socket whose reading outlives a failed write. A server that refuses an upload answers and closes. The next write then
 * fails, and Node would destroy the socket with the answer unread. Reading comes to the end or the reset by itself.
 */
export class RemoteSocket extends Socket {
  override _write(chunk: unknown, encoding: BufferEncoding, callback: WriteCallback): void {
    super._write(chunk, encoding, () => callback());
  }

  override _writev(chunks: { chunk: unknown; encoding: BufferEncoding }[], callback: WriteCallback): void {
    super._writev?.(chunks, () => callback());
  }
}

/** Passes bytes one way, and the end of them. */
export function forward(from: Socket, to: Socket): void {
  from.pipe(to);
  // A browser reads no answer until it has sent its whole request, so what has nowhere to go must still be taken.
  to.once('close', () => from.resume());
  from.once('end', () =>
    to.setTimeout(HALF_CLOSED_MS, () => to.destroy(new Error('the connection stayed half closed'))),
  );
}

/** Joins two sockets. Either side can finish sending and go on receiving. */
export function relay(client: Socket, remote: Socket): void {
  forward(client, remote);
  forward(remote, client);
}
