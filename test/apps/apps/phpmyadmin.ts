import { type App, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromDebian } from '../support/install.js';
import { startMariaDb, startPhp } from '../support/lamp.js';

const SEED = `
CREATE TABLE products (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(40), price INT, note TEXT NULL);
INSERT INTO products (name, price) VALUES ('Lamp', 40), ('Desk', 220), ('Chair', 85), ('Shelf', 60), ('Rug', 130);
CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), status ENUM('open', 'paid', 'cancelled'), total INT);
INSERT INTO orders SELECT seq, CONCAT('Customer ', seq), IF(seq % 20 = 0, 'cancelled', 'open'), seq * 3 FROM seq_1_to_60`;

async function start(host: Host) {
  // Debian's build has its version check turned off.
  await fromDebian('dbconfig-no-thanks', 'phpmyadmin');
  const sql = await startMariaDb(host, 'shop');
  await sql(SEED);
  await startPhp(host, '/usr/share/phpmyadmin');
  await host.until(() => host.fetch('/'));
  return { sql, download: (name: string) => host.read(`.tabwarden/downloads/${name}`) };
}

export const phpmyadmin: App<Awaited<ReturnType<typeof start>>> = {
  name: 'phpmyadmin',
  start,
  async signIn(page) {
    await page.goto('/');
    await page.fill(
      [
        [/textbox "Username/, USER],
        [/textbox "Password/, { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: {
    '/index.php?route=/database/structure&db=shop': ['orders', 'products'],
    '/index.php?route=/sql&db=shop&table=orders': ['Customer 25'],
    '/index.php?route=/table/sql&db=shop&table=orders': ['SELECT * FROM'],
  },
};
