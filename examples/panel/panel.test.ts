import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../../test/support/browser.js';
import { serve } from '../../test/support/server.js';
import { startPanel } from './server.mjs';

async function openPanel() {
  const panel = await startPanel({ pauseMs: 0 });
  onTestFinished(() => panel.close());
  const page = await (await sharedBrowser()).newPage({ viewport: { width: 1440, height: 900 } });
  onTestFinished(() => page.close());
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(panel.url);
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  return { url: panel.url, session: panel.workbench.session, page, press, errors };
}

test('the agent runs, asks and is remembered; the person revokes, retries the preview and narrows the rules', async () => {
  const { session, page, press, errors } = await openPanel();
  await press('Run');
  await page.getByRole('region', { name: 'Open Browser Page?' }).waitFor();
  await page.getByText('read 2 files · 1 search').click();
  await page.getByRole('listitem').getByText('shop.css').waitFor();
  await page.getByLabel('Live page').waitFor();
  await press('This workspace');
  await page.getByText('Done: the preview shows 27 in stock.').waitFor();

  expect(await session.permissions.list()).toMatchObject([
    { scope: 'workspace', domain: expect.stringContaining('supplier.localhost') },
  ]);
  await press('Revoke');
  await expect.poll(() => session.permissions.list()).toEqual([]);
  await press('Retry preview');
  await page.getByText('The preview was restarted').waitFor();
  await page.getByRole('radio', { name: 'view' }).click();
  await expect.poll(() => session.policy.config.browserAccess).toBe('view');
  await page.getByRole('radio', { name: 'plan' }).click();
  await expect.poll(() => session.policy.config).toMatchObject({ mode: 'plan', browserAccess: 'view' });
  await press('Run');
  await page.locator('#feed .error').getByText(/plan/).waitFor();
  expect(errors).toEqual([]);
}, 120_000);

test('the person uses a private tab, shares it and takes over; its text stays text; the token guards it all', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const site = await serve({
    '/': `<title>${markup}</title><input style="width:100vw;height:95vh" onchange="this.value += confirm(document.title)">`,
  });
  const { url, session, page, press, errors } = await openPanel();
  await page.getByLabel('Address').fill(site.url);
  await page.keyboard.press('Enter');
  await page.getByRole('navigation').getByText(markup).waitFor();
  const { pageId } = session.pages()[0];
  const value = () => session.page(pageId).inputValue('input');
  await page.getByLabel('Live page').click();
  await page.keyboard.type('Hi\n');
  await page.getByRole('region', { name: 'Dialog' }).getByText(markup).waitFor();
  await press('OK');
  await expect.poll(value).toBe('Hitrue');
  await page.getByRole('region', { name: 'Dialog' }).waitFor({ state: 'detached' });

  expect((await session.call('read_page', { pageId })).status).toBe('failed');
  await press('Share with agent');
  await page.getByText('The agent can use this tab').waitFor();
  await page.getByLabel('Live page').press('x');
  await press('Take over');
  await page.getByText('You have control').waitFor();
  const held = session.readPage({ pageId });
  await page.getByLabel('Live page').press('!');
  await expect.poll(value).toBe('Hitrue!');
  await press('Hand back');
  expect((await held).text).toContain('Hitrue!');

  expect(await page.locator('img').count()).toBe(0);
  await press('Close tab');
  await page.getByText('No page is open').waitFor();
  expect(await page.locator('#feed .error').allTextContents()).toEqual([]);
  expect(errors).toEqual([]);
  for (const path of ['state', `frames?pageId=${pageId}`, 'takeOver']) {
    const response = await fetch(new URL(path, url), { method: 'POST', headers: { authorization: 'Bearer guess' } });
    expect(response.status).toBe(401);
  }
}, 120_000);
