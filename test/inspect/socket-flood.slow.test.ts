import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { open } from '../support/session.js';

const BATCH = 5000;

test('memory stays flat under a flood of socket messages', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const { page, server, call } = await open('Page');
  const sockets = new WebSocketServer({ server: server.server });
  onTestFinished(() => sockets.close());
  let sent = 0;
  sockets.on('connection', (socket) =>
    socket.on('message', () => {
      for (let n = 0; n < BATCH; n++) socket.send(`${sent++} ${'tick '.repeat(400)}`);
    }),
  );
  await page.evaluate(
    `new Promise((resolve) => { window.socket = new WebSocket('ws://' + location.host); socket.onopen = resolve })`,
  );
  const heapAfter = async (batches: number) => {
    await page.evaluate(`socket.send('more')`);
    await expect
      .poll(async () => (await call('read_network')).text, { timeout: 120_000, interval: 500 })
      .toContain(`${batches * (BATCH + 1)} messages`);
    collect();
    return process.memoryUsage().heapUsed;
  };
  const first = await heapAfter(1);
  await heapAfter(2);
  // The two later batches are 20 MB of text.
  expect((await heapAfter(3)) - first).toBeLessThan(4_000_000);
  const { requests } = (await call('read_network', { query: 'websocket' })).data;
  expect((await call('read_network', { id: requests[0].id })).text).toMatch(
    /earlier ones not kept:\n {2}received: 14999 /,
  );
}, 300_000);
