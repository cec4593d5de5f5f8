import type { Socket } from 'node:net';

/** Exactly `length` bytes. Whatever follows them stays in the socket. */
export function readBytes(socket: Socket, length: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const attempt = (): void => {
      const bytes: Buffer | null = length === 0 ? Buffer.alloc(0) : socket.read(length);
      if (bytes === null && !socket.destroyed && !socket.readableEnded) return;
      socket.off('readable', attempt).off('end', attempt).off('close', attempt);
      if (bytes?.length === length) resolve(bytes);
      else reject(new Error('the connection was closed during the handshake'));
    };
    socket.on('readable', attempt).on('end', attempt).on('close', attempt);
    attempt();
  });
}

export async function readByte(socket: Socket): Promise<number> {
  return (await readBytes(socket, 1)).readUInt8();
}
