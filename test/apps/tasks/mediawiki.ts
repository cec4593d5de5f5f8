import assert from 'node:assert/strict';
import { mediawiki } from '../apps/mediawiki.js';
import type { Driver } from '../support/driver.js';
import { suite } from '../support/task.js';

async function edit(page: Driver, title: string) {
  await page.goto(`/index.php?title=${title}&veaction=edit&vehidebetadialog=1`);
  await page.waitFor('type=rich');
}

async function save(page: Driver, summary: string) {
  await page.click(/button "Save changes…/);
  await page.type(/combobox "Describe/, summary);
  await page.click(['button "Save changes"', { nth: -1 }]);
}

export default suite(mediawiki, [
  {
    name: 'rewrite one paragraph and one item in VisualEditor',
    async run(page) {
      await edit(page, 'Orchard');
      await page.type('Pears are green.', 'Pears are late.');
      await page.type('Press', 'Bottle');
      await save(page, 'Pears');
    },
    async judge({ wikitext, article }) {
      assert.equal(await wikitext('Orchard'), article.replace('green', 'late').replace('Press', 'Bottle'));
    },
  },
  {
    name: 'bold a word and change a cell in VisualEditor',
    async run(page) {
      await edit(page, 'Garden');
      await page.call('type_in_page', {
        ref: await page.ref('Apples are ripe.'),
        select: 'ripe',
        key: 'ControlOrMeta+b',
      });
      await page.type(/"?12"?(?= \[)/, '15');
      await save(page, 'Plums');
    },
    async judge({ wikitext, article }) {
      const plain = (text: string) => text.replace(/ /g, '');
      assert.equal(plain(await wikitext('Garden')), plain(article.replace('ripe', "'''ripe'''").replace('12', '15')));
    },
  },
]);
