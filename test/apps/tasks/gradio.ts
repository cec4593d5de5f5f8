import assert from 'node:assert/strict';
import { gradio } from '../apps/gradio.js';
import { suite } from '../support/task.js';

export default suite(gradio, [
  {
    name: 'fill every kind of field, with several choices in one',
    async run(page) {
      await page.goto('/');
      await page.waitFor('Fruit');
      await page.fill([
        ['textbox "Name"', 'Ann Lee'],
        [/\w+ "Size"/, 'Large'],
        [[/textbox/, { after: 'Fruit' }], 'Pear, Quince'],
        ['checkbox "Card"', 'true'],
        ['radio "Collect"', 'true'],
        [/slider ".*Kilos/, '7'],
      ]);
      await page.click('button "Submit"');
    },
    judge({ order }) {
      assert.deepEqual(order(), ['Ann Lee', 'Large', ['Pear', 'Quince'], ['Card'], 'Collect', 7]);
    },
  },
]);
