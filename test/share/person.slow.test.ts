import type { Page } from 'playwright-core';
import { type ConfirmRequest, PolicyEngine } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch, type Options } from './support.js';

const PRIVATE = /Payslip|salary|payroll/i;

async function start(options: Options = {}) {
  const site = await serve({
    '/payroll': '<title>Payslip</title><p>Your salary</p><a href="/payroll/more" target="_blank">More</a>',
    '/payroll/more': '<title>Payslip 2</title>',
    '*': `<title>Shop</title><input><button onclick="window.clicks = (window.clicks ?? 0) + 1" disabled>Buy</button>`,
  });
  const started = await launch(options);
  return { ...started, url: site.url, otherHost: site.url.replace('127.0.0.1', 'localhost') };
}

describe("the person's tabs", () => {
  test('show in no result, event or error until shared, and not after', async () => {
    const { session, url, otherHost } = await start();
    const told: unknown[] = [];
    session.on('activity', (event) => told.push(event));
    const { pageId } = await session.openUserPage(`${url}/payroll`);
    const own = await session.openBrowserPage({ url: otherHost });
    const page = session.page(pageId);
    const stir = () =>
      page.evaluate(
        `console.error('salary'); fetch('/payroll', { mode: 'same-origin', integrity: 'sha256-0' }).catch(() => {})`,
      );
    const tryEverything = async () => {
      const calls = {
        read_page: {},
        screenshot_page: {},
        check_page: {},
        close_page: {},
        navigate_page: { type: 'reload' },
        click_element: { selector: 'a' },
        handle_dialog: { acceptModal: true },
        run_playwright_code: { code: 'return page.url()' },
      };
      for (const [tool, args] of Object.entries(calls)) {
        const result = await session.call(tool, { pageId, ...args });
        expect(result.status, tool).toBe('failed');
        told.push(result);
      }
      told.push(
        await session.listBrowserPages({}),
        await session.describePages(),
        await session.readPage({ pageId: own.pageId }),
      );
      expect(JSON.stringify(told.splice(0))).not.toMatch(PRIVATE);
    };
    await stir();
    await Promise.all([page.waitForEvent('popup'), page.click('a')]);
    await expect.poll(() => session.describePages()).toMatch(/\b2\b/);
    await tryEverything();

    await session.share(pageId);
    const shared = await session.readPage({ pageId });
    expect(shared.text).toContain('Your salary');
    expect(shared.text).not.toMatch(/error/i);
    expect(await session.describePages()).not.toContain('Payslip 2');
    expect((await session.call('close_page', { pageId })).status).not.toBe('ok');
    await session.clickElement({ pageId, selector: 'a' });
    await expect.poll(() => session.describePages()).toContain('Payslip 2');

    await stir();
    expect(() => session.unshare(own.pageId)).toThrow(/agent's own/);
    await session.unshare(pageId);
    told.length = 0;
    await tryEverything();
  });

  test("take their popups' popups with them when unshared", async () => {
    const { session, url } = await start();
    const { pageId } = await session.openUserPage(url);
    await session.share(pageId);
    const popupOf = async (page: Page) =>
      (await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/")')]))[0];
    const middle = await popupOf(session.page(pageId));
    await popupOf(middle);
    await expect.poll(() => session.pages().map(({ shared }) => shared)).toEqual([true, true, true]);
    await middle.close();
    session.unshare(pageId);

    expect(session.pages().map(({ shared }) => shared)).toEqual([false, false]);
  });

  test('keep a password that was typed before sharing hidden, once shown or sent, and give no hint of it until then', async () => {
    const { session } = await start();
    const { url } = await serve({
      '/': `<form action="/next"><input type="password" name="q"></form>
        <button onclick="document.querySelector('input').type = 'text'">Show</button>`,
      '/next': '<script>document.write(location.search)</script>',
      '/guess': 'Is it tulip-7-shown?',
    });
    const [shown, sent] = [await session.openUserPage(url), await session.openUserPage(url)];
    await session.page(shown.pageId).fill('input', 'tulip-7-shown');
    await session.page(shown.pageId).click('button');
    const page = session.page(sent.pageId);
    await page.fill('input', 'tulip-7-sent');
    await Promise.all([page.waitForURL(/next/), page.keyboard.press('Enter')]);

    expect((await session.openBrowserPage({ url: `${url}/guess`, forceNew: true })).text).toContain('tulip-7-shown');
    await Promise.all([session.share(shown.pageId), session.share(sent.pageId)]);
    const told = [session.describePages(), (await session.readPage(sent)).text, (await session.readPage(shown)).text];
    expect(told.join()).not.toContain('tulip');
    expect(told[2]).toContain('protected filled');
  });

  test('keep their dialogs for the person', async () => {
    const { session, url, otherHost } = await start();
    const page = session.page((await session.openUserPage(`${url}/payroll`)).pageId);
    const opening = page.waitForEvent('dialog');
    const answer = page.evaluate('confirm("Send salary?")');
    const dialog = await opening;

    expect((await session.openBrowserPage({ url: otherHost })).text).not.toMatch(PRIVATE);
    await dialog.accept();
    expect(await answer).toBe(true);
  });

  test('are offered in place of a duplicate, and shared only on a yes, whatever else is allowed', async () => {
    const asked: ConfirmRequest[] = [];
    const answers = [false, true];
    const { session, url } = await start({
      policy: new PolicyEngine({ allowEverything: true }),
      confirm: async (request) => ({ allow: answers[asked.push(request) - 1] ?? false, remember: 'session' }),
    });
    const { pageId } = await session.openUserPage(`${url}/payroll`);

    const refused = await session.call('open_browser_page', { url: `${url}/shop` });
    expect(refused.pageId).not.toBe(pageId);
    expect(JSON.stringify([refused, await session.describePages()])).not.toMatch(PRIVATE);
    const accepted = await session.openBrowserPage({ url: `${url}/other` });
    expect(accepted.pageId).toBe(pageId);
    expect(asked).toMatchObject([{ pageId }, { pageId }]);
  });

  test('unsharing ends a call that is waiting on the tab, with nothing of the tab in its result', async () => {
    const { session, url } = await start();
    const { pageId } = await session.openUserPage(url);
    await session.share(pageId);
    const page = session.page(pageId);
    const waiting = session.call('read_page', { pageId, waitFor: 'Paid' });
    await page.title();
    await session.unshare(pageId);
    await page.evaluate('document.body.append("Paid: your salary")');

    expect(await waiting).toMatchObject({ status: 'failed', text: expect.not.stringMatching(PRIVATE) });
  });
});

describe('takeOver', () => {
  test('holds calls until handBack, after which the agent is told', async () => {
    const { session, url } = await start();
    const { pageId } = await session.openBrowserPage({ url });
    const page = session.page(pageId);
    await session.takeOver();
    const typing = session.call('type_in_page', { pageId, selector: 'input', text: 'agent' });
    const stop = new AbortController();
    const abandoned = session.call('read_page', { pageId }, { signal: stop.signal });
    await page.locator('input').pressSequentially('person', { delay: 30 });
    stop.abort();

    expect((await abandoned).status).toBe('interrupted');
    expect(await page.inputValue('input')).toBe('person');
    await session.handBack();
    expect((await typing).text).toMatch(/user took control/);
    expect((await session.readPage({ pageId })).text).not.toMatch(/user took control/);
  });

  test('leaves the person the tab that was loading', async () => {
    const { session } = await start();
    const site = await serve({ '/': () => {} });
    const opening = session.call('open_browser_page', { url: site.url });
    await expect.poll(() => site.requests).toEqual(['/']);
    await session.takeOver();

    expect(await opening).toMatchObject({
      code: 'taken_over',
      text: expect.stringContaining(session.pages()[0]?.pageId ?? '?'),
    });
  });

  test.each([
    ['click_element', { selector: 'button' }],
    ['run_playwright_code', { code: `await page.click('button')` }],
    ['run_playwright_code', { code: `for (;;) await page.mouse.click(20, 20)` }],
    ['type_in_page', { selector: 'input', text: 'много '.repeat(100) }],
  ])('once it resolves, no input arrives from a %s that was under way', async (tool, args) => {
    const { session, url } = await start();
    const { pageId } = await session.openBrowserPage({ url });
    const page = session.page(pageId);
    await page.evaluate(
      `window.inputs = 0; for (const type of ['mousedown', 'keydown', 'input']) addEventListener(type, () => inputs++, true)`,
    );
    const call = session.call(tool, { pageId, ...args });
    const frames = (count: number) =>
      page.evaluate(
        `(async () => { for (let at = 0; at < ${count}; at++) await new Promise(requestAnimationFrame) })()`,
      );
    await frames(15);
    await session.takeOver();
    const before = await page.evaluate(`document.querySelector('button').disabled = false; inputs`);
    await frames(45);

    expect(await page.evaluate('inputs')).toBe(before);
    await session.close();
    await call;
  });
});
