import assert from 'node:assert/strict';
import { backlog } from '../apps/backlog.js';
import { suite } from '../support/task.js';

export default suite(backlog, [
  {
    name: 'create a task with a criterion and a label',
    async run(page) {
      await page.goto('/');
      await page.click('button "+ New Task"');
      await page.fill([
        ['textbox "Enter task title"', 'Fix the till'],
        [[/textbox/, { after: 'Toggle fullscreen' }], 'It jams.\nOften.'],
      ]);
      await page.type('textbox "New criterion"', 'It opens');
      await page.click(['button "Add"', { nth: 0 }]);
      await page.type([/textbox/, { after: '# Labels' }], 'urgent', { submit: true });
      await page.click('button "Create"');
    },
    async judge({ task }) {
      const { description, labels, acceptanceCriteriaItems } = await task('Fix the till');
      assert.deepEqual(
        [description, labels, acceptanceCriteriaItems[0].text],
        ['It jams.\nOften.', ['urgent'], 'It opens'],
      );
    },
  },
  {
    name: 'drag a card to another column',
    async run(page) {
      await page.goto('/');
      await page.drag(/button "Open TASK-2/, [/dropzone/, { nth: -1 }]);
    },
    async judge({ task }) {
      assert.equal((await task('Paint the door')).status, 'Done');
    },
  },
]);
