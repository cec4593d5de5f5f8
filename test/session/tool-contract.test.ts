import { pathToFileURL } from 'node:url';
import { defineTool, PolicyEngine } from 'tabwarden';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const IMPATIENT = { limits: { actionTimeoutMs: 1500, settleMs: 500 } };

describe('a dialog', () => {
  test('navigate_page cancels a waiting confirm, says so, and does navigate', async () => {
    const { call, server, page } = await open({
      '/': `<button onclick="confirm('Sure?')">Go</button>`,
      '/next': 'Next page',
    });
    expect(await call('click_element', { selector: 'button' })).toMatchObject({
      status: 'ok',
      text: expect.stringContaining('The click was made. A dialog (confirm) is waiting'),
    });
    expect((await call('navigate_page', { width: 500 })).code).toBe('dialog_open');
    const { text } = await call('navigate_page', { url: `${server.url}/next` });
    expect(text).toMatch(/^Dismissed the confirm dialog\. Navigated\..*Next page/s);
    expect(page.url()).toBe(`${server.url}/next`);
  });

  test('fill_form that an alert stops says how far it got', async () => {
    const { call, server, page } = await open(
      `<form action=/sent><input id=a><input id=b oninput="alert('Hi')"><input id=c><button>Send</button></form>`,
    );
    const fields = ['#a', '#b', '#c'].map((selector) => ({ selector, value: 'x' }));
    const result = await call('fill_form', { fields, submit: true });
    expect(result).toMatchObject({ status: 'failed', code: 'dialog_open' });
    expect(result.text).toMatch(/nothing was submitted/i);
    expect(result.text).toContain('alert dialog: "Hi"');
    await call('handle_dialog');
    expect([await page.inputValue('#a'), await page.inputValue('#c')]).toEqual(['x', '']);
    expect(server.requests.join()).not.toContain('/sent');
  });
});

test('a timeout says whether the click was made', async () => {
  const hang = `n.textContent++; setTimeout(() => { const x = new XMLHttpRequest(); x.open('GET', '/hang', false); x.send() }, 100)`;
  let release = () => {};
  const { call, page } = await open(
    {
      '/': `<button onclick="${hang}">Merge</button><p>Merged <span id=n>0</span> times</p>`,
      '/hang': (_request, response) => {
        release = () => response.end();
      },
    },
    IMPATIENT,
  );
  const made = await call('click_element', { selector: 'button' });
  expect(made).toMatchObject({ code: 'timeout', text: expect.stringContaining('The click was made.') });
  expect(made.text).not.toMatch(/try again/i);
  const notMade = await call('click_element', { selector: 'button' });
  expect(notMade).toMatchObject({ code: 'timeout', text: expect.stringContaining('nothing was done') });
  release();
  expect(await page.textContent('#n')).toBe('1');
});

describe("a host's tool is judged by what it is", () => {
  const named = (name: string, effect: 'read' | 'change') =>
    defineTool({ name, description: 'Mine.', input: z.object({}), effect, run: () => 'Mine ran.' });

  test.each([
    ['submit_plan', 'plan', 'denied_by_rule'],
    ['merge_worktree', 'builder', 'denied_by_rule'],
    ['submit_plan', 'agent', 'declined'],
    ['merge_worktree', 'agent', 'declined'],
    ['read_file', 'agent', 'declined'],
  ] as const)('%s of effect change, in %s mode, is %s', async (name, mode, status) => {
    const session = await launch({
      policy: { mode },
      tools: [named(name, 'change')],
      confirm: () => ({ allow: false }),
    });
    expect((await session.call(name)).status).toBe(status);
    expect(new PolicyEngine({ mode }).decide({ tool: name, effect: 'change', inWorktree: false }).effect).not.toBe(
      'allow',
    );
  });

  test('one that manages worktrees needs none, and is still asked about', async () => {
    const tool = { ...named('my_merge', 'change'), managesWorktree: true };
    const session = await launch({ policy: { mode: 'builder' }, tools: [tool], confirm: () => ({ allow: false }) });
    expect((await session.call('my_merge')).status).toBe('declined');
  });

  test.each(['list_browser_pages', 'open_browser_page', 'native_zoom'])('it takes the name %s', async (name) => {
    const asked: string[] = [];
    const confirm = ({ title }: { title: string }) => ({ allow: asked.push(title) > 0 });
    const session = await launch({ tools: [named(name, 'change')], confirm });
    expect(session.tools().filter((tool) => tool.name === name)).toMatchObject([{ description: 'Mine.' }]);
    expect((await session.call(name)).text).toBe('Mine ran.');
    expect(asked).toEqual([`Run ${name}?`]);
    expect((await session.listBrowserPages()).data.pages).toEqual([]);
  });

  test("two of a host's tools cannot share a name", async () => {
    const tools = [named('mine', 'read'), named('mine', 'change')];
    await expect(launch({ tools })).rejects.toThrow('Two tools are named mine');
  });
});

test('excludeTools leaves tools out of the list, the instructions and the calls', async () => {
  const session = await launch({ excludeTools: ['run_playwright_code'] });
  expect(session.tools().map(({ name }) => name)).not.toContain('run_playwright_code');
  expect(session.instructions()).not.toContain('run_playwright_code');
  expect((await session.call('run_playwright_code', { pageId: 'p1', code: '1' })).code).toBe('unknown_tool');
});

test.each([
  ['en', ['Click “Save”', 'Type in a field', 'Click “Save”', 'Hover over “Save”']],
  ['ru', ['Нажать «Save»', 'Ввести текст в поле', 'Нажать «Save»', 'Навести указатель на «Save»']],
] as const)('in %s, the feed names the element for people, of a denied call too', async (locale, expected) => {
  const { session, call, ref } = await open('<button>Save</button><input>', { locale });
  const labels: string[] = [];
  session.on('activity', ({ status, label }) => status !== 'running' && labels.push(label));
  await call('click_element', { ref: ref('button "Save"') });
  await call('type_in_page', { ref: 'e2', text: 'a' });
  await call('click_element', { selector: 'text=Save' });
  session.policy.update({ browserAccess: 'view' });
  await call('hover_element', { ref: ref('button "Save"') });
  expect(labels).toEqual(expected);
});

test("after close, a dialog in a borrowed tab that was revived is its owner's to answer", async () => {
  const { url } = await serve({ '/': 'Diary' });
  const context = await (await sharedBrowser()).newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(url);
  const session = await launch();
  const { pageId } = session.pages().find((each) => each.url === page.url());
  await session.share(pageId);
  (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await expect.poll(async () => (await session.call('read_page', { pageId })).code).toBe('page_crashed');
  await session.navigatePage({ pageId, type: 'reload' });
  const revived = session.page(pageId);
  await session.close();
  // With no listener on the page, Playwright answers for its owner.
  expect(await revived.evaluate('confirm("Still there?")')).toBe(false);
});

test('the dialog of a page that is closed to the agent is not quoted', async () => {
  const root = await folder({ 'diary.html': `<script>alert('Dear diary')</script>` });
  const { call } = await open('Start', { workspace: { root } });
  const result = await call('navigate_page', { url: pathToFileURL(`${root}/diary.html`).href });
  expect(result.text).toContain('A dialog (alert) is waiting');
  expect(JSON.stringify(result)).not.toContain('Dear diary');
});
