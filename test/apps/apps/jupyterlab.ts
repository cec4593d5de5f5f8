import { join } from 'node:path';
import { type App, PASSWORD } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromCondaForge } from '../support/install.js';

function notebook(...sources: string[]) {
  const cell = { cell_type: 'code', metadata: {}, outputs: [], execution_count: null };
  return JSON.stringify({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } },
    cells: sources.map((source, index) => ({ ...cell, id: `cell-${index}`, source })),
  });
}

async function start(host: Host) {
  const bin = await fromCondaForge('jupyterlab=4');
  host.write({
    'work/sales.ipynb': notebook('sales = [120, 80, 45]', 'for amount in sales:\n    print(amount)', 'sum(sales)'),
    'work/broken.ipynb': notebook('prices = {"lamp": 40}', 'prices["lmap"] * 3'),
    'work/config.yml': 'server:\n  port: 80\n',
    'work/draft.txt': 'A first draft.\n',
    '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings':
      '{ "fetchNews": "false", "checkForUpdates": false }',
  });
  const args = [
    '--allow-root',
    '--no-browser',
    '--ip=127.0.0.1',
    `--port=${host.port}`,
    `--IdentityProvider.token=${PASSWORD}`,
    '--LabApp.news_url=',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ];
  host.spawn(join(bin, 'jupyter-lab'), args, { cwd: host.path('work'), env: { PATH: `${bin}:${process.env.PATH}` } });
  await host.until(() => host.fetch('/api'));
  return { file: (path: string) => host.read(`work/${path}`) };
}

export const jupyterlab: App<Awaited<ReturnType<typeof start>>> = {
  name: 'jupyterlab',
  start,
  async signIn(page) {
    await page.goto('/login');
    await page.fill([[/textbox "Password or token/, { secret: 'PASSWORD' }]], { submit: true });
  },
  pages: {
    '/lab?reset': ['Launcher', 'sales.ipynb'],
    '/lab/tree/sales.ipynb?reset': ['sum(sales)'],
  },
};
