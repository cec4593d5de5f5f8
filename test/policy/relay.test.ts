import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { PolicyEngine } from 'tabwarden/policy';
import { expect, onTestFinished, test } from 'vitest';
import { FilteringProxy } from '../../src/browser/proxy/filtering-proxy.js';
import { readBytes } from '../../src/browser/proxy/read.js';
import { open } from '../support/session.js';
import { listen } from './servers.js';

const REFUSAL =
  'HTTP/1.1 413 Too Large\r\nAccess-Control-Allow-Origin: *\r\nContent-Length: 4\r\nConnection: close\r\n\r\nless';

test('an upload that the server refuses early gets its answer, however the server closes', async () => {
  const { page } = await open('Upload');
  const closings: Record<string, (socket: Socket) => void> = {
    'at once': (socket) => socket.pause().write(REFUSAL, () => socket.destroy()),
    'after its answer': (socket) => socket.pause().end(REFUSAL, () => socket.destroy()),
    'and reads on': (socket) => socket.end(REFUSAL),
  };
  for (const [name, close] of Object.entries(closings)) {
    const { port } = await listen(createServer((socket) => socket.once('data', () => close(socket))));
    const upload = `fetch('http://127.0.0.1:${port}/', { method: 'POST', body: new Blob([new Uint8Array(10e6)]) })
      .then(async (answer) => answer.status + await answer.text(), String)`;
    for (let round = 0; round < 3; round++) expect(await page.evaluate(upload), name).toBe('413less');
  }
});

// A page cannot half-close a connection, so these speak to the proxy itself.
async function connectedTo(serve: (socket: Socket) => unknown) {
  const { port } = await listen(createServer({ allowHalfOpen: true }, serve));
  const proxy = await FilteringProxy.start({ decide: (url) => new PolicyEngine().decideHost(url) });
  onTestFinished(() => proxy.close());
  const client = connect({ host: '127.0.0.1', port: Number(new URL(proxy.proxy.server).port), allowHalfOpen: true });
  client.write(Buffer.from([5, 1, 0, 5, 1, 0, 1, 127, 0, 0, 1, port >> 8, port & 255]));
  await readBytes(client, 12);
  return client;
}

test('a client that has finished sending still gets the answer', async () => {
  const client = await connectedTo((socket) => socket.resume().on('end', () => socket.end('answer')));
  expect(await text(client.end('question'))).toBe('answer');
});

test('a server that has finished sending still gets all that follows', async () => {
  let received = Promise.resolve('');
  const client = await connectedTo((socket) => {
    received = text(socket.end('answer'));
  });
  await once(client.resume(), 'end');
  client.end('x'.repeat(5e6));
  expect((await received).length).toBe(5e6);
});
