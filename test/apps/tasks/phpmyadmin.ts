import assert from 'node:assert/strict';
import { phpmyadmin } from '../apps/phpmyadmin.js';
import { suite } from '../support/task.js';

const on = (route: string, table: string) => `/index.php?route=${route}&db=shop&table=${table}`;

export default suite(phpmyadmin, [
  {
    name: 'edit a cell of the grid',
    async run(page) {
      await page.goto(on('/sql', 'products'));
      await page.click(['clickable "220"', { row: 'Desk' }], { dblClick: true });
      await page.type([/textbox/, { row: 'value="220"' }], '199', { submit: true });
    },
    judge: async ({ sql }) => assert.deepEqual(await sql("SELECT price FROM products WHERE name = 'Desk'"), [['199']]),
  },
  {
    name: 'insert a row',
    async run(page) {
      await page.goto(on('/table/change', 'products'));
      await page.fill([
        [[/textbox/, { row: '| name |' }], "Ann's stool"],
        [[/textbox/, { row: '| price |' }], '35'],
        [[/textbox/, { row: '| note |' }], 'Oak.\nThree legs.'],
      ]);
      await page.click('button "Go"');
    },
    async judge({ sql }) {
      // A form sends a line break as CRLF.
      assert.deepEqual(await sql('SELECT name, price, note FROM products WHERE id > 5'), [
        ["Ann's stool", '35', 'Oak.\r\nThree legs.'],
      ]);
    },
  },
  {
    name: 'write and run a query',
    async run(page) {
      await page.goto(on('/table/sql', 'orders'));
      const query = 'CREATE TABLE totals AS\n  SELECT COUNT(*) AS n\n  FROM orders\n  WHERE id <= 10';
      await page.type([/textbox/, { after: 'Run SQL query' }], query);
      await page.click('button "Go"');
    },
    judge: async ({ sql }) => assert.deepEqual(await sql('SELECT n FROM totals'), [['10']]),
  },
  {
    name: 'filter rows and delete the matches',
    async run(page) {
      await page.goto(on('/table/search', 'orders'));
      await page.fill([[[/combobox/, { row: '| status |', nth: 1 }], 'cancelled']]);
      await page.click('button "Go"');
      await page.click('checkbox "Check all"');
      await page.click(/button "Delete/);
      await page.click('button "Yes"');
    },
    async judge({ sql }) {
      assert.deepEqual(await sql("SELECT COUNT(*), SUM(status = 'cancelled') FROM orders"), [['57', '0']]);
    },
  },
  {
    name: 'select a range with Shift and edit its rows',
    async run(page) {
      await page.goto(on('/sql', 'orders'));
      await page.click([/checkbox/, { row: '"Customer 3"' }]);
      await page.click([/checkbox/, { row: '"Customer 6"' }], { modifiers: ['Shift'] });
      await page.click(/button "Edit/);
      await page.fill([0, 1, 2, 3].map((nth) => [[/radio "paid"|combobox \[\w+\] value="open"/, { nth }], 'paid']));
      await page.click(['button "Go"', { nth: -1 }]);
    },
    async judge({ sql }) {
      assert.deepEqual((await sql("SELECT id FROM orders WHERE status = 'paid'")).flat(), ['3', '4', '5', '6']);
    },
  },
  {
    name: 'export a table as CSV',
    async run(page) {
      await page.goto(on('/table/export', 'products'));
      await page.fill([[[/combobox/, { row: 'value="SQL"' }], 'CSV']]);
      await page.click('button "Export"');
    },
    judge: ({ download }) => assert.match(download('products.csv'), /^"1","Lamp","40",NULL$/m),
  },
]);
