import assert from 'node:assert/strict';
import { codeServer } from '../apps/code-server.js';
import type { Driver } from '../support/driver.js';
import { suite } from '../support/task.js';

const CONFIG = 'server:\n  port: 8080\n  hosts:\n    - shop.test\n';
const PROGRAM = 'def main():\n    if True:\n        print("hi")\n    return [1, 2]\n';

const editor = (file: string) => new RegExp(`textbox "[^"]*${file}`);

/** The workbench comes back with the side bar that the last tab left open. */
async function open(page: Driver, view = 'Explorer') {
  await page.goto('/');
  await page.waitFor('Run and Debug');
  if (!new RegExp(`tab "${view}.* selected`).test(await page.read())) await page.click(new RegExp(`tab "${view}`));
  if (view === 'Explorer') await page.waitFor('notes.txt');
}

export default suite(codeServer, [
  {
    name: 'edit and save a file',
    async run(page) {
      await open(page);
      await page.click(/treeitem "config.yml/);
      await page.waitFor('port: 80');
      await page.type(editor('config.yml'), CONFIG);
      await page.press('ControlOrMeta+s');
    },
    judge: ({ file }) => assert.equal(file('config.yml'), CONFIG),
  },
  {
    name: 'create a file and write a program',
    async run(page) {
      await open(page);
      await page.click('button "New File..."');
      await page.typeAtFocus('main.py', { submit: true });
      await page.waitFor('Ln 1, Col 1');
      await page.type(editor('main.py'), PROGRAM);
      await page.press('ControlOrMeta+s');
    },
    judge: ({ file }) => assert.equal(file('main.py'), PROGRAM),
  },
  {
    name: 'look up a value far down a long file',
    async run(page) {
      await open(page);
      await page.click(/treeitem "limits.ini/);
      await page.waitFor('limit_0');
      return /limit_388 = \d+/.exec(await page.read(editor('limits.ini')))?.[0];
    },
    judge: ({ file }, answer) => assert.equal(answer, file('limits.ini').split('\n')[388]),
  },
  {
    name: 'run a command in a terminal',
    async run(page) {
      await open(page);
      await page.press('F1');
      await page.typeAtFocus('Create New Terminal');
      await page.click(/option "Terminal: Create New Terminal,/);
      await page.waitFor('Terminal 1');
      await page.type(/textbox "Terminal 1/, 'ls *.ini | tee ../listing.log', { submit: true });
    },
    judge: ({ file }) => assert.equal(file('../listing.log'), 'limits.ini\n'),
  },
  {
    name: 'replace a word in every file',
    async run(page) {
      await open(page, 'Search');
      await page.type(/textbox "Replace/, 'finish');
      await page.type(/textbox "Search/, 'colour');
      await page.waitFor('2 results in 2 files');
      await page.click(/button "Replace All/);
      await page.click(['button "Replace"', { after: 'Replace 2 occurrences' }]);
    },
    judge({ file }) {
      assert.equal(file('notes.txt'), 'Ask about the finish of the shades.\n');
      assert.equal(file('README.md'), '# Shop\n\nThe finish of each lamp is in the catalogue.\n');
    },
  },
  {
    name: 'stage one file and commit it',
    async run(page) {
      await open(page, 'Source Control');
      await page.waitFor('todo.txt, Untracked');
      await page.hover(/treeitem "todo.txt/);
      await page.click(['button "Stage Changes"', { after: 'treeitem "todo.txt' }]);
      await page.waitFor('Staged Changes');
      await page.type(/textbox "Message/, 'Add a list of things to do');
      await page.press('ControlOrMeta+Enter');
    },
    async judge({ git }) {
      assert.equal(await git('show', '--name-only', '--format=%s'), 'Add a list of things to do\n\ntodo.txt');
    },
  },
]);
