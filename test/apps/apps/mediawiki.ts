import { type App, PASSWORD, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromDebian } from '../support/install.js';

const ROOT = '/usr/share/mediawiki';
const ARTICLE = `Apples are ripe.

Pears are green.

== Harvest ==
* Pick
* Press

{| class="wikitable"
! Tree !! Kilos
|-
| Plum || 12
|}`;

async function start(host: Host) {
  await fromDebian('mediawiki', 'php-cli', 'php-sqlite3', 'php-curl');
  const env = { MW_CONFIG_FILE: host.path('LocalSettings.php') };
  const maintain = (script: string, args: string[], input = '') =>
    host.run('php', [`${ROOT}/maintenance/${script}.php`, ...args], { env, input });
  const site = ['--server', host.url, '--scriptpath', '', '--confpath', host.folder, '--extensions', 'VisualEditor'];
  await maintain('install', [
    ...site,
    '--dbtype',
    'sqlite',
    '--dbpath',
    host.path('db'),
    '--pass',
    PASSWORD,
    'Orchard wiki',
    USER,
  ]);
  const settings = `$wgCacheDirectory = '${host.path('cache')}';\n$wgPingback = false;\n`;
  host.write({ 'LocalSettings.php': host.read('LocalSettings.php') + settings });
  for (const title of ['Orchard', 'Garden']) await maintain('edit', [title], ARTICLE);
  host.spawn('php', ['-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${host.port}`, '-t', ROOT], {
    env: { ...env, PHP_CLI_SERVER_WORKERS: '4' },
  });
  await host.until(() => host.fetch('/index.php?title=Orchard'));
  return {
    wikitext: async (title: string) => (await host.fetch(`/index.php?title=${title}&action=raw`)).text(),
    article: ARTICLE,
  };
}

export const mediawiki: App<Awaited<ReturnType<typeof start>>> = {
  name: 'mediawiki',
  start,
  async signIn(page) {
    await page.goto('/index.php?title=Special:UserLogin');
    await page.fill(
      [
        [/textbox "Username/, USER],
        [/textbox "Password/, { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: { '/index.php?title=Orchard': ['Apples are ripe.'], '/index.php?title=Special:Preferences': ['User profile'] },
};
