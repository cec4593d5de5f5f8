import { type App, PASSWORD, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromDebian } from '../support/install.js';
import { startMariaDb, startPhp } from '../support/lamp.js';

const SEED = `<?php
define('WP_INSTALLING', true);
require 'site/wp-load.php';
require 'site/wp-admin/includes/upgrade.php';
wp_install('Lamp shop', '${USER}', 'ann@example.test', false, '', '${PASSWORD}');
update_option('show_avatars', 0);
update_option('permalink_structure', '');
wp_create_category('News');
foreach (['Spring sale', 'Summer sale', 'Opening hours', 'Care of brass', 'Delivery'] as $title) {
  $text = "<!-- wp:paragraph --><p>All about $title.</p><!-- /wp:paragraph -->";
  wp_insert_post(['post_title' => $title, 'post_content' => $text, 'post_status' => 'publish', 'post_author' => 1]);
}
foreach (['Bob' => 'Do you ship to Oslo?', 'Eve' => 'Cheap pills here'] as $author => $text) {
  wp_insert_comment(['comment_post_ID' => 1, 'comment_author' => $author, 'comment_content' => $text, 'comment_approved' => 0]);
}`;

/** `WP_HTTP_BLOCK_EXTERNAL` would still look up the names of the update and news servers. */
const OFFLINE = "<?php add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site is offline.'));";

function settings({ url, folder }: Host) {
  const constants = {
    DB_NAME: 'wordpress',
    DB_USER: USER,
    DB_PASSWORD: PASSWORD,
    DB_HOST: `localhost:${folder}/db.sock`,
    DB_CHARSET: 'utf8mb4',
    WP_HOME: url,
    WP_SITEURL: url,
    AUTOMATIC_UPDATER_DISABLED: true,
    DISABLE_WP_CRON: true,
  };
  const lines = Object.entries(constants).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});`);
  return `<?php\n${lines.join('\n')}\n$table_prefix = 'wp_';\nrequire_once ABSPATH . 'wp-settings.php';\n`;
}

async function start(host: Host) {
  await fromDebian('wordpress', 'wordpress-theme-twentytwentythree');
  const sql = await startMariaDb(host, 'wordpress');
  // Debian's copy takes its settings from /etc. Its `.htaccess` is a link to there too.
  await host.run('cp', ['--recursive', '--dereference', '/usr/share/wordpress', 'site']);
  host.write({
    'site/wp-config.php': settings(host),
    'site/wp-content/mu-plugins/offline.php': OFFLINE,
    'seed.php': SEED,
    'catalogue.txt': 'Lamp, 40\n',
  });
  await startPhp(host, host.path('site'));
  await host.run('php', ['-d', 'sendmail_path=/bin/true', 'seed.php']);
  await host.until(() => host.fetch('/wp-login.php'));
  const canSignIn = async (log: string) => {
    const body = new URLSearchParams({ log, pwd: PASSWORD });
    return (await fetch(`${host.url}/wp-login.php`, { method: 'POST', body, redirect: 'manual' })).status === 302;
  };
  return { sql, canSignIn };
}

export const wordpress: App<Awaited<ReturnType<typeof start>>> = {
  name: 'wordpress',
  start,
  async signIn(page) {
    await page.goto('/wp-login.php');
    await page.fill(
      [
        [/textbox "Username/, USER],
        ['textbox "Password"', { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: {
    '/wp-admin/': ['At a Glance'],
    '/wp-admin/edit.php': ['Spring sale'],
    '/wp-admin/post-new.php': ['Welcome to the block editor'],
    '/wp-admin/options-general.php': ['Site Title'],
    '/?p=1': ['Hello world!', 'Leave a Reply'],
  },
};
