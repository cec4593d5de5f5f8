import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { documentOf } from './support.js';

const STATE = `({ width: innerWidth, ratio: devicePixelRatio, touch: matchMedia('(pointer: coarse)').matches,
  mobile: /Mobile/.test(navigator.userAgent), dark: matchMedia('(prefers-color-scheme: dark)').matches })`;
const DESKTOP = { width: 1280, ratio: 1, touch: false, mobile: false, dark: false };
const PHONE = { width: 375, ratio: 2, touch: true, mobile: true, dark: true };

test('a device and a scheme last through pictures, navigations and a resize, until desktop ends the device', async () => {
  const { session, pageId, page, server, ref } = await open({
    '/': documentOf('<button onclick="this.textContent=`Tapped`">Tap</button><div style="height:2000px"></div>'),
    '/agent': (request, response) => response.end(request.headers['user-agent']),
  });
  await session.navigatePage({ pageId, device: 'phone', colorScheme: 'dark' });
  expect((await session.screenshotPage({ pageId })).image).toMatchObject({ width: 375, height: 667 });
  await session.screenshotPage({ pageId, fullPage: true });
  await session.screenshotPage({ pageId, device: 'desktop', colorScheme: 'light' });
  expect(await page.evaluate(STATE)).toEqual(PHONE);
  expect((await session.clickElement({ pageId, ref: ref('button "Tap"') })).text).toContain('Tapped');

  const { text } = await session.navigatePage({ pageId, url: `http://localhost:${server.port}/agent` });
  expect(text).toContain('iPhone');
  await session.navigatePage({ pageId, width: 320 });
  expect(await page.evaluate(STATE)).toEqual({ ...PHONE, width: 320 });
  await session.navigatePage({ pageId, device: 'Pixel 7' });
  expect(await page.evaluate(STATE)).toMatchObject({ width: 412, ratio: 2.625 });
  await session.navigatePage({ pageId, device: 'desktop', colorScheme: 'light' });
  expect(await page.evaluate(STATE)).toEqual(DESKTOP);
});

test("a screenshot's device is for that picture, and an unknown one changes nothing", async () => {
  const { session, pageId, page, call } = await open(documentOf('Hello'));
  const { image } = await session.screenshotPage({ pageId, device: 'tablet', colorScheme: 'dark' });
  expect(image).toMatchObject({ width: 768, height: 1024 });
  expect(await call('navigate_page', { device: 'toaster', colorScheme: 'dark' })).toMatchObject({
    status: 'invalid_call',
  });
  expect(await call('check_page', { devices: ['phone', 'toaster'] })).toMatchObject({ status: 'invalid_call' });
  expect(await page.evaluate(STATE)).toEqual(DESKTOP);
});

test('a tab that is brought back after a crash is still on its device', async () => {
  const { session, pageId, page } = await open(documentOf('Hello'));
  await session.navigatePage({ pageId, device: 'phone', colorScheme: 'dark' });
  const cdp = await page.context().newCDPSession(page);
  await Promise.all([page.waitForEvent('crash'), void cdp.send('Page.crash').catch(() => {})]);
  await session.navigatePage({ pageId, type: 'reload' });
  expect(await session.page(pageId).evaluate(STATE)).toEqual(PHONE);
});
