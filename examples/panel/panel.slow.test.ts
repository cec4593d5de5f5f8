import { expect, test } from 'vitest';
import { serve } from '../../test/support/server.js';
import { checkPanel, openPanel, openWindow } from './support.js';

test('the agent runs, asks and is remembered; the person accepts its change, revokes, retries the preview and narrows the rules', async () => {
  const { url, session, page, press } = await openPanel();
  await press('Run');
  await page.getByRole('region', { name: 'Open Browser Page?' }).waitFor();
  await page.getByText('read 2 files · 1 search').click();
  await page.getByRole('listitem').getByText('shop.css').waitFor();
  await page.getByLabel('Live page').waitFor();
  await press('This workspace');
  await page.getByText('Done: the preview shows 27 in stock.').waitFor({ timeout: 120_000 });

  const changes = page.getByRole('region', { name: 'Changes' });
  expect(await changes.locator('del').textContent()).toContain('3 in stock');
  expect(await changes.locator('ins').textContent()).toContain('27 in stock');
  const widths = () =>
    changes.getByRole('img').evaluateAll((all: HTMLImageElement[]) => all.map((one) => one.naturalWidth > 0));
  await expect.poll(widths).toEqual([true, true]);
  expect(await checkPanel(url, 'Accept this change')).toEqual([]);
  const second = await openWindow(url, { width: 390, height: 700 });
  await second.button('Accept this change').press('Enter');
  await page.getByText('You accepted a change').waitFor({ timeout: 120_000 });
  await changes.waitFor({ state: 'hidden' });
  expect(await session.verifyChanges()).toEqual([]);

  expect(await session.permissions.list()).toMatchObject([
    { scope: 'workspace', domain: expect.stringContaining('supplier.localhost') },
  ]);
  await page.getByRole('list', { name: 'Grants' }).getByText('Open pages').waitFor();
  expect(await page.locator('#feed').textContent()).toContain('Click “Add Arc to cart”');
  await press('Revoke');
  await expect.poll(() => session.permissions.list()).toEqual([]);
  await press('Retry preview');
  await page.getByText('The preview was restarted').waitFor();
  await page.getByRole('radio', { name: 'view' }).click();
  await expect.poll(() => session.policy.config.browserAccess).toBe('view');
  await page.getByRole('radio', { name: 'plan' }).click();
  await expect.poll(() => session.policy.config).toMatchObject({ mode: 'plan', browserAccess: 'view' });
  await press('Run');
  await page.locator('#feed .error').getByText('This mode does not allow that step').waitFor();
}, 300_000);

test('the person uses a private tab, shares it and takes over; its text stays text; the token guards it all', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const site = await serve({
    '/': `<title>${markup}</title><input style="width:100vw;height:95vh" onchange="this.value += confirm(document.title)">`,
  });
  const { url, session, page, press } = await openPanel();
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
  expect(await page.getByLabel('Live page').isVisible()).toBe(false);
  expect(await page.locator('#feed .error').allTextContents()).toEqual([]);
  for (const path of ['events', 'watch', 'takeOver']) {
    const response = await fetch(new URL(path, url), { method: 'POST', headers: { authorization: 'Bearer guess' } });
    expect(response.status).toBe(401);
  }
}, 120_000);

test('a person can use lists, pickers, dialogs, the clipboard and an input method, and no key sticks', async () => {
  const site = await serve({
    '/': `<style>body > * { position: absolute; left: 20px; width: 200px; height: 40px }</style>
      <select style="top: 0"><option>Small<option>Large</select><input id=day type=date style="top: 100px" onclick="showPicker()">
      <input id=note style="top: 200px" onmousedown="window.alt = event.altKey">
      <button style="top: 300px" onclick="window.clicks = (window.clicks ?? 0) + 1; alert('Hi'); window.named = prompt('Name?', 'Ann')">Ask</button>`,
  });
  const { session, page, press } = await openPanel();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const { pageId } = await session.openUserPage(site.url);
  const remote = session.page(pageId);
  const screen = page.getByLabel('Live page');
  const clickAt = async (y: number) => {
    await screen.waitFor();
    const scale = ((await screen.boundingBox())?.width ?? 0) / 960;
    await screen.click({ position: { x: 60 * scale, y: y * scale } });
  };

  await clickAt(20);
  await page.getByRole('option', { name: 'Large' }).click();
  await expect.poll(() => remote.inputValue('select')).toBe('Large');
  await clickAt(120);
  await page.getByRole('region', { name: 'Choice' }).getByLabel('Answer').fill('2030-05-17');
  await press('OK');
  await expect.poll(() => remote.inputValue('#day')).toBe('2030-05-17');

  await clickAt(220);
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
  await expect.poll(() => remote.inputValue('#note')).toBe('にほ');
  await cdp.send('Input.insertText', { text: '日本' });
  await expect.poll(() => remote.inputValue('#note')).toBe('日本');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+x');
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('日本');
  for (const _ of [1, 2]) await page.keyboard.press('ControlOrMeta+v');
  await expect.poll(() => remote.inputValue('#note')).toBe('日本日本');

  // Alt goes down here, and comes up where the panel does not hear it.
  await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Alt', modifiers: 1 });
  await remote.evaluate('window.alt = undefined');
  await clickAt(220);
  await expect.poll(() => remote.evaluate('window.alt')).toBe(false);

  await clickAt(320);
  await page.getByRole('region', { name: 'Dialog' }).getByText('Hi').waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('region', { name: 'Dialog' }).getByText('Name?').waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(() => remote.evaluate('[named, clicks]')).toEqual(['Ann', 1]);
}, 120_000);

test('a takeover pauses edits too; twelve tabs and a phone fit; a stopped server shows', async () => {
  const site = await serve({ '/': '<title>A page of the shop</title>' });
  const { panel, session, page, press } = await openPanel();
  await press('Take over');
  await press('Run');
  await page.getByText('I’ll find where').waitFor();
  for (let tab = 0; tab < 12; tab++) await session.openUserPage(site.url);
  expect(await page.locator('#feed details').count()).toBe(0);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => page.locator('.title').count()).toBe(12);
  expect((await page.locator('.title').first().boundingBox())?.width).toBeGreaterThan(80);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await panel.close();
  await page.getByText('server has stopped').waitFor();
  expect(await page.getByLabel('Live page').isVisible()).toBe(false);
}, 120_000);
