import assert from 'node:assert/strict';
import { jupyterlab } from '../apps/jupyterlab.js';
import type { Driver } from '../support/driver.js';
import { suite } from '../support/task.js';

const FUNCTION =
  'def double(values):\n    for value in values:\n        yield value * 2\n\nprint(list(double([1, 2])))';
const CONFIG = 'server:\n  port: 8080\n  hosts:\n    - shop.test\n';
const SAVE = /button "Save and create checkpoint/;

const item = (name: string) => new RegExp(`\\w+ "(Name: )?${name}`);

async function open(page: Driver, file?: string) {
  await page.goto('/lab?reset');
  await page.waitFor('Python File');
  if (file) await page.click(item(file), { dblClick: true });
}

function cellsOf(notebook: string) {
  return JSON.parse(notebook).cells.map(({ source, outputs }) => ({
    source: [source].flat().join(''),
    output: outputs.flatMap((output) => output.text ?? output.data?.['text/plain'] ?? output.ename).join(''),
  }));
}

export default suite(jupyterlab, [
  {
    name: 'run a notebook and report its total',
    async run(page) {
      await open(page, 'sales.ipynb');
      await page.waitFor('| Idle');
      await page.click('menuitem "Run"');
      await page.click('menuitem "Run All Cells"');
      await page.waitFor('[3]:');
      await page.click(SAVE);
      return /\[3\\?\]:\s+(\d+)/.exec(await page.read())?.[1];
    },
    judge({ file }, answer) {
      assert.deepEqual(
        cellsOf(file('sales.ipynb')).map(({ output }) => output),
        ['', '120\n80\n45\n', answer],
      );
    },
  },
  {
    name: 'read a traceback and fix the cell',
    async run(page) {
      await open(page, 'broken.ipynb');
      await page.waitFor('| Idle');
      await page.click('menuitem "Run"');
      await page.click('menuitem "Run All Cells"');
      await page.waitFor("KeyError: 'lmap'");
      await page.type([/textbox/, { row: 'lmap' }], 'prices["lamp"] * 3');
      await page.press('Control+Enter');
      await page.waitFor('120');
      await page.click(SAVE);
    },
    judge: ({ file }) =>
      assert.deepEqual(cellsOf(file('broken.ipynb'))[1], { source: 'prices["lamp"] * 3', output: '120' }),
  },
  {
    name: 'write and run a function in a new notebook',
    async run(page) {
      await open(page);
      await page.click([/button "Python 3/, { after: '## Notebook' }]);
      await page.waitFor('| Idle');
      await page.type([/textbox/, { after: 'tabpanel "Untitled' }], FUNCTION);
      await page.press('Control+Enter');
      await page.waitFor('[2, 4]');
      await page.click(SAVE);
      await page.type([/textbox/, { after: 'Rename file' }], 'double.ipynb', { submit: true });
    },
    judge: ({ file }) => assert.deepEqual(cellsOf(file('double.ipynb')), [{ source: FUNCTION, output: '[2, 4]\n' }]),
  },
  {
    name: 'run a command in a terminal and read its output',
    async run(page) {
      await open(page);
      await page.click('button "Terminal"');
      await page.type(/textbox "Terminal/, 'ls *.yml | tee listing.log', { submit: true });
      return /\w+\.yml/.exec(await page.read(/textbox "Terminal/))?.[0];
    },
    judge: ({ file }, answer) => assert.deepEqual([file('listing.log'), answer], ['config.yml\n', 'config.yml']),
  },
  {
    name: 'edit and save a text file',
    async run(page) {
      await open(page, 'config.yml');
      await page.waitFor('port: 80');
      await page.type([/textbox/, { after: 'tabpanel "config.yml"' }], CONFIG);
      await page.press('ControlOrMeta+s');
    },
    judge: ({ file }) => assert.equal(file('config.yml'), CONFIG),
  },
  {
    name: 'rename a file from its context menu',
    async run(page) {
      await open(page);
      await page.click(item('draft.txt'), { button: 'right' });
      await page.click(/menuitem "Rename/);
      await page.type([/textbox/, { row: 'draft.txt' }], 'final.txt', { submit: true });
    },
    judge: ({ file }) => assert.equal(file('final.txt'), 'A first draft.\n'),
  },
]);
