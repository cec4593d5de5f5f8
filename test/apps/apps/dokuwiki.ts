import { type App, PASSWORD, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromDebian } from '../support/install.js';
import { startPhp } from '../support/lamp.js';

async function start(host: Host) {
  await fromDebian('dokuwiki', 'php-cli');
  // Debian's copy keeps its settings in /etc and its data in /var.
  await host.run('cp', ['--recursive', '--dereference', '/usr/share/dokuwiki', 'site']);
  await host.run('cp', ['--recursive', '--dereference', '/etc/dokuwiki', 'conf']);
  await host.run('cp', ['--recursive', '--dereference', '/var/lib/dokuwiki/data', 'data']);
  const { stdout: hash } = await host.run('php', ['-r', `echo password_hash('${PASSWORD}', PASSWORD_BCRYPT);`]);
  const settings = { savedir: host.path('data'), useacl: 1, superuser: '@admin', updatecheck: 0, title: 'Shop wiki' };
  host.write({
    'site/inc/preload.php': `<?php define('DOKU_CONF', '${host.path('conf')}/');`,
    'conf/local.php': `<?php\n${Object.entries(settings)
      .map(([name, value]) => `$conf['${name}'] = '${value}';`)
      .join('\n')}`,
    'conf/users.auth.php': `${USER}:${hash}:Ann:ann@example.test:admin,user\n`,
    'conf/acl.auth.php': '*\t@ALL\t1\n*\t@user\t8\n',
    'data/pages/orchard.txt': '====== Orchard ======\n\nApples are ripe.\n\nPears are green.\n',
  });
  await startPhp(host, host.path('site'));
  await host.until(() => host.fetch('/doku.php?id=orchard'));
  return { read: (path: string) => host.read(path) };
}

export const dokuwiki: App<Awaited<ReturnType<typeof start>>> = {
  name: 'dokuwiki',
  start,
  async signIn(page) {
    await page.goto('/doku.php?do=login');
    await page.fill(
      [
        [/textbox "Username/, USER],
        [/textbox "Password/, { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: { '/doku.php?do=admin&page=config': ['Wiki title'], '/doku.php?id=orchard&do=edit': ['Apples are ripe.'] },
};
