import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { serve } from '../../test/support/server.js';
import { checkPanel, openPanel, openWindow } from './support.js';

const PHONE = { width: 390, height: 667 };
const focused = (page: Page) => page.evaluate('document.activeElement.textContent');

/** Goes to a control by Tab alone, and presses Enter on it. */
async function pressByKeys(page: Page, name: string) {
  await page.getByRole('button', { name, exact: true }).waitFor();
  for (let presses = 0; presses < 40 && (await focused(page)) !== name; presses++) {
    if (await page.evaluate('document.activeElement.matches("textarea")')) await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
  }
  expect(await focused(page)).toBe(name);
  await page.keyboard.press('Enter');
}

/** The second half comes after what the first one brings, as it does for a person. */
async function secondClick(page: Page) {
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test('two windows on two tabs: a list opens where it was clicked, and a double click acts once', async () => {
  const list = (title: string) =>
    `<title>${title}</title><select style="width: 100%; height: 40vh"><optgroup label=Sizes><option>Small<option>Large</select>`;
  const site = await serve({ '/a': list('Older'), '/b': list('Newer') });
  const { url, session, ...first } = await openPanel();
  const { pageId } = await session.openUserPage(`${site.url}/a`);
  await session.openUserPage(`${site.url}/b`);
  const second = await openWindow(url);
  for (const { press } of [first, second]) for (const tab of [/^Newer/, /^Older/]) await press(tab);
  await first.screen.waitFor();
  await second.screen.click({ position: { x: 40, y: 40 } });
  await second.page.getByRole('group', { name: 'Sizes' }).waitFor();
  expect(await first.page.getByRole('listbox').count()).toBe(0);
  await second.page.getByRole('option', { name: 'Large' }).click();
  await expect.poll(() => session.page(pageId).inputValue('select')).toBe('Large');

  await first.press('Take over');
  await first.button('Hand back').waitFor();
  await secondClick(first.page);
  expect(await focused(first.page)).toBe('Hand back');
  await first.press('Close tab');
  await first.button(/^Older/).waitFor({ state: 'detached' });
  await secondClick(first.page);
  // Its answer comes after those of any commands that the second clicks sent.
  await first.press('Share with agent');
  await second.page.getByRole('navigation').getByText('shared').waitFor();
  expect([session.isTakenOver, session.pages().length]).toEqual([true, 1]);
}, 120_000);

test('at 390 px and by keys alone: a takeover in mid-step only pauses, a question is in sight, and Stop works', async () => {
  const { url, session, page, button } = await openPanel(PHONE);
  const stopPausing = session.on('activity', ({ tool, status }) => {
    if (tool !== 'read_page' || status !== 'ok') return;
    stopPausing();
    void session.takeOver();
  });
  await pressByKeys(page, 'Run');
  await button('Hand back').waitFor();
  // The person takes over again while the agent waits for what its click has started.
  const shop = session.page(session.pages()[0].pageId);
  await shop.route('**/held', (route) => session.takeOver().then(() => route.fulfill({ body: '' })));
  await shop.evaluate(`addEventListener('click', () => fetch('/held'))`);
  await pressByKeys(page, 'Hand back');
  await page.getByText('you cut in').waitFor({ state: 'attached' });
  await pressByKeys(page, 'Hand back');

  const question = page.getByRole('region', { name: 'Open Browser Page?' });
  await question.waitFor();
  expect(await shop.textContent('output')).toBe('1');
  await page.evaluate('scrollTo(0, 0)');
  for (const part of [question, button('Stop')]) {
    const { y = -1, height = 0 } = (await part.boundingBox()) ?? {};
    expect([y >= 0, y + height <= PHONE.height]).toEqual([true, true]);
  }
  expect(await checkPanel(url, 'Open Browser Page?')).toEqual([]);

  await pressByKeys(page, 'Retry preview');
  await page.getByText('The preview was restarted').waitFor();
  await pressByKeys(page, 'Take over');
  await button('Hand back').waitFor();
  await pressByKeys(page, 'Allow once');
  await question.waitFor({ state: 'detached' });
  expect(await page.evaluate('document.activeElement.localName')).toBe('footer');
  await pressByKeys(page, 'Stop');
  await button('Run').waitFor();
  expect(await page.locator('#feed .running, #feed .error').count()).toBe(0);

  // Between two steps, it is the panel that holds the agent.
  await page.keyboard.press('Enter');
  await pressByKeys(page, 'Stop');
  await expect.poll(() => page.getByText('Stopped.', { exact: true }).count()).toBe(2);
  expect(session.isTakenOver).toBe(true);
}, 180_000);

test('the person points an element out, by pointer or by keys, and the agent gets its ref and line', async () => {
  const { url, session, page, press, button, screen } = await openPanel();
  await press('Retry preview');
  await page.getByText('The preview was opened in a private tab').waitFor();
  await press('Share with agent');
  const [{ pageId }] = session.pages();
  const shop = session.page(pageId);
  const second = await openWindow(url);
  const pointing = page.getByRole('status').getByText('Click an element');

  await screen.waitFor();
  await press('Point');
  await pointing.waitFor();
  await second.page.getByText('The agent can use this tab').waitFor();
  const { x = 0, y = 0 } = (await shop.getByLabel('Add Dune to cart').boundingBox()) ?? {};
  const scale = ((await screen.boundingBox())?.width ?? 0) / 960;
  await screen.click({ position: { x: (x + 20) * scale, y: (y + 20) * scale } });
  const reply = await page.getByText('That is button "Add Dune to cart"').textContent();
  expect(reply).toContain('index.html:24');
  expect(await shop.textContent('output')).toBe('0');
  await session.clickElement({ pageId, ref: /\[(e\d+)\]/.exec(reply ?? '')?.[1] });
  expect(await shop.textContent('output')).toBe('1');

  await pressByKeys(page, 'Point');
  await pointing.waitFor();
  for (const key of ['x', 'Shift+ArrowLeft', 'Shift+ArrowLeft', 'Shift+ArrowLeft', 'Enter'])
    await page.keyboard.press(key);
  await page.getByText('index.html:15').waitFor();
  await expect.poll(() => focused(page)).toBe('Point');
  await page.keyboard.press('Enter');
  await pointing.waitFor();
  await page.keyboard.press('Escape');
  await button('Point').waitFor();

  // A window that closes while it points must not keep the agent out.
  await second.press('Point');
  await second.button('Stop pointing').waitFor();
  await second.page.close();
  await expect.poll(async () => (await session.call('read_page', { pageId })).status).toBe('ok');
  expect(await page.locator('#feed .error, #problem:visible').allTextContents()).toEqual([]);
}, 120_000);

test('the panel says what is true of mocks, identities, access, dialogs and a missing token', async () => {
  const { url, session, page, press } = await openPanel();
  const status = page.getByRole('status');
  const { pageId: ann } = await session.openLocalPreview({ path: 'index.html', identity: 'ann' });
  await session.setConditions({ pageId: ann, mocks: [{ url: '/api/<b>', status: 500 }], time: '2030-01-01T00:00:00Z' });
  await page.getByText('This tab runs as “ann”').getByText('mocked /api/<b> 500; another date').waitFor();
  await page.getByRole('navigation').getByText('simulated').waitFor();
  expect(await checkPanel(url, 'another date')).toEqual([]);
  await session.setConditions({ pageId: ann, reset: true });
  await page.getByText('simulated').first().waitFor({ state: 'detached' });

  for (const [choice, text] of [
    ['view', 'can see this tab, but not act'],
    ['off', 'The browser is off for the agent'],
    ['act', 'The agent can use this tab'],
    ['plan', 'keep the agent from this tab'],
    ['agent', 'The agent can use this tab'],
  ]) {
    await page.getByRole('radio', { name: choice }).click();
    await status.getByText(text).waitFor();
  }

  const { pageId } = await session.openLocalPreview({ path: 'index.html' });
  session
    .page(pageId)
    .evaluate(`alert('Sale')`)
    .catch(() => {});
  await status.getByText('waits on a dialog').waitFor();
  await press('Run');
  await page.locator('#feed .error').getByText('A dialog is open on the page').waitFor();

  for (const fragment of ['', '#stale']) {
    const { page: stranger } = await openWindow(new URL(`/${fragment}`, url).href);
    await stranger.getByRole('alert').getByText('lacks this run’s token').waitFor();
    await stranger.evaluate((whole) => location.assign(whole), url);
    await stranger.getByRole('button', { name: 'Run' }).waitFor();
  }
}, 120_000);
