import assert from 'node:assert/strict';
import { nodeRed } from '../apps/node-red.js';
import type { Driver, Target } from '../support/driver.js';
import { suite } from '../support/task.js';

const CODE = 'let sum = 0;\nfor (const n of [1, 2, 3]) {\n    sum += n;\n}\nmsg.payload = "sum " + sum;\nreturn msg;';
const IMPORTED = JSON.stringify([
  { id: 'a', type: 'http in', url: '/hello', method: 'get', x: 100, y: 60, wires: [['b']] },
  { id: 'b', type: 'template', field: 'payload', template: 'Hello!', x: 260, y: 60, wires: [['c']] },
  { id: 'c', type: 'http response', x: 420, y: 60, wires: [] },
]);

const icon = (name: string) => new RegExp(`(link|button) \\[\\w+\\](?: url="[^"]*")? hint="${name}"`);

async function open(page: Driver) {
  await page.goto('/#flow/main');
  await page.waitFor('Add up');
}

async function deploy(page: Driver) {
  await page.click('link "Deploy"');
  await page.waitFor('Successfully deployed');
}

export default suite(nodeRed, [
  {
    name: 'rewrite a function and deploy it',
    async run(page) {
      await open(page);
      await page.click('draggable "Add up"', { dblClick: true });
      await page.waitFor('return msg;');
      await page.type(/textbox "Editor content/, CODE);
      await page.click('button "Done"');
      await deploy(page);
    },
    async judge({ flows, get }) {
      assert.equal((await flows()).find(({ id }) => id === 'sum')?.func, CODE);
      assert.equal(await get('/total'), 'sum 6');
    },
  },
  {
    name: 'trigger a flow and read its debug message',
    async run(page) {
      await open(page);
      await page.click(/link \[\w+\] .{0,40}(debug|bug)"/);
      await page.click([/clickable .*button/, { after: 'draggable "Ping"' }]);
      return /pong \d+/.exec(await page.waitFor('msg.payload'))?.[0];
    },
    judge: async ({ flows }, answer) => assert.equal(answer, (await flows()).find(({ id }) => id === 'tick')?.payload),
  },
  {
    name: 'import a flow',
    async run(page) {
      await open(page);
      await page.click(icon('bars'));
      await page.click(/link "Import/);
      await page.type([/textbox/, { after: 'dialog "Import nodes" modal' }], IMPORTED);
      await page.click('link "new flow"');
      await page.click('button "Import"');
      // Imported nodes follow the pointer until a click puts them down.
      await page.click('scrollable', { x: 200, y: 200 });
      await deploy(page);
    },
    judge: async ({ get }) => assert.equal(await get('/hello'), 'Hello!'),
  },
  {
    name: 'rename a flow',
    async run(page) {
      await open(page);
      await page.click('link "Orders"', { dblClick: true });
      await page.type('textbox "Name"', 'Sales');
      await page.click('button "Done"');
      await deploy(page);
    },
    judge: async ({ flows }) => assert.equal((await flows()).find(({ id }) => id === 'main')?.label, 'Sales'),
  },
  {
    name: 'place and wire three nodes',
    async run(page) {
      await open(page);
      await page.click(icon('plus'));
      const names = { inject: 'timestamp', change: 'set msg.payload', debug: 'debug 1' };
      for (const [index, type] of Object.keys(names).entries()) {
        await page.drag(`draggable "${type}"`, 'scrollable', { toX: 120 + 220 * index, toY: 200 });
      }
      const port = (node: string, nth: number): Target => [/clickable .*port"/, { after: `draggable "${node}"`, nth }];
      await page.drag(port(names.inject, 0), port(names.change, 0));
      await page.drag(port(names.change, 1), port(names.debug, 0));
      await deploy(page);
    },
    async judge({ flows }) {
      const nodes = await flows();
      const change = nodes.find(({ type }) => type === 'change');
      const [inject, , debug, ...rest] = nodes.filter(({ z }) => z === change?.z);
      assert.deepEqual([inject.type, debug.type, rest], ['inject', 'debug', []]);
      assert.deepEqual([inject.wires, change?.wires], [[[change?.id]], [[debug.id]]]);
    },
  },
]);
