import { chmod, readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { BrowserSession } from 'tabwarden';
import { afterEach, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find-browser.js';
import { makeSnapDownloadsDir } from '../../src/browser/launch/snap.js';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { launch, open } from '../support/session.js';

afterEach(() => vi.unstubAllEnvs());

test('pages get the locale, time zone, position and permissions that the host set', async () => {
  const geolocation = { latitude: 52.5, longitude: 13.4 };
  const settings = { locale: 'de-DE', timezoneId: 'Asia/Tokyo', geolocation, permissions: ['clipboard-read'] };
  const { page, text } = await open(
    { '/': (request, response) => response.end(request.headers['accept-language']) },
    { browser: { instance: await sharedBrowser(), ...settings } },
  );
  const seen = await page.evaluate(async () => [
    (1234.5).toLocaleString(),
    new Date(0).getHours(),
    await new Promise((resolve) => navigator.geolocation.getCurrentPosition(({ coords }) => resolve(coords.latitude))),
    (await navigator.permissions.query({ name: 'clipboard-read' as PermissionName })).state,
  ]);
  expect(text).toContain('de-DE');
  expect(seen).toEqual(['1.234,5', 9, 52.5, 'granted']);
});

test.each([
  [{ locale: 'de_DE' }, /locale.*de-DE/],
  [{ timezoneId: 'Mars/Olympus' }, /timezoneId.*IANA/],
  [{ geolocation: { latitude: 91, longitude: 0 } }, /latitude/],
  [{ permissions: ['everything'] }, /permissions.*notifications/],
])('%j is refused at launch', async (browser, message) => {
  await expect(BrowserSession.launch({ browser })).rejects.toThrow(message);
});

test('a browser that is too old is refused by its version', async () => {
  const shared = await sharedBrowser();
  const reporting = (version: string): Browser => Object.create(shared, { version: { value: () => version } });
  await expect(launch({ browser: { instance: reporting('127.0.6533.99') } })).rejects.toThrow(
    /too old: it is Chromium 127.0.6533.99, and version 128 or newer/,
  );
});

test('a browser is not taken from a relative entry of PATH', async () => {
  const dir = await folder({ 'google-chrome-stable': '#!/bin/sh' });
  await chmod(join(dir, 'google-chrome-stable'), 0o755);
  vi.stubEnv('TABWARDEN_BROWSER', '').stubEnv('PATH', `${'../'.repeat(30)}${dir}`);
  expect(await findBrowser().catch(String)).not.toContain(dir);
  vi.stubEnv('PATH', `${dir}/`);
  expect(await findBrowser()).toBe(join(dir, 'google-chrome-stable'));
});

// No snap runs here. The script has the form of Ubuntu's, and starts the ordinary browser.
test.runIf(process.platform === 'linux')("a snap downloads through its own folder in the user's home", async () => {
  const home = await folder({ 'snap/bin/.keep': '', 'usr/snap': '' });
  await symlink(await findBrowser(process.env.TESTS_SHARED_BROWSER), join(home, 'snap/bin/chromium'));
  const script = join(await folder({ run: `#!/bin/sh\nexec ${home}/snap/bin/chromium "$@"\n` }), 'run');
  await chmod(script, 0o755);
  vi.stubEnv('HOME', home);
  const common = join(home, 'snap/chromium/common');
  const { call, session, page } = await open(
    {
      '/': '<a href=/file download=notes.txt>Save</a>',
      '/file': (_request, response) => response.end('notes'),
    },
    { browser: { executablePath: script } },
  );
  const downloading = page.waitForEvent('download').then((download) => download.path());
  const { text } = await call('click_element', { selector: 'a' });
  expect(await downloading).toContain(common);
  expect(await readFile(/download saved: (.+)/.exec(text)?.[1] ?? '', 'utf8')).toBe('notes');
  await session.close();
  await expect.poll(() => readdir(common)).toEqual([]);

  await symlink(join(home, 'usr/snap'), join(home, 'brave'));
  expect(await makeSnapDownloadsDir(join(home, 'brave'))).toContain(join(home, 'snap/brave/common'));
  expect(await makeSnapDownloadsDir(process.execPath)).toBeUndefined();
});
