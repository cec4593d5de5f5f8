import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { as, loginSite, NOBODY } from './site.js';
import { contentsOf, hostProcess, isRunning, killed } from './support.js';

test('two processes keep both logins, even killed; no browser is left; a logout and a clear both last', async () => {
  const [dir, shop, mail] = [await folder(), await loginSite('shop.localhost'), await loginSite('mail.localhost')];
  const [one, other] = [await hostProcess(dir), await hostProcess(dir)];
  await Promise.all([one.ask('open', shop.url), other.ask('open', mail.url)]);
  await Promise.all([one.ask('evaluate', `logIn('ann')`), other.ask('evaluate', `logIn('bob')`)]);
  const pids: number[] = [...(await one.ask('browserPids')), ...(await other.ask('browserPids'))];
  expect(await one.ask('signalListeners')).toEqual([0, 0, 0]);
  // Each name is stored three times as text, and once more in a file.
  await expect.poll(async () => (await contentsOf(dir)).match(/"(ann|bob|YW5u|Ym9i)\\"/g)?.length).toBe(8);
  await one.ask('evaluate', 'void setTimeout(() => { for (;;); })');
  await Promise.all([killed(one.child, 'SIGKILL'), killed(other.child, 'SIGTERM')]);
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);

  const [leaving, staying] = [await hostProcess(dir), await hostProcess(dir)];
  expect(await Promise.all([leaving.ask('open', shop.url), staying.ask('open', shop.url)])).toEqual([
    as('ann'),
    as('ann'),
  ]);
  await leaving.ask('evaluate', 'logOut()');
  await leaving.ask('close');
  expect(await staying.ask('open', mail.url)).toEqual(as('bob'));
  await staying.ask('evaluate', `localStorage.theme = 'dark'`);
  await expect.poll(() => contentsOf(dir)).toContain('dark');

  const last = await hostProcess(dir);
  expect([await last.ask('open', shop.url), await last.ask('open', mail.url)]).toEqual([NOBODY, as('bob')]);
  await last.ask('clear');
  await staying.ask('evaluate', `localStorage.theme = 'light'; document.cookie = 'theme=light'`);
  await Promise.all([staying.ask('close'), last.ask('close')]);
  expect(await contentsOf(dir)).not.toMatch(/bob\\"|Ym9i/);
}, 120_000);
