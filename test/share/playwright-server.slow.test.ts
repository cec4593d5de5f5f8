import { spawn } from 'node:child_process';
import { chmod, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type BrowserSession, memoryStorage } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { folder } from '../support/folder.js';
import { as, deniedServer, loginSite, NOBODY } from './site.js';
import { killed, launch, printedAddress } from './support.js';

const PROJECT = {
  'note.txt': 'from the workspace',
  'index.html': `<input type="file" onchange="this.files[0].text().then((text) => out.textContent = text)"><p id="out"></p>
    <a download="report.txt" href="data:text/plain,from the page">Report</a>`,
};

/** It has no browser of Playwright's own download. */
async function playwrightServer(...options: string[]) {
  const cli = join(dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')), 'cli.js');
  const env = { ...process.env, TMPDIR: await folder(), PLAYWRIGHT_BROWSERS_PATH: await folder() };
  const args = [cli, 'run-server', '--host', '127.0.0.1', '--port', '0', ...options];
  const child = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => killed(child));
  return printedAddress(child.stdout);
}

async function expectPreviewUploadAndDownload(session: BrowserSession) {
  const { pageId } = await session.openLocalPreview({ path: 'index.html' });
  await session.clickElement({ pageId, selector: 'input' });
  let told = (await session.handleDialog({ pageId, selectFiles: ['note.txt'] })).text;
  told += (await session.clickElement({ pageId, selector: 'a' })).text;
  const hearMore = async () => {
    told += (await session.readPage({ pageId })).text;
    return told;
  };
  await expect.poll(hearMore).toContain('download saved');
  expect(told).toContain('from the workspace');
  expect(await readFile(/download saved: (.+)/.exec(told)?.[1] ?? '', 'utf8')).toBe('from the page');
}

test('two servers each give preview, uploads, downloads and the filter, and share one login', async () => {
  const { site, network, fetches, socket, seen } = await deniedServer();
  const [login, storage, root] = [await loginSite(), memoryStorage(), await folder(PROJECT)];
  const found = [];
  for (const wsEndpoint of await Promise.all([playwrightServer('--unsafe'), playwrightServer('--unsafe')])) {
    const { session, open } = await launch({
      browser: { wsEndpoint },
      policy: { network },
      workspace: { root },
      storage,
    });
    await expectPreviewUploadAndDownload(session);

    const page = await open(site.url);
    expect(await page.evaluate(fetches)).toEqual(['blocked', 'blocked']);
    await page.evaluate(socket);
    await page.goto(login.url);
    found.push(await page.evaluate(`found.then((before) => logIn('ann').then(() => before))`));
    await session.close();
  }
  expect(seen.connections).toBe(0);
  expect(found).toEqual([NOBODY, as('ann')]);
}, 120_000);

test("a server's browser that cannot reach this machine gets a tunnel, and the weaker filter if that is accepted", async () => {
  // As on another machine, it finds nothing at our addresses, unless Playwright gives it a proxy to the client.
  const script = `#!/bin/sh
    case "$*" in *--proxy-server*) known=', EXCLUDE 127.0.0.1' ;; esac
    exec '${await findBrowser()}' "$@" "--host-resolver-rules=MAP * ~NOTFOUND$known" '--proxy-bypass-list=*.com;*.net;*.org;<-loopback>'`;
  const executablePath = join(await folder({ chromium: script }), 'chromium');
  await chmod(executablePath, 0o755);
  const browser = { wsEndpoint: await playwrightServer('--unsafe'), executablePath };
  const { site, network, fetches, denied } = await deniedServer();
  const options = { policy: { network }, workspace: { root: await folder(PROJECT) } };
  await expect(launch({ ...options, browser })).rejects.toThrow(/does not reach the filter/);

  const { session, open } = await launch({ ...options, browser: { ...browser, allowPartialFilter: true } });
  await expectPreviewUploadAndDownload(session);
  expect(await (await open(site.url)).evaluate(fetches)).toEqual(['blocked', 'blocked']);
  expect(denied.requests).toEqual([]);
}, 120_000);

test('a server with no browser fails the launch, with both remedies', async () => {
  const browser = { wsEndpoint: await playwrightServer() };
  await expect(launch({ browser })).rejects.toThrow(/playwright install chromium.*--unsafe/);
});
