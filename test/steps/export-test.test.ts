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
