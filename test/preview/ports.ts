import { connect } from 'node:net';

/** Whether a server that the test started still accepts connections. */
export function isListening(port: number | string, host = '127.0.0.1') {
  return new Promise<boolean>((resolve) => {
    const socket = connect(Number(port), host);
    socket.on('error', () => resolve(false));
    socket.on('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}
