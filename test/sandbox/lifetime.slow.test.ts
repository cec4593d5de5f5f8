import type { EventEmitter } from 'node:events';
import { PolicyEngine } from 'tabwarden';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openForCode } from './run.js';
import { echo } from './shop.js';

const PAGE = `<button onclick="out.value = confirm('Sure?')">Ask</button><input><output id="out"></output>`;
const WAIT = `await page.waitForEvent('console', (message) => message.text() === 'go');`;
const go = () => console.log('go');

describe('deferred results', () => {
  test('long code is waited for with no second question, and its result is given once', async () => {
    const confirm = vi.fn(() => ({ allow: true }));
    const { run, collect, page, session, server, call } = await openForCode(PAGE, { confirm });
    const other = await session.openBrowserPage({ url: server.url, forceNew: true });
    confirm.mockClear();
    const started = await run(`console.log('before');\n${WAIT}\nconsole.log('after'); return 7`, { timeoutMs: 0 });
    expect(started.status).toBe('ok');
    expect(started.text).toContain(`deferredResultId: "${started.data?.deferredResultId}"`);
    const logs = [...(started.data?.logs ?? [])];
    await expect
      .poll(async () => {
        const { data, text } = await collect(started, { timeoutMs: 0 });
        logs.push(...(data?.logs ?? []));
        return text;
      })
      .toContain('waiting for page.waitForEvent at line 2');
    expect(logs).toEqual(['before']);
    expect((await call('read_page')).status).toBe('ok');
    expect((await collect(started, { pageId: other.pageId })).text).toContain('belongs to page');

    await page.evaluate(go);
    expect((await collect(started)).data).toMatchObject({ value: 7, logs: ['after'] });
    expect(confirm).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ title: 'Run Playwright Code?' }));
    expect((await collect(started)).code).toBe('unknown_deferred_result');
  });

  test('an unknown or expired id says so, and a call needs either code or an id', async () => {
    const { start, collect, call, run, page, session } = await openForCode(PAGE);
    expect((await call('run_playwright_code', { deferredResultId: 'none' })).text).toMatch(/unknown.*expired/);
    expect((await call('run_playwright_code')).status).toBe('invalid_call');
    expect((await run('return 1', { deferredResultId: 'run1' })).status).toBe('invalid_call');

    const started = await start(WAIT, 'page.waitForEvent');
    await page.evaluate(go);
    const now = Date.now;
    let ahead = 0;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + ahead);
    onTestFinished(() => clock.mockRestore());
    // Asked of the wrong page, which tells whether the id is known and does not use it up.
    const { pageId } = await session.openBrowserPage({ url: page.url(), forceNew: true });
    await expect
      .poll(async () => {
        ahead += 11 * 60_000;
        return (await collect(started, { pageId })).text;
      })
      .toContain('expired');
  });
});

describe('dialogs', () => {
  test('one is reported at once, and the code goes on after handle_dialog', async () => {
    const { run, collect, call } = await openForCode(PAGE);
    const first = await run(`await page.click('button');
      return [await page.textContent('#out'), await page.evaluate(() => prompt('Name?'))]`);
    expect(first.data?.dialog).toEqual({ type: 'confirm', message: 'Sure?' });
    expect((await run('return 1')).code).toBe('dialog_open');
    expect((await collect(first)).data?.dialog?.type).toBe('confirm');
    await call('handle_dialog', { acceptModal: true });
    expect((await collect(first)).data?.dialog?.type).toBe('prompt');
    await call('handle_dialog', { promptText: 'Ann' });
    expect((await collect(first)).data?.value).toEqual(['true', 'Ann']);
  });

  test('the time that one is open does not count towards a timeout', async () => {
    const { value } = await openForCode(PAGE);
    const code = `const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => void setTimeout(alert, 50))]);
      const outcome = page.waitForRequest('**/never', { timeout: 10 }).catch((error) => error.name);
      const whileOpen = await Promise.race([outcome, new Promise((done) => setTimeout(done, 200, 'waiting'))]);
      await dialog.dismiss();
      return [whileOpen, await outcome]`;
    expect(await value(code)).toEqual(['waiting', 'TimeoutError']);
  });

  test('one that the code hears of and leaves open is handed on', async () => {
    const { run, call } = await openForCode(PAGE);
    const result = await run(`const opened = page.waitForEvent('dialog');
      await page.evaluate(() => void setTimeout(() => alert('Hello'), 50));
      return (await opened).message()`);
    expect(result.data).toMatchObject({ value: 'Hello', dialog: { type: 'alert' } });
    expect((await call('handle_dialog')).status).toBe('ok');
  });
});

describe('stopping', () => {
  test('an abort stops the code and withdraws the action that it waits on', async () => {
    const { session, pageId, page, server, value } = await openForCode(PAGE);
    const abort = new AbortController();
    const code = `await Promise.all([page.click('#late'), page.request.get('${server.url}/begun')])`;
    const running = session.call('run_playwright_code', { pageId, code, timeoutMs: 50_000 }, { signal: abort.signal });
    await expect.poll(() => server.requests).toContain('/begun');
    abort.abort();
    expect(await running).toMatchObject({ status: 'interrupted', stop: true });
    await page.setContent('<button id="late" onclick="this.append(`!`)">Late</button>');
    // Longer than the pause between two of Playwright's attempts.
    expect(await value(`await page.waitForTimeout(700); return page.textContent('#late')`)).toBe('Late');
  });

  test("the call's signal still stops code that has been deferred", async () => {
    const { session, pageId, collect } = await openForCode(PAGE);
    const abort = new AbortController();
    const started = await session.runPlaywrightCode({ pageId, code: WAIT, timeoutMs: 0 }, { signal: abort.signal });
    abort.abort();
    expect((await collect(started)).status).toBe('interrupted');
  });

  test('a policy that forbids the tool stops the code, and so does closing the page', async () => {
    const policy = new PolicyEngine();
    const { start, collect, page } = await openForCode(PAGE, { policy });
    const first = await start(WAIT, 'page.waitForEvent');
    policy.update({ browserAccess: 'view' });
    policy.update({ browserAccess: 'act' });
    expect((await collect(first)).status).toBe('denied_by_policy');
    const waiting = collect(await start(WAIT, 'page.waitForEvent'));
    await page.close();
    expect(await waiting).toMatchObject({ status: 'failed', code: expect.stringMatching(/page_closed|unknown_page/) });
  });

  test('unsharing a tab stops the code on it', async () => {
    const { session, server, run, collect } = await openForCode(PAGE);
    const { pageId } = await session.openUserPage(server.url);
    expect((await run('return 1', { pageId })).status).not.toBe('ok');
    await session.share(pageId);
    const started = await run(WAIT, { pageId, timeoutMs: 0 });
    await session.unshare(pageId);
    await session.share(pageId);
    expect((await collect(started, { pageId })).text).toContain('stopped sharing');
  });

  test('the code waits while the person has the browser', async () => {
    const { session, start, collect, page } = await openForCode(PAGE);
    const started = await start(`await page.fill('#late', 'agent'); return 'done'`, 'page.fill');
    await session.takeOver();
    await page.setContent('<input id="late">');
    await page.waitForTimeout(700);
    expect(await page.inputValue('#late')).toBe('');
    session.handBack();
    expect((await collect(started)).data?.value).toBe('done');
    expect(await page.inputValue('#late')).toBe('agent');
  });
});

test.for([
  ['returns', 'return 1'],
  ['throws', 'throw new Error()'],
  ['hits a limit', `'x'.repeat(2 ** 28)`],
])("what the code set up is gone when it %s, and the host's own is kept", async ([, ending]) => {
  const { run, page, server } = await openForCode({ '/': PAGE, '/echo': echo });
  await page.route('**/host', (route) => route.fulfill({ body: 'host' }));
  const emitter = page as unknown as EventEmitter;
  const listeners = () =>
    ['console', 'request', 'response', 'dialog', 'dialogclosed', 'framenavigated', 'close', 'crash'].map((name) =>
      emitter.listenerCount(name),
    );
  const before = listeners();
  const { text } = await run(`
    page.removeAllListeners();
    await page.unrouteAll();
    for (const name of ['console', 'request', 'dialog']) page.on(name, () => {});
    page.waitForResponse('**/never');
    setInterval(() => {}, 5);
    await page.addInitScript(() => { window.early = 1 });
    await page.exposeFunction('exposed', () => 1);
    await page.setExtraHTTPHeaders({ 'x-extra': '1' });
    await page.keyboard.press('Control+Return').catch(() => {});
    await page.keyboard.down('Shift');
    await new Promise(async (held) => {
      await page.route('**/echo', held);
      await page.evaluate(() => { window.held = fetch('/echo').then((response) => response.status) });
    });
    console.log('set up');
    ${ending}`);
  expect(text).toContain('Log: set up');
  await expect.poll(listeners).toEqual(before);
  expect(await page.evaluate('held')).toBe(200);
  await page.goto(server.url);
  await page.evaluate(`addEventListener('keydown', (event) => { out.value = event.shiftKey || event.ctrlKey })`);
  await page.press('input', 'a');
  expect(
    await page.evaluate(`(async () => [typeof early, typeof exposed, out.value,
      await (await fetch('/host')).text(), (await (await fetch('/echo')).json()).extra])()`),
  ).toEqual(['undefined', 'undefined', 'false', 'host', undefined]);
});
