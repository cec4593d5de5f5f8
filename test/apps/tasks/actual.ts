import assert from 'node:assert/strict';
import { actual } from '../apps/actual.js';
import { suite } from '../support/task.js';

export default suite(actual, [
  {
    name: 'budget an amount in a cell, and add an account',
    async run(page) {
      await page.goto('/budget');
      await page.waitFor('Food');
      await page.type([/clickable "0.00"/, { after: 'Food' }], '250', { submit: true });
      await page.click('button "Add account"');
      await page.fill(
        [
          ['textbox "Name:"', 'Savings'],
          ['textbox "Balance:"', '1200.50'],
        ],
        { submit: true },
      );
      await page.goto('/settings');
      await page.waitFor('Export data');
      await page.click('button "Export data"');
      if (!page.text.includes('download saved')) await page.read();
    },
    async judge({ sql }) {
      const budgeted = 'SELECT name, amount FROM zero_budgets JOIN categories ON category = categories.id WHERE amount';
      assert.deepEqual(await sql(budgeted), [['Food', 25_000]]);
      assert.deepEqual(await sql('SELECT name, amount FROM transactions JOIN accounts ON acct = accounts.id'), [
        ['Savings', 120_050],
      ]);
    },
  },
]);
