import dns from 'node:dns/promises';
import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { PolicyEngine } from 'tabwarden/policy';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FilteringProxy, type FilteringProxyOptions } from '../../src/browser/proxy/filtering-proxy.js';
import { serve } from '../support/server.js';
import { countingServer } from './servers.js';

// A browser sends only well-formed handshakes, so these tests speak to the filtering proxy itself.
async function proxyWith(decide: FilteringProxyOptions['decide']) {
  const proxy = await FilteringProxy.start({ decide, browserArgs: ['--no-proxy-server'] });
  onTestFinished(() => proxy.close());
  const { hostname, port } = new URL(proxy.proxy.server);
  return {
    proxy,
    hostname,
    dial: () => connect({ host: hostname, port: Number(port), noDelay: true }).on('error', () => {}),
  };
}

function handshake(host: string, port: number) {
  return Buffer.from([5, 1, 0, 5, 1, 0, 3, host.length, ...Buffer.from(host, 'latin1'), port >> 8, port & 255]);
}

async function answerTo(socket: ReturnType<typeof connect>, pieces: Uint8Array[], { end = false } = {}) {
  const received: Buffer[] = [];
  const closed = new Promise((resolve) => socket.on('data', (data) => received.push(data)).on('close', resolve));
  for (const piece of pieces) await new Promise((resolve) => socket.write(piece, () => setImmediate(resolve)));
  if (end) socket.end();
  await closed;
  return Buffer.concat(received);
}

const GET = Buffer.from('GET / HTTP/1.0\r\nHost: a\r\n\r\n');
const open = new PolicyEngine();

test('a handshake works however it is split, on loopback only', async () => {
  const site = await serve({ '/': 'hello' });
  const { dial, hostname } = await proxyWith((url) => open.decideHost(url));
  const bytes = Buffer.concat([handshake('127.0.0.1', site.port), GET]);
  expect(hostname).toBe('127.0.0.1');
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(bytes.length)), async (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const pieces = edges.map((edge, index) => bytes.subarray(edge, edges[index + 1]));
      expect((await answerTo(dial(), pieces)).toString()).toContain('hello');
    }),
    { seed: 3, numRuns: 30 },
  );
});

test('a damaged handshake is closed, and reaches nothing that is denied', async () => {
  const denied = await countingServer();
  const policy = new PolicyEngine({ network: { filter: true } });
  const { dial } = await proxyWith((url) => policy.decideHost(url));
  const valid = handshake('127.0.0.1', denied.port);
  const damage = fc.tuple(fc.nat(valid.length), fc.nat(4), fc.uint8Array({ maxLength: 600, size: 'medium' }));
  await fc.assert(
    fc.asyncProperty(damage, async ([at, length, inserted]) => {
      const answer = await answerTo(dial(), [valid.subarray(0, at), inserted, valid.subarray(at + length)], {
        end: true,
      });
      expect(['', '0500', '050005020001000000000000']).toContain(answer.toString('hex'));
    }),
    { seed: 3, numRuns: 300 },
  );
  expect(denied.connections()).toBe(0);
});

test('a name that would read as another address is never judged', async () => {
  const decide = vi.fn((url: string) => new PolicyEngine({ network: { filter: true } }).decideHost(url));
  const { dial } = await proxyWith(decide);
  for (const host of ['a.test@localhost', 'localhost/a', 'localhost:1#', 'local%68ost', 'local\thost', '']) {
    await answerTo(dial(), [handshake(host, 80)]);
  }
  expect(decide).not.toHaveBeenCalled();
});

test('a client that never finishes its handshake is dropped', async () => {
  const { dial } = await proxyWith((url) => open.decideHost(url));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const client = dial();
  client.write(Buffer.from([5, 1, 0]));
  await once(client, 'data');
  vi.advanceTimersByTime(30_000);
  await once(client, 'close');
  expect(client.destroyed).toBe(true);
});

test('a denied IP address is denied under a name that leads to it', async () => {
  const site = await serve({ '/': 'hello' });
  const lookup = vi.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }] as never);
  onTestFinished(() => lookup.mockRestore());
  const policy = new PolicyEngine({ network: { filter: true, allowedDomains: ['alias.test'] } });
  const { proxy, dial } = await proxyWith((url) => policy.decideHost(url));
  const visit = async () => String(await answerTo(dial(), [handshake('alias.test', site.port), GET]));
  expect(await visit()).toContain('hello');
  policy.update({ network: { deniedDomains: ['127.0.0.1'] } });
  expect(await visit()).not.toContain('hello');
  expect(proxy.failureFor(`http://alias.test:${site.port}/`)).toContain('network.deniedDomains: 127.0.0.1');
  expect(site.requests).toHaveLength(1);
});

test('a denied name is not even looked up', async () => {
  const lookup = vi.spyOn(dns, 'lookup').mockRejectedValue(Object.assign(new Error(), { code: 'ENOTFOUND' }));
  onTestFinished(() => lookup.mockRestore());
  const policy = new PolicyEngine({ network: { filter: true, deniedDomains: ['denied.test'] } });
  const { proxy, dial } = await proxyWith((url) => policy.decideHost(url));
  for (const host of ['DENIED.test.', 'missing.test']) await answerTo(dial(), [handshake(host, 80)]);
  expect(lookup.mock.calls.map(([host]) => host)).toEqual(['missing.test']);
  expect(proxy.failureFor('http://missing.test/page')).toContain('ERR_NAME_NOT_RESOLVED');
});
