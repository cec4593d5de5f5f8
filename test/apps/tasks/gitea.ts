import assert from 'node:assert/strict';
import { gitea } from '../apps/gitea.js';
import { suite } from '../support/task.js';

const STEPS = 'To reproduce:\n\n- open the cart\n- press Pay\n\n1. twice\n2. quickly';
const CONFIG = 'server:\n  port: 8080\n  hosts:\n    - shop.test\n';
const PROGRAM = 'def main():\n    if True:\n        print("hi")\n    return [1, 2]\n';
const EDITOR = /textbox "Editor content/;

export default suite(gitea, [
  {
    name: 'create a private repository with a licence',
    async run(page) {
      await page.goto('/repo/create');
      await page.fill([
        [/textbox "Repository Name/, 'stock'],
        ['checkbox "Make repository private"', 'true'],
        [[/combobox/, { after: 'License' }], 'MIT'],
      ]);
      await page.click('button "Create Repository"');
    },
    async judge({ api }) {
      assert.equal((await api('/repos/ann/stock')).private, true);
      assert.match(atob((await api('/repos/ann/stock/contents/LICENSE')).content), /^MIT License/);
    },
  },
  {
    name: 'file an issue with lists and a label',
    async run(page) {
      await page.goto('/ann/shop/issues/new');
      await page.fill([
        ['textbox "Title"', 'Paid twice'],
        ['textbox "Leave a comment"', STEPS],
      ]);
      await page.click(/combobox.*"Labels"/);
      await page.click(/(link|option) "bug/);
      await page.click('button "Create Issue"');
    },
    async judge({ shop }) {
      const issue = (await shop('/issues')).find(({ title }) => title === 'Paid twice');
      assert.equal(issue.body.replaceAll('\r', ''), STEPS);
      assert.deepEqual(
        issue.labels.map(({ name }) => name),
        ['bug'],
      );
    },
  },
  {
    name: 'tick a step of an issue and comment',
    async run(page) {
      await page.goto('/ann/shop/issues/3');
      await page.click([/checkbox/, { row: 'Reproduce' }]);
      await page.type('textbox "Leave a comment"', 'Seen on Ærø, with 🛒 in the name.');
      await page.click('button "Comment"');
    },
    async judge({ shop }) {
      assert.match((await shop('/issues/3')).body, /^- \[x\] Reproduce\r?\n- \[ \] Fix/);
      assert.equal((await shop('/issues/3/comments'))[0].body, 'Seen on Ærø, with 🛒 in the name.');
    },
  },
  {
    name: 'search issues and close the matches',
    async run(page) {
      await page.goto('/ann/shop/issues');
      await page.type(/searchbox/, 'orders', { submit: true });
      await page.click('checkbox "Check/Uncheck all items"');
      await page.click('button "Close"');
    },
    async judge({ shop }) {
      const closed = await shop('/issues?state=closed&type=issues');
      assert.deepEqual(closed.map(({ number }) => number).sort(), [4, 5]);
    },
  },
  {
    name: 'give an issue a due date and an assignee',
    async run(page) {
      await page.goto('/ann/shop/issues/6');
      await page.type(/textbox .*type=date/, '2031-03-14', { submit: true });
      await page.click(/combobox.*"Assignees"/);
      await page.click([/(link|option) "ann/, { after: 'Clear assignees' }]);
      await page.click('textbox "Leave a comment"');
    },
    async judge({ shop }) {
      const issue = await shop('/issues/6');
      assert.match(issue.due_date, /^2031-03-14/);
      assert.equal(issue.assignee.login, 'ann');
    },
  },
  {
    name: 'edit and commit a file',
    async run(page) {
      await page.goto('/ann/shop');
      await page.click('link "config.yml"');
      await page.click('link "Edit File"');
      await page.type(EDITOR, CONFIG);
      await page.click('button "Commit Changes"');
    },
    judge: async ({ file }) => assert.equal(await file('config.yml'), CONFIG),
  },
  {
    name: 'commit a new file in a new folder',
    async run(page) {
      await page.goto('/ann/shop/_new/main');
      // The field moves the folder into the path beside it. So the call fails, and has to show where the text went.
      await page.attempt('type_in_page', { ref: await page.ref(/textbox "Name your file/), text: 'tools/app.py' });
      assert.match(page.text, /holds "app\.py"[\s\S]*link "tools"/);
      await page.type(EDITOR, PROGRAM);
      await page.click('button "Commit Changes"');
    },
    judge: async ({ file }) => assert.equal(await file('tools/app.py'), PROGRAM),
  },
  {
    name: 'upload a file',
    async run(page) {
      await page.goto('/ann/shop/_upload/main');
      await page.click(/button "Drop files/);
      await page.answer({ selectFiles: ['prices.csv'] });
      await page.click('button "Commit Changes"');
    },
    judge: async ({ file }) => assert.equal(await file('prices.csv'), 'lamp,40\n'),
  },
  {
    name: 'review the line that a pull request adds',
    async run(page) {
      await page.goto('/ann/shop/pulls/1/files');
      await page.click(/button "Add line comment"(?<=\| \\?\+ .*)/);
      await page.type('textbox "Leave a comment"', 'Can count be 0?');
      await page.click('button "Start review"');
      await page.click(/button "Review/);
      await page.type('textbox "Review comment"', 'One question.');
      await page.click(['button "Comment"', { after: 'Submit review' }]);
    },
    async judge({ shop }) {
      const [review] = await shop('/pulls/1/reviews');
      assert.deepEqual([review.state, review.body], ['COMMENT', 'One question.']);
      const [comment] = await shop(`/pulls/1/reviews/${review.id}/comments`);
      assert.deepEqual([comment.body, comment.position, comment.original_position], ['Can count be 0?', 4, 0]);
    },
  },
  {
    name: 'merge a pull request and delete its branch',
    async run(page) {
      await page.goto('/ann/shop/pulls');
      await page.click('link "Add a licence"');
      // After a commit to main, the server first checks the branch for conflicts.
      await page.waitFor('Create merge commit');
      await page.click('button "Create merge commit"');
      await page.fill([[/checkbox "Delete Branch/, 'true']]);
      await page.click('button "Create merge commit"');
    },
    async judge({ shop, file }) {
      assert.equal(await file('LICENCE.txt'), 'Free to use.\n');
      assert.deepEqual((await shop('/branches')).map(({ name }) => name).sort(), ['count', 'main']);
    },
  },
  {
    name: 'create an organisation from the menu',
    async run(page) {
      await page.goto('/');
      await page.click(/\w+ "Create…"/);
      await page.click(/\w+ "New Organization"/);
      await page.type(/textbox "Organization Name/, 'lamps', { submit: true });
    },
    judge: async ({ api }) => assert.equal((await api('/orgs/lamps')).name, 'lamps'),
  },
]);
