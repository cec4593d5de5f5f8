import { type App, PASSWORD, USER } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromDebian } from '../support/install.js';

async function start(host: Host) {
  await fromDebian('python3-django');
  const env = { DJANGO_SUPERUSER_PASSWORD: PASSWORD };
  const manage = async (...args: string[]) =>
    String((await host.run('/usr/bin/python3', ['manage.py', ...args], { env })).stdout);
  await host.run('/usr/bin/python3', ['-m', 'django', 'startproject', 'shop', '.']);
  await manage('migrate');
  await manage('createsuperuser', '--noinput', '--username', USER, '--email', 'ann@example.test');
  const python = (code: string) => manage('shell', '-c', `from django.contrib.auth.models import *\n${code}`);
  await python("for name in ['bob', 'cyd', 'dee']: User.objects.create(username=name)");
  host.spawn('/usr/bin/python3', ['manage.py', 'runserver', '--noreload', `127.0.0.1:${host.port}`]);
  await host.until(() => host.fetch('/admin/'));
  return { evaluate: (expression: string) => python(`print(${expression})`) };
}

/** The admin site of a project as Django scaffolds it. */
export const django: App<Awaited<ReturnType<typeof start>>> = {
  name: 'django',
  start,
  async signIn(page) {
    await page.goto('/admin/');
    await page.fill(
      [
        [/textbox "Username/, USER],
        [/textbox "Password/, { secret: 'PASSWORD' }],
      ],
      { submit: true },
    );
  },
  pages: { '/admin/auth/user/': ['cyd'], '/admin/auth/user/2/change/': ['Personal info'] },
};
