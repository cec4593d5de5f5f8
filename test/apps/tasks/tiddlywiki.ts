import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { tiddlywiki } from '../apps/tiddlywiki.js';
import { suite } from '../support/task.js';

const TEXT = '! Opening\n\n# Unlock\n## Both doors\n# Lights on';
const BODY = 'textbox "Type the text for this tiddler"';
const CONFIRM = 'button "Confirm changes to this tiddler"';

export default suite(tiddlywiki, [
  {
    name: 'write a tagged page',
    async run(page) {
      await page.goto('/');
      await page.click('button "new tiddler"');
      await page.type([/textbox/, { row: 'value="New Tiddler' }], 'Mornings');
      await page.type(BODY, TEXT);
      await page.type('textbox "tag name"', 'Routine', { submit: true });
      await page.click(CONFIRM);
    },
    async judge({ tiddler }) {
      const { text, tags } = await tiddler('Mornings');
      assert.deepEqual([text, tags], [TEXT, 'Routine']);
    },
  },
  {
    name: 'follow a link and change one number',
    async run(page) {
      await page.goto('/');
      await page.click('link "Returns"');
      await page.click(['button "Edit this tiddler"', { nth: -1 }]);
      const [, text] = /value="(Returns are[^"]*)"/.exec(page.text) ?? [];
      await page.type(BODY, text.replace('14', '30'));
      await page.click(CONFIRM);
    },
    judge: async ({ tiddler }) => assert.equal((await tiddler('Returns')).text, 'Returns are taken for 30 days.'),
  },
  {
    name: 'delete a page and confirm',
    async run(page) {
      await page.goto('/#Fax%20orders');
      await page.click(['button "more"', { after: 'main' }]);
      assert.match(await page.click('button "Delete this tiddler"'), /delete the tiddler .*Fax orders/);
      await page.answer({ acceptModal: true });
    },
    judge: ({ tiddler }) => assert.rejects(tiddler('Fax orders'), /404/),
  },
  {
    name: 'search and read a table',
    async run(page) {
      await page.goto('/');
      await page.type(/searchbox/, 'brass');
      await page.click(['link "Suppliers"', { after: 'All matches' }]);
      return /\| Brass \| (.*) \|/.exec(page.text)?.[1];
    },
    judge: async ({ tiddler }, answer) => assert.ok((await tiddler('Suppliers')).text.includes(`|Brass |${answer} |`)),
  },
  {
    name: 'draw on a canvas',
    async run(page) {
      await page.goto('/');
      await page.click('tab "Tools"');
      await page.click('button "new image"');
      await page.type([/textbox/, { row: 'value="New Tiddler' }], 'Sketch');
      await page.type('textbox "content type"', 'image/png');
      const canvas = /(canvas|clickable) .*bitmapeditor/;
      await page.drag(canvas, canvas, { fromX: 20, fromY: 40, toX: 220, toY: 40 });
      await page.click(CONFIRM);
    },
    async judge({ tiddler }) {
      const { data, width } = PNG.sync.read(Buffer.from((await tiddler('Sketch')).text, 'base64'));
      const isInked = ([x, y]: number[]) => data[(y * width + x) * 4] < 160 && data[(y * width + x) * 4 + 3] > 0;
      const points = [
        [30, 40],
        [120, 40],
        [210, 40],
        [120, 60],
        [260, 40],
      ];
      assert.deepEqual(points.map(isInked), [true, true, true, false, false]);
    },
  },
]);
