import { join } from 'node:path';
import type { App } from '../support/app.js';
import { freePort, type Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';

const MAIL = {
  'Your sign-in code': '<h1>Welcome</h1><p>Your code is <b>481 516</b>.</p>',
  'Invoice 17': '<table><tr><th>Item<th>Price<tr><td>Lamp<td>40<tr><td>Desk<td>220</table>',
  'Win a prize': '<p>You may have won.</p>',
  'Weekly digest': '<p>Nothing happened.</p>',
};

async function start(host: Host) {
  const bin = await fromNpm('maildev@3');
  const smtp = await freePort();
  const addresses = ['--ip', '127.0.0.1', '--smtp', `${smtp}`, '--web-ip', '127.0.0.1', '--web', `${host.port}`];
  host.spawn(join(bin, 'maildev'), [...addresses, '--mail-directory', host.path('mail')]);
  await host.until(() => host.fetch('/api/healthz'));
  const envelope = ['--mail-from', 'shop@example.test', '--mail-rcpt', 'ann@example.test'];
  for (const [subject, html] of Object.entries(MAIL)) {
    const headers = `From: shop@example.test\r\nTo: ann@example.test\r\nSubject: ${subject}\r\nContent-Type: text/html`;
    const input = `${headers}\r\n\r\n${html}\r\n`;
    await host.run('curl', [`smtp://127.0.0.1:${smtp}`, ...envelope, '--upload-file', '-'], { input });
  }
  return {
    inbox: async (): Promise<{ subject: string; read: boolean; html: string }[]> =>
      (await host.fetch('/api/email')).json(),
  };
}

export const maildev: App<Awaited<ReturnType<typeof start>>> = {
  name: 'maildev',
  start,
  pages: { '/': ['Invoice 17'] },
};
