import assert from 'node:assert/strict';
import { maildev } from '../apps/maildev.js';
import { suite } from '../support/task.js';

export default suite(maildev, [
  {
    name: 'read a price in a message',
    async run(page) {
      await page.goto('/');
      await page.click(/button ".*Invoice 17/);
      return /\| Desk \| (\d+) \|/.exec(await page.waitFor('| Desk |'))?.[1];
    },
    async judge({ inbox }, answer) {
      const { read, html } = (await inbox()).find(({ subject }) => subject === 'Invoice 17') ?? {};
      assert.ok(read);
      assert.equal(answer, /Desk\D+(\d+)/.exec(html ?? '')?.[1]);
    },
  },
  {
    name: 'find and delete a message',
    async run(page) {
      await page.goto('/');
      await page.type(/textbox "Search emails/, 'prize');
      await page.click(/button ".*Win a prize/);
      await page.click('button "Delete email"');
    },
    async judge({ inbox }) {
      const subjects = (await inbox()).map(({ subject }) => subject).sort();
      assert.deepEqual(subjects, ['Invoice 17', 'Weekly digest', 'Your sign-in code']);
    },
  },
]);
