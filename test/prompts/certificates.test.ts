import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

async function selfSigned() {
  const cwd = await folder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=shop';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const requests: unknown[] = [];
  const server = createServer({ key, cert }, ({ url }, response) => {
    requests.push(url);
    response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Staging</h1>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `https://${host}/`, requests };
}

test('an untrusted certificate is named, and the person is asked once for each host', async () => {
  const [first, second] = [await selfSigned(), await selfSigned()];
  const questions: string[] = [];
  let allow = false;
  const session = await launch({
    policy: { allowEverything: true },
    confirm: ({ message }) => ({ allow: questions.push(message) > 0 && allow }),
  });

  const refused = await session.call('open_browser_page', { url: first.url });
  expect(refused).toMatchObject({ status: 'declined', stop: true });
  expect(refused.text).toMatch(/certificate is not trusted[\s\S]*ERR_CERT_/);
  expect(first.requests).toEqual([]);

  allow = true;
  const { pageId, data } = await session.openBrowserPage({ url: first.url });
  expect(data.snapshot).toBe('# Staging');
  expect((await session.openBrowserPage({ url: first.url, forceNew: true })).data.snapshot).toBe('# Staging');

  allow = false;
  expect((await session.call('navigate_page', { pageId, url: second.url })).status).toBe('declined');
  expect(second.requests).toEqual([]);
  allow = true;
  expect((await session.navigatePage({ pageId, url: second.url })).data.url).toBe(second.url);
  expect(questions).toEqual([first, first, second, second].map(({ host }) => expect.stringContaining(host)));
});
