import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { type App, PASSWORD, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromCondaForge } from '../support/install.js';

const NOBODY = 65534;
const PRICES =
  'def total(items):\n    result = 0\n    for item in items:\n        result += item.price\n    return result\n';

async function start(host: Host) {
  const bin = await fromCondaForge('gitea=1.25');
  host.write({ 'app.ini': settings(host), 'prices.csv': 'lamp,40\n' });
  // Gitea refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) for (const path of ['.', 'app.ini']) chownSync(host.path(path), NOBODY, NOBODY);
  const options = { ...user, env: { PATH: `${bin}:${process.env.PATH}` } };
  const gitea = join(bin, 'gitea');
  const paths = ['--work-path', host.folder, '--config', host.path('app.ini')];
  host.spawn(gitea, [...paths, 'web'], options);
  await host.until(() => host.fetch('/api/healthz'));
  const account = ['--username', USER, '--password', PASSWORD, '--email', 'ann@example.test', '--admin'];
  await host.run(gitea, [...paths, 'admin', 'user', 'create', ...account], options);

  const headers = { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}` };
  const request = (path: string, json?: object) =>
    host.fetch(`/api/v1${path}`, { headers, json, method: json ? 'POST' : 'GET' });
  const api = async (path: string, json?: object) => (await request(path, json)).json();
  const shop = (path: string, json?: object) => api(`/repos/ann/shop${path}`, json);
  const file = async (path: string) => (await request(`/repos/ann/shop/raw/${path}`)).text();

  await api('/user/repos', { name: 'shop', auto_init: true, readme: 'Default', issue_labels: 'Default' });
  const commit = (message: string, files: Record<string, string>, more: object = {}, operation = 'create') =>
    shop('/contents', {
      message,
      files: Object.entries(files).map(([path, text]) => ({ operation, path, content: btoa(text) })),
      ...more,
    });
  await commit('Add prices', { 'src/prices.py': PRICES, 'config.yml': 'server:\n  port: 80\n' });
  const discount = PRICES.replace('item.price', 'item.price * item.count');
  await commit('Count each item', { 'src/prices.py': discount }, { new_branch: 'count' }, 'upload');
  await commit('Add a licence', { 'LICENCE.txt': 'Free to use.\n' }, { new_branch: 'licence' });
  await shop('/pulls', { title: 'Count each item', head: 'count', base: 'main' });
  await shop('/pulls', { title: 'Add a licence', head: 'licence', base: 'main' });
  for (const title of ['Cart forgets items', 'Old: fax orders', 'Old: telex orders', 'Search is slow']) {
    await shop('/issues', { title, body: '- [ ] Reproduce\n- [ ] Fix\n' });
  }
  return { api, shop, file };
}

function settings({ port, url }: Host) {
  return `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
`;
}

export const gitea: App<Awaited<ReturnType<typeof start>>> = {
  name: 'gitea',
  start,
  async signIn(page) {
    await page.goto('/user/login');
    await page.fill(
      [
        [/textbox "Username/, USER],
        [/textbox "Password/, { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: {
    '/': ['contributions in the last 12 months', 'ann/shop'],
    '/ann/shop': ['config.yml', 'README.md'],
    '/ann/shop/issues': ['Search is slow'],
    '/ann/shop/pulls/1/files': ['item.count'],
    '/ann/shop/_edit/main/src/prices.py': ['def total(items):', 'Commit Changes'],
  },
};
