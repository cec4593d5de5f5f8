import type { Browser } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const IMPATIENT = { limits: { actionTimeoutMs: 3000, settleMs: 500 } };

describe('a page that stops answering fails with a code, spares other pages, and comes back on reload', () => {
  test.each([
    ['a button that loops for ever', 'for (;;);'],
    ['a loop that starts again whenever it is stopped', 'for (let n = 0; n < 50; n++) setTimeout(() => { for (;;); })'],
    [
      'a synchronous request that never ends',
      `const x = new XMLHttpRequest(); x.open('GET', '/hang', false); x.send()`,
    ],
  ])('%s', async (_name, script) => {
    const { session, server, call, pageId } = await open(
      { '/': `<button onclick="${script}">Hang</button>`, '/hang': () => {} },
      IMPATIENT,
    );
    const failure = await call('click_element', { selector: 'button' });
    expect(failure).toMatchObject({ status: 'failed', code: 'timeout', text: expect.stringContaining('reload') });
    expect((await session.listBrowserPages()).data.pages).toHaveLength(1);
    expect((await session.openBrowserPage({ url: server.url, forceNew: true })).text).toContain('Hang');
    expect(await call('navigate_page', { type: 'reload' })).toMatchObject({
      pageId,
      text: expect.stringContaining('button "Hang"'),
    });
    expect(await session.page(pageId).evaluate('1 + 1')).toBe(2);
  });

  test('a crashed renderer', async () => {
    const { session, call, page, pageId, ref } = await open(`<button onclick="this.append('!')">Go</button>`);
    await call('navigate_page', { width: 500, height: 400 });
    const cdp = await page.context().newCDPSession(page);
    cdp.send('Page.crash').catch(() => {});
    expect(await call('read_page')).toMatchObject({ status: 'failed', code: 'page_crashed' });
    expect((await session.listBrowserPages()).text).toContain('crashed');
    expect(await call('navigate_page', { type: 'reload' })).toMatchObject({ status: 'ok', pageId });
    expect((await call('click_element', { ref: ref('button "Go"') })).text).toContain('Go!');
    expect(await session.page(pageId).evaluate('innerWidth')).toBe(500);
  });
});

test('a page that hangs as it loads leaves no tab', async () => {
  const { url } = await serve({ '/': '<script>for (;;);</script>' });
  const session = await launch(IMPATIENT);
  expect((await session.call('open_browser_page', { url })).code).toBe('timeout');
  expect(session.pages()).toEqual([]);
});

test('a frame from another site that hangs is marked, and the rest of the page works', async () => {
  const html = `<iframe title=Advert></iframe><button onclick="frames[0].postMessage(1, '*'); this.append('!')">Go</button>
    <script>document.querySelector('iframe').src = 'http://localhost:' + location.port + '/frame'</script>`;
  const { call, ref } = await open(
    { '/': html, '/frame': '<script>onmessage = () => { for (;;); }</script>Ad' },
    IMPATIENT,
  );
  expect((await call('click_element', { ref: ref('button "Go"') })).text).toContain('iframe "Advert" (not responding)');
  expect((await call('click_element', { ref: ref('button "Go"') })).text).toContain('Go!!');
  expect((await call('click_element', { selector: 'button' })).text).toContain('Go!!!');
});

describe('a resource that never answers', () => {
  test('a script: what is there is returned, and the gap is marked', async () => {
    const { text } = await open(
      { '/': '<p>Before</p><script src=/hang></script><p>After</p>', '/hang': () => {} },
      IMPATIENT,
    );
    expect(text).toMatch(/pending: the document, http.*\/hang\nBefore/);
  });

  test('a picture holds nothing back', async () => {
    const { text } = await open({ '/': '<img src=/hang>Text', '/hang': () => {} }, { limits: { settleMs: 120_000 } });
    expect(text).toContain('Text');
  });

  test('a frame is marked', async () => {
    const { text, call } = await open(
      { '/': '<iframe src=/hang></iframe><button>Go</button>', '/hang': () => {} },
      IMPATIENT,
    );
    expect(text).toMatch(/pending: http.*\/hang/);
    expect((await call('click_element', { selector: 'button' })).status).toBe('ok');
  });

  test.each(['click_element', 'navigate_page'])(
    'a document after %s: loading is stopped, and the page lives',
    async (tool) => {
      const limits = { ...IMPATIENT.limits, navigationTimeoutMs: 2000 };
      const { call, server } = await open({ '/': '<a href=/hang>Slow</a>', '/hang': () => {} }, { limits });
      if (tool === 'click_element') expect((await call(tool, { selector: 'a' })).text).toMatch(/pending: GET .*\/hang/);
      const result = await (tool === 'click_element' ? call('read_page') : call(tool, { url: `${server.url}/hang` }));
      expect(result).toMatchObject({ code: 'timeout', text: expect.stringContaining('server did not answer') });
      expect((await call('read_page', { full: true })).text).toContain('link "Slow"');
    },
  );
});

test('a page that reloads itself for ever ends the call all the same', async () => {
  const { url } = await serve({ '/': '<script>setTimeout(() => location.reload(), 10)</script>Again' });
  const { status, code } = await (await launch()).call('open_browser_page', { url });
  expect(status === 'ok' || code === 'timeout').toBe(true);
});

test('a page that is closed as it navigates is gone from the browser too', async () => {
  const { url } = await serve({ '/': '<script>if (sessionStorage.loop) location.reload()</script>Again' });
  const session = await launch();
  // The close has to meet the commit of a navigation, which it does about every other time.
  for (let round = 0; round < 5; round++) {
    const { pageId } = await session.openBrowserPage({ url });
    const page = session.page(pageId);
    await expect(page.evaluate('sessionStorage.loop = 1; location.reload(); new Promise(() => {})')).rejects.toThrow();
    await session.closePage({ pageId });
    await expect.poll(() => page.isClosed()).toBe(true);
  }
});

test('after the browser is killed, its pages say so, and the next open relaunches it', async () => {
  const { session, server, call, page } = await open('Alive', { browser: {} });
  const browser = page.context().browser() as Browser;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const waiting = call('read_page', { waitFor: 'never' });
  process.kill(processInfo.find(({ type }) => type === 'browser')?.id ?? Number.NaN, 'SIGKILL');
  expect((await waiting).code).toBe('browser_crashed');
  expect((await call('read_page')).code).toBe('browser_crashed');
  expect((await session.openBrowserPage({ url: server.url })).text).toMatch(/relaunched.*Alive/s);
});

test('a download whose headers come after the limit on a navigation is pending, and then saved', async () => {
  let answer = () => {};
  const { call } = await open(
    {
      '/': '<form method=post action=/report><button>Export</button></form>',
      '/report': (_request, response) => {
        answer = () =>
          void response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b');
      },
    },
    { limits: { actionTimeoutMs: 3000, navigationTimeoutMs: 4000 } },
  );
  expect(await call('click_element', { selector: 'button' })).toMatchObject({
    status: 'ok',
    text: expect.stringMatching(/pending: POST .*\/report/),
  });
  answer();
  await expect.poll(async () => (await call('read_page')).text).toMatch(/download saved: .*report\.csv/);
});
