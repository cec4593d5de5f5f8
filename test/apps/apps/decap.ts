import { join } from 'node:path';
import type { App } from '../support/app.js';
import { freePort, type Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';
import { startPhp } from '../support/lamp.js';

const config = (port: number) => `backend: { name: proxy, proxy_url: 'http://127.0.0.1:${port}/api/v1' }
media_folder: media
collections:
  - name: posts
    label: Posts
    folder: posts
    create: true
    fields:
      - { name: title, label: Title }
      - { name: season, label: Season, widget: select, options: [Spring, Summer, Autumn] }
      - { name: steps, label: Steps, widget: list, fields: [{ name: step, label: Step }] }
      - { name: body, label: Body, widget: markdown }
`;
const post = (title: string) => `---
title: ${title}
season: Spring
steps: [{ step: Pick }, { step: Wash }, { step: Press }]
---
Apples are ripe.

Pears are green.
`;

async function start(host: Host) {
  const [cms, server, port] = [await fromNpm('decap-cms@3'), await fromNpm('decap-server@3'), await freePort()];
  host.write({
    'index.html':
      '<!doctype html><meta charset="utf-8"><title>Content</title><body><script src="dist/decap-cms.js"></script>',
    'config.yml': config(port),
    'posts/cider.md': post('Cider'),
    'posts/perry.md': post('Perry'),
  });
  await host.run('ln', ['--symbolic', join(cms, '../decap-cms/dist'), 'dist']);
  host.spawn(join(server, 'decap-server'), [], { env: { PORT: `${port}`, BIND_HOST: '127.0.0.1' } });
  await startPhp(host, host.folder);
  await host.until(() => Promise.all([host.fetch('/'), fetch(`http://127.0.0.1:${port}`)]));
  return { post: (name: string) => host.read(`posts/${name}.md`) };
}

export const decap: App<Awaited<ReturnType<typeof start>>> = {
  name: 'decap',
  start,
  async signIn(page) {
    await page.goto('/');
    await page.click(/button "Log ?in/i);
  },
  pages: { '/#/collections/posts': ['Cider'], '/#/collections/posts/entries/cider': ['Apples are ripe.'] },
};
