import { join } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';

async function start(host: Host) {
  const tiddlywiki = join(await fromNpm('tiddlywiki@5'), 'tiddlywiki');
  await host.run(tiddlywiki, ['wiki', '--init', 'server']);
  host.write({
    'wiki/tiddlers/home.tid': 'title: $:/DefaultTiddlers\n\nHandbook',
    'wiki/tiddlers/handbook.tid':
      'title: Handbook\n\n! Running the shop\n\n* [[Returns]]\n* [[Fax orders]]\n* [[Suppliers]]',
    'wiki/tiddlers/returns.tid': 'title: Returns\ntags: Policy\n\nReturns are taken for 14 days.',
    'wiki/tiddlers/fax.tid': 'title: Fax orders\n\nNobody sends these now.',
    'wiki/tiddlers/suppliers.tid': 'title: Suppliers\n\n|!Part |!From |\n|Shades |Nordlys |\n|Brass |Messing AS |',
  });
  host.spawn(tiddlywiki, ['wiki', '--listen', 'host=127.0.0.1', `port=${host.port}`]);
  await host.until(() => host.fetch('/status'));
  const tiddler = async (title: string) =>
    (await host.fetch(`/recipes/default/tiddlers/${encodeURIComponent(title)}`)).json();
  return { tiddler };
}

export const tiddlywiki: App<Awaited<ReturnType<typeof start>>> = {
  name: 'tiddlywiki',
  start,
  pages: { '/': ['Running the shop'], '/#%24%3A%2FControlPanel': ['Title of this'] },
};
