import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { launch, open } from '../support/session.js';

test('a preview is exported with relative URLs and secrets by name, without failures, looks or clocks', async () => {
  const root = await folder({
    'index.html': `<title>Shop</title><label>Password <input type=password></label><button disabled>Off</button>
      <button onclick="out.textContent = 'Order ' + Date.now() + ' is placed'; clock.textContent = new Date().toISOString()">Order</button>
      <p id=out></p><p id=clock></p>`,
  });
  const secrets = { SHOP_PASSWORD: { value: 'dummy-horse-42', domains: ['127.0.0.1'] } };
  const session = await launch({ workspace: { root }, secrets });
  const { pageId } = await session.openLocalPreview({ path: 'index.html' });
  await session.runPlaywrightCode({ pageId, code: 'return 1' });
  await session.typeInPage({ pageId, selector: 'input', secret: 'SHOP_PASSWORD' });
  expect((await session.call('click_element', { pageId, selector: 'text=Off' })).code).toBe('disabled');
  await session.readPage({ pageId });
  const { data } = await session.clickElement({ pageId, selector: 'role=button[name=Order]' });
  expect(data.locator).toBe("getByRole('button', { name: 'Order' })");
  await session.takeOver();
  session.handBack();

  const source = await session.exportTest(pageId);
  expect(source).toContain('webServer');
  expect(
    source.match(/^ {2}(?!await expect\(page.getByText\('(?:Password|Off|Order)'\)).+/gm)?.map((line) => line.trim()),
  ).toEqual([
    expect.stringMatching(/^await page\.goto\('\/(?:index\.html)?'\);$/),
    '// Not exported: the agent called run_playwright_code.',
    "await page.getByRole('textbox', { name: 'Password' }).fill(process.env.SHOP_PASSWORD ?? '');",
    "await page.getByRole('button', { name: 'Order' }).click();",
    String.raw`await expect(page.getByText(/Order\s+.+\s+is\s+placed/i).filter({ visible: true }).first()).toBeVisible();`,
    '// Not exported: what the user did after taking over.',
  ]);
  const result = await session.exportTest({ pageId });
  expect(result.data).toEqual({ source, gaps: 2 });
  expect(result.text).toContain(`<page_data>\n${source}`);
  await session.closePage({ pageId });
  expect(await session.exportTest(pageId, { title: 'orders' })).toContain("test('orders', ");
});

test('a locator is scoped to its row or frame', async () => {
  const { call } = await open({
    '/': `<table><tr><td>17<td>Ann<td><button>Refund</button><tr><td>18<td>Bob<td><button id=b>Refund</button></table>
      <i data-testid=star onclick=";">★</i><iframe title=Payment src=/frame></iframe>`,
    '/frame': '<button id=pay>Pay</button>',
  });
  const locatorOf = async (selector: string) => (await call('click_element', { selector })).data.locator;
  expect(await locatorOf('#b')).toBe(
    "getByRole('row').filter({ hasText: 'Bob' }).getByRole('button', { name: 'Refund' })",
  );
  expect(await locatorOf('i')).toBe("getByTestId('star')");
  expect(await locatorOf('#pay')).toMatch(/Payment.*contentFrame\(\)\.getByRole\('button', \{ name: 'Pay' \}\)$/);
});

test('nothing of a site that has since been denied is exported', async () => {
  const { session, server, call, pageId } = await open({
    '/': `<button onclick="this.after('Salary paid')">Pay Ann</button>`,
    '/next': 'Next',
  });
  await call('click_element', { selector: 'button' });
  await call('navigate_page', { url: `http://localhost:${server.port}/next` });
  expect(await session.exportTest(pageId)).toMatch(/Pay Ann.*Salary paid/s);
  session.policy.update({ network: { filter: true, allowedDomains: ['localhost'] } });
  const { text } = await call('export_test');
  expect(text).toContain('/next');
  expect(text).not.toMatch(/Ann|Salary/);
});

const statementsOf = (source: string) => source.match(/(?<=^ {2}await ).+(?=;$)/gm) ?? [];

test('a message is asserted on a page of many controls, and the names of months are not', async () => {
  const menu = Array.from({ length: 200 }, (_, at) => `<p><a href=#${at}>Section ${at}</a>`).join('');
  const { session, call, pageId } = await open({
    '/': `${menu}<a id=save href=/saved>Save</a>`,
    '/saved': `${menu}<p>Jan<p>Feb<p>Settings saved.`,
  });
  await call('click_element', { selector: '#save' });
  expect(statementsOf(await session.exportTest(pageId)).slice(-2)).toEqual([
    expect.stringContaining('toHaveURL'),
    "expect(page.getByText('Settings saved.')).toBeVisible()",
  ]);
});

test('text that moves from a field to the page is asserted, and what was there or is our markup is not', async () => {
  const { session, call, pageId } = await open(
    `<input id=reply aria-label=Reply><input id=day type=date aria-label=Day>
      <label><input id=tick type=checkbox>Keep "draft"</label>
      <button onclick="this.after(reply.value); reply.value = ''">Send</button>`,
  );
  await call('type_in_page', { selector: '#reply', text: 'It takes a week' });
  await call('type_in_page', { selector: '#day', text: '2031-05-06' });
  await call('click_element', { selector: '#tick' });
  await call('click_element', { selector: 'button' });
  const statements = statementsOf(await session.exportTest(pageId));
  const sinceTyping = statements.slice(statements.findIndex((line) => line.includes('.fill(')));
  expect(sinceTyping.filter((line) => line.startsWith('expect'))).toEqual([
    `expect(page.getByRole('checkbox', { name: 'Keep "draft"' })).toBeChecked()`,
    "expect(page.getByText('It takes a week')).toBeVisible()",
  ]);
});

test('a list that a search has shortened is waited for', async () => {
  const { session, call, pageId } = await open(
    `<input oninput="found.innerHTML = '<li data-testid=row>Prize<li>One match<li>match'">
      <ul id=found><li>Prize<li>Receipt<li>Welcome<li>Reminder</ul>`,
  );
  await call('type_in_page', { selector: 'input', text: 'pri' });
  await call('click_element', { selector: '[data-testid]' });
  expect(statementsOf(await session.exportTest(pageId)).slice(-4)).toEqual([
    "expect(page.getByText('One match')).toBeVisible()",
    "expect(page.getByText('Receipt').filter({ visible: true })).toHaveCount(0)",
    "expect(page.getByTestId('row')).toHaveCount(1)",
    "page.getByTestId('row').click()",
  ]);
});

test('the fields that a failed call had filled are exported, and its submit is not', async () => {
  const { session, call, pageId } = await open(
    `<form><input id=who aria-label=Name><select id=plan aria-label=Plan><option>Free</select><input id=city aria-label=City></form>`,
  );
  const fields = Object.entries({ '#who': 'Ann', '#plan': 'Gold', '#city': 'Oslo' }).map(([selector, value]) => ({
    selector,
    value,
  }));
  expect((await call('fill_form', { fields, submit: true })).code).toBe('value_rejected');
  expect(statementsOf(await session.exportTest(pageId)).filter((line) => line.startsWith('page.getBy'))).toEqual([
    "page.getByRole('textbox', { name: 'Name' }).fill('Ann')",
  ]);
});

test('a number that ends an id stays in a locator only where it tells elements apart', async () => {
  const { call } = await open(
    `<form id=results_703868826><input class=a><b id=results_703868826_count>1</b></form><form id=post-10001><input class=b></form><form id=post-10002><input></form>`,
  );
  const locatorOf = async (selector: string) => (await call('click_element', { selector })).data.locator;
  expect(await locatorOf('.a')).toBe(`locator('form[id^="results_"]').getByRole('textbox')`);
  expect(await locatorOf('.b')).toBe("locator('#post-10001').getByRole('textbox')");
});

test("a text that is also a button's value counts as repeated", async () => {
  const { session, pageId } = await open('<h1>Search comments</h1><input type=submit value="Search comments">');
  expect(await session.exportTest(pageId)).toContain("getByText('Search comments').filter({ visible: true }).first()");
});

test('an id of letters alone is a wildcard, and a count is asserted only where nothing else appeared', async () => {
  const { session, call, pageId } = await open(
    `<p id=count>3 items</p><button id=less onclick="count.textContent = '2 items'">Less</button>
      <button id=more onclick="count.textContent = '5 items'; this.after('Your drafts'); location.hash = '/mailbox/drafts/nsrdtpro'">More</button>`,
  );
  await call('click_element', { selector: '#less' });
  await call('click_element', { selector: '#more' });
  expect(statementsOf(await session.exportTest(pageId)).slice(-4)).toEqual([
    "expect(page.getByText('2 items')).toBeVisible()",
    "page.getByRole('button', { name: 'More' }).click()",
    expect.stringContaining(String.raw`#\/mailbox\/drafts\/[^/]+([?#]|$)`),
    "expect(page.getByText('Your drafts')).toBeVisible()",
  ]);
});
