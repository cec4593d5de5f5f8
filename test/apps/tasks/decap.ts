import assert from 'node:assert/strict';
import { decap } from '../apps/decap.js';
import type { Driver } from '../support/driver.js';
import { suite } from '../support/task.js';

async function publish(page: Driver) {
  await page.click('button "Publish"');
  await page.click(/menuitem "Publish now/);
}

export default suite(decap, [
  {
    name: 'change a title, a choice and words of the text',
    async run(page) {
      await page.goto('/#/collections/posts/entries/cider');
      await page.waitFor('Apples are ripe.');
      await page.fill([
        ['textbox "Title"', 'Dry cider'],
        ['combobox "Season"', 'Autumn'],
      ]);
      const ref = await page.ref([/textbox/, { after: 'Markdown', nth: 0 }]);
      await page.call('type_in_page', { ref, select: 'green', text: 'late' });
      await page.call('type_in_page', { ref, select: 'ripe', key: 'ControlOrMeta+b' });
      await publish(page);
    },
    judge({ post }) {
      assert.match(
        post('cider'),
        /title: Dry cider\nseason: Autumn\n.*Apples are \*\*ripe\*\*\.\n\nPears are late\.\n$/s,
      );
    },
  },
  {
    name: 'move a step of a list to the top',
    async run(page) {
      await page.goto('/#/collections/posts/entries/perry');
      await page.waitFor('Apples are ripe.');
      // Each step has three buttons with no name, of which the second is its handle.
      await page.drag([/button/, { after: 'Add steps', nth: 7 }], [/button/, { after: 'Add steps', nth: 1 }]);
      await publish(page);
    },
    judge({ post }) {
      assert.deepEqual(post('perry').match(/(?<=step: )\w+/g), ['Press', 'Pick', 'Wash']);
    },
  },
]);
