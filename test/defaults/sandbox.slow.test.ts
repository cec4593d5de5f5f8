import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { tabwarden } from '../cli/command.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

/** The real browser, on a system that refuses its sandbox. */
async function refusingBrowser() {
  const script = `#!/bin/sh
    case " $* " in *" --no-sandbox "*) exec "${await findBrowser()}" "$@";; esac
    echo 'No usable sandbox!' >&2; exit 1`;
  const path = join(await folder({ chrome: script }), 'chrome');
  await chmod(path, 0o755);
  return path;
}

const asUser = (uid: number) => ({ NODE_OPTIONS: `--import=data:text/javascript,process.getuid=()=>${uid}` });

test.each([
  [{}, 'denied_by_policy', []],
  [{ allowNoSandbox: true }, 'ok', ['http://shop.test/']],
])('where the sandbox cannot start, with %j, a page beyond loopback is %s', async (accepted, status, fetched) => {
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(1000);
  onTestFinished(() => getuid.mockRestore());
  // It stands in for the whole network.
  const proxy = await serve({ '*': '<h1>Shop</h1><link rel=icon href=data:,>' });
  proxy.server.on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    proxy.server.emit('connection', socket);
  });
  const hosts = new Set<string>();
  proxy.server.on('request', ({ headers }) => hosts.add(`http://${headers.host}/`));
  const local = await serve({ '/': '<h1>Local</h1>' });
  const browser = { executablePath: await refusingBrowser(), proxy: { server: proxy.url, bypass: '127.0.0.1' } };
  const session = await launch({ browser: { ...browser, ...accepted } });

  const remote = await session.call('open_browser_page', { url: 'http://shop.test/' });
  expect(remote.status).toBe(status);
  expect(remote.text).toContain(status === 'ok' ? '# Shop' : "Chromium's sandbox could not start");
  expect([...hosts].filter((host) => host.includes('shop.test'))).toEqual(fetched);
  expect((await session.openBrowserPage({ url: local.url })).text).toContain('# Local');
});

test('the doctor reports a sandbox that cannot start, with a fix, and that root has none', async () => {
  const flags = ['doctor', '--browser', await refusingBrowser(), '--data-dir', await folder()];

  const refused = await tabwarden(flags, asUser(1000));
  expect(refused.stdout).toMatch(/FAIL +Sandbox .*cannot start.*\n +Fix +\S/);
  expect(refused.exitCode).toBe(1);
  expect((await tabwarden([...flags, '--allow-no-sandbox'], asUser(1000))).exitCode).toBe(0);

  const root = await tabwarden(flags, asUser(0));
  expect(root.stdout).toMatch(/note +Sandbox +there is no sandbox.*root/);
  expect(root.exitCode).toBe(0);
});
