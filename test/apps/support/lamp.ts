import { userInfo } from 'node:os';
import { PASSWORD, USER } from './app.js';
import type { Host } from './host.js';
import { fromDebian } from './install.js';

/** Starts MariaDB on a socket, with one database, and returns a function that queries it. */
export async function startMariaDb(host: Host, database: string) {
  await fromDebian('mariadb-server');
  const socket = `--socket=${host.path('db.sock')}`;
  const options = ['--no-defaults', `--datadir=${host.path('db')}`, `--user=${userInfo().username}`];
  const small = ['--innodb-log-file-size=8M', '--innodb-flush-log-at-trx-commit=0'];
  await host.run('mariadb-install-db', [...options, ...small, '--skip-test-db', '--skip-name-resolve']);
  host.spawn('/usr/sbin/mariadbd', [...options, ...small, socket, '--skip-networking']);

  const client = ['--no-defaults', socket, '--batch', '--skip-column-names', '--default-character-set=utf8mb4'];
  const run = async (input: string) => String((await host.run('mariadb', client, { input })).stdout);
  await host.until(() => run('SELECT 1'));
  await run(`CREATE DATABASE ${database} CHARACTER SET utf8mb4;
    GRANT ALL ON *.* TO ${USER}@localhost IDENTIFIED BY '${PASSWORD}'`);

  const unescapeCell = (cell: string) =>
    cell.replace(/\\(.)/g, (_, code) => ({ n: '\n', t: '\t' })[code as 'n'] ?? code);
  return async (sql: string) => {
    const rows = (await run(`USE ${database}; ${sql}`)).split('\n').filter(Boolean);
    return rows.map((row) => row.split('\t').map(unescapeCell));
  };
}

/** Serves a folder with PHP's own web server, whose `localhost` database is the one above. */
export async function startPhp(host: Host, root: string) {
  await fromDebian('php-cli', 'php-mysql', 'php-gd');
  const settings = [
    `mysqli.default_socket=${host.path('db.sock')}`,
    `session.save_path=${host.folder}`,
    'sendmail_path=/bin/true',
  ];
  const args = [...settings.flatMap((setting) => ['-d', setting]), '-S', `127.0.0.1:${host.port}`, '-t', root];
  host.spawn('php', args, { env: { PHP_CLI_SERVER_WORKERS: '4' } });
}
