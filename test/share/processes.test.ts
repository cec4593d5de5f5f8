import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { as, loginSite, NOBODY } from './site.js';
import { contentsOf, hostProcess, isRunning, killed } from './support.js';

/** A process that has ended stays listed where nothing reaps orphans, as in many containers. */
async function isAlive(pid: number) {
  return isRunning(pid) && !/\) Z /.test(await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => ''));
}

test('two processes keep both logins, even killed; a logout stays a logout; no browser is left', async () => {
  const [dir, shop, mail] = [await folder(), await loginSite('shop.localhost'), await loginSite('mail.localhost')];
  const [one, other] = [hostProcess(dir), hostProcess(dir)];
  await Promise.all([one.ask('open', shop.url), other.ask('open', mail.url)]);
  await Promise.all([one.ask('evaluate', `logIn('ann')`), other.ask('evaluate', `logIn('bob')`)]);
  const pids: number[] = [...(await one.ask('browserPids')), ...(await other.ask('browserPids'))];
  expect(await one.ask('signalListeners')).toEqual([0, 0, 0]);
  // Each name is stored three times as text, and once more in a file.
  await expect.poll(async () => (await contentsOf(dir)).match(/"(ann|bob|YW5u|Ym9i)\\"/g)?.length).toBe(8);
  await Promise.all([killed(one.child, 'SIGKILL'), killed(other.child, 'SIGTERM')]);
  await expect.poll(() => Promise.all(pids.map(isAlive))).not.toContain(true);

  const [leaving, staying] = [hostProcess(dir), hostProcess(dir)];
  expect(await Promise.all([leaving.ask('open', shop.url), staying.ask('open', shop.url)])).toEqual([
    as('ann'),
    as('ann'),
  ]);
  await leaving.ask('evaluate', 'logOut()');
  await leaving.ask('close');
  expect(await staying.ask('open', mail.url)).toEqual(as('bob'));
  await staying.ask('close');

  const last = hostProcess(dir);
  expect([await last.ask('open', shop.url), await last.ask('open', mail.url)]).toEqual([NOBODY, as('bob')]);
  await last.ask('close');
  last.child.disconnect();
  await expect.poll(() => last.child.exitCode).toBe(0);
}, 120_000);
