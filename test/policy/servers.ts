import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export async function listen(server: Server, host = '127.0.0.1') {
  const sockets = new Set<Socket>();
  let connections = 0;
  server.on('connection', (socket) => {
    connections++;
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { port: (server.address() as AddressInfo).port, connections: () => connections, open: () => sockets.size };
}

/** Counts connections, even those on which nothing is sent. */
export function countingServer() {
  return listen(createHttpServer((_request, response) => response.end()));
}

export async function packetCounter() {
  let packets = 0;
  const socket = createSocket('udp4', () => packets++);
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socket.close());
  return { port: socket.address().port, packets: () => packets };
}

function splice(client: Socket, port: number, greeting: string | Buffer) {
  const remote = connect(port, '127.0.0.1', () => {
    client.write(greeting);
    client.pipe(remote).pipe(client);
  });
  remote.on('error', () => client.destroy());
  client.on('close', () => remote.destroy());
}

/** A company's proxy, to which every name means this machine. `seen` lists what it was asked for. */
export async function httpProxy(login: string) {
  const seen: string[] = [];
  const authorization = `Basic ${Buffer.from(login).toString('base64')}`;
  const server = createHttpServer((incoming, response) => {
    const { 'proxy-authorization': given, ...headers } = incoming.headers;
    if (given !== authorization) return void response.writeHead(407).end();
    seen.push(`${incoming.method} ${incoming.url}`);
    const { port, pathname: path } = new URL(incoming.url ?? '');
    const outgoing = request({ host: '127.0.0.1', port, path, method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  server.on('connect', (incoming, client: Socket) => {
    if (incoming.headers['proxy-authorization'] !== authorization) return void client.end('HTTP/1.1 407 No\r\n\r\n');
    seen.push(`CONNECT ${incoming.url}`);
    splice(client, Number(incoming.url?.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return { server: `http://127.0.0.1:${(await listen(server)).port}`, seen };
}

export async function socksProxy(login: string) {
  const seen: string[] = [];
  async function greet(client: Socket) {
    const reply = async (...bytes: number[]): Promise<Buffer> => {
      client.write(Buffer.from(bytes));
      return (await once(client, 'data'))[0];
    };
    await once(client, 'data');
    const given = await reply(5, 2);
    const nameEnd = 2 + given.readUInt8(1);
    if (`${given.subarray(2, nameEnd)}:${given.subarray(nameEnd + 1)}` !== login)
      return client.end(Buffer.from([1, 1]));
    const wanted = await reply(1, 0);
    const port = wanted.readUInt16BE(wanted.length - 2);
    seen.push(`${wanted.subarray(5, -2)}:${port}`);
    return splice(client, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  }
  const server = createServer((client) => void greet(client).catch(() => client.destroy()));
  return { server: `socks5://127.0.0.1:${(await listen(server)).port}`, seen };
}
