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

/** The next byte, which stays in the socket. */
async function peekByte(socket: Socket): Promise<number> {
  const first = await readBytes(socket, 1);
  socket.unshift(first);
  return first.readUInt8();
}

const TLS_HANDSHAKE = 0x16;

export async function startsWithTls(socket: Socket): Promise<boolean> {
  return (await peekByte(socket)) === TLS_HANDSHAKE;
}

/** The lines of the first request's head, which stays in the socket. Nothing if the client does not speak plain HTTP. */
export async function peekHead(socket: Socket): Promise<string[] | undefined> {
  if (!/[A-Z]/.test(String.fromCharCode(await peekByte(socket)))) return undefined;
  const head = await readHead(socket);
  socket.unshift(Buffer.from(`${head.join('\r\n')}\r\n\r\n`, 'latin1'));
  return head;
}

const MAX_HEAD = 512 * 1024;

/** The lines of an HTTP message's head. Its body stays in the socket. */
export async function readHead(socket: Socket): Promise<string[]> {
  let received = Buffer.alloc(0);
  while (received.length < MAX_HEAD) {
    received = Buffer.concat([received, await readBytes(socket, Math.max(socket.readableLength, 1))]);
    const end = received.indexOf('\r\n\r\n');
    if (end < 0) continue;
    socket.unshift(received.subarray(end + 4));
    return received.toString('latin1', 0, end).split('\r\n');
  }
  throw new Error('the HTTP headers are too long');
}
