// Needs xvfb.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { folder } from '../support/folder.js';
import { as, loginSite } from './site.js';
import { hostProcess, killed } from './support.js';

async function display() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => killed(server, 'SIGTERM'));
  return `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
}

test("a person's login in a visible window, which they then close, is there for the agent in the next process", async () => {
  const [dir, { url }] = [await folder(), await loginSite()];
  const person = await hostProcess(dir, { browser: { headless: false } }, { DISPLAY: await display() });
  await person.ask('openAsPerson', url);
  expect(await person.ask('evaluate', 'navigator.userAgent')).not.toContain('Headless');
  await person.ask('evaluate', `found.then(() => logIn('ann'))`);
  await person.ask('closeTab');
  await person.ask('close');

  const agent = await hostProcess(dir);
  expect(await agent.ask('open', url)).toEqual(as('ann'));
  await agent.ask('close');
});
