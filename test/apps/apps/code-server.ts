import { join } from 'node:path';
import { type App, PASSWORD } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromCondaForge } from '../support/install.js';

async function start(host: Host) {
  const bin = await fromCondaForge('code-server=4.114');
  host.write({
    'shop/README.md': '# Shop\n\nThe colour of each lamp is in the catalogue.\n',
    'shop/notes.txt': 'Ask about the colour of the shades.\n',
    'shop/config.yml': 'server:\n  port: 80\n',
    'shop/limits.ini': Array.from({ length: 400 }, (_, index) => `limit_${index} = ${index * 7}\n`).join(''),
    '.gitconfig': '[user]\nname = Ann\nemail = ann@example.test\n',
    'data/User/settings.json': JSON.stringify({
      'extensions.autoCheckUpdates': false,
      'remote.autoForwardPorts': false,
      'json.schemaDownload.enable': false,
      'npm.fetchOnlinePackageInfo': false,
      'typescript.disableAutomaticTypeAcquisition': true,
    }),
  });
  const git = async (...args: string[]) => String((await host.run('git', ['-C', 'shop', ...args])).stdout);
  await git('init');
  await git('add', '.');
  await git('commit', '--message', 'Start the shop');
  host.write({ 'shop/todo.txt': 'Order bulbs.\n' });

  const args = [
    ...['--bind-addr', `127.0.0.1:${host.port}`],
    ...['--user-data-dir', host.path('data')],
    ...['--extensions-dir', host.path('extensions')],
    // Otherwise each closed tab's extension host runs on for hours.
    ...['--reconnection-grace-time', '5'],
    '--disable-proxy',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-workspace-trust',
    host.path('shop'),
  ];
  // An empty gallery keeps it from asking the extension marketplace.
  const env = { PASSWORD, EXTENSIONS_GALLERY: '{}', PATH: `${bin}:${process.env.PATH}` };
  // conda-forge's launcher joins its arguments into one, so the one that it wraps is run.
  host.spawn(join(bin, 'node'), [join(bin, '../share/code-server/out/node/entry.js'), ...args], { env });
  await host.until(() => host.fetch('/healthz'));
  return {
    git,
    file: (path: string) => host.read(`shop/${path}`),
  };
}

export const codeServer: App<Awaited<ReturnType<typeof start>>> = {
  name: 'code-server',
  start,
  async signIn(page) {
    await page.goto('/login');
    await page.fill([[/textbox "PASSWORD/i, { secret: 'PASSWORD' }]], { submit: true });
  },
  pages: { '/': ['Explorer', 'config.yml'] },
};
