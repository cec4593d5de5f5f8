import { join } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';

async function start(host: Host) {
  const command = join(await fromNpm('backlog.md@1'), 'backlog');
  const backlog = async (...args: string[]) => String((await host.run(command, args)).stdout);
  await host.run('git', ['init']);
  await backlog('init', 'Shop', '--defaults', '--integration-mode', 'none');
  await backlog('config', 'set', 'remoteOperations', 'false');
  for (const title of ['Order lamps', 'Paint the door', 'Count stock'])
    await backlog('task', 'create', title, '--ac', 'It is checked');
  host.spawn(command, ['browser', '--no-open', '--port', `${host.port}`], { stdin: 'ignore' });
  await host.until(() => host.fetch('/api/tasks'));
  return {
    task: async (title: string) => (await (await host.fetch('/api/tasks')).json()).find((task) => task.title === title),
  };
}

export const backlog: App<Awaited<ReturnType<typeof start>>> = {
  name: 'backlog',
  start,
  pages: { '/tasks': ['Order lamps'], '/': ['Order lamps'] },
};
