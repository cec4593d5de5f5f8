import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { slow } from '../support/server.js';
import { open, refOf } from '../support/session.js';

const SHOP = `<title>Shop</title><h1>Orders</h1><p>See the <a href="/returns">returns policy</a> first.</p>
  <section id=notes><h2>Notes</h2><p>Nothing is due today, and nothing is late.</p></section>
  <button onclick="this.textContent = this.textContent === 'On' ? 'Off' : 'On'">On</button>`;

describe('<unchanged>', () => {
  test('is for exactly the whole page last returned', async () => {
    const { session, call, page, snapshot } = await open(SHOP);
    expect((await call('read_page')).text).toBe('<unchanged>');
    expect((await call('read_page', { full: true })).text).toContain(snapshot);
    session.forgetSnapshots();
    expect((await call('read_page')).text).toContain(snapshot);
    await page.evaluate(() => document.body.append('More'));
    expect((await call('read_page')).text).toContain(`${snapshot} More`);
  });

  test('is not said of a page that went back by itself after a diff', async () => {
    const { call, page, ref, snapshot } = await open(SHOP);
    expect((await call('click_element', { ref: ref('button "On"') })).data).toMatchObject({ kind: 'diff' });
    await page.click('button');
    expect((await call('read_page')).text).toContain(snapshot);
  });

  test('a partial read does not use up a change', async () => {
    const { call, page } = await open(SHOP);
    await page.click('button');
    await call('read_page', { query: 'notes' });
    expect((await call('hover_element', { selector: 'h1' })).text).toContain('+ button "Off"');
  });

  test('is said again once the page is as it was last read', async () => {
    const { call } = await open(SHOP);
    expect((await call('read_page', { urls: true })).text).toContain('/returns');
    expect((await call('hover_element', { selector: 'h1' })).text).toContain('<unchanged>');
  });
});

test('a target gives its subtree', async () => {
  const { call } = await open(SHOP);
  expect((await call('read_page', { selector: '#notes' })).data).toMatchObject({
    snapshot: '## Notes\nNothing is due today, and nothing is late.',
  });
});

test('a query gives matches under their headings, with refs that work', async () => {
  const sections = ['Fruit', 'Tools', 'Books'].map(
    (name) =>
      `<h2>${name}</h2>${'<p>Filler</p>'.repeat(9)}<p>Sale of ${name} <button onclick="this.id='hit'">Buy</button></p>`,
  );
  const { call, page } = await open(sections.join(''));
  const { text } = await call('read_page', { query: 'TOOLS sale' });
  expect(text).toMatch(/## Tools\n…\nFiller\nSale of Tools/);
  expect(text).not.toContain('Fruit');
  await call('click_element', { ref: refOf(text, 'button "Buy"') });
  expect(await page.textContent('p:has(#hit)')).toContain('Tools');
  expect((await call('read_page', { query: 'absent' })).text).toContain('Nothing matches');
});

test('waitFor waits for a text, and fails when it does not come', async () => {
  const html = `<script>setTimeout(() => fetch('/late').then((r) => r.text()).then((t) => document.body.append(t)), 4000)</script>Soon`;
  const { call, text } = await open({ '/': html, '/late': slow(300, ' Arrived') });
  expect(text).not.toContain('Arrived');
  expect((await call('read_page', { waitFor: 'arrived' })).text).toContain('Soon Arrived');
  const impatient = await open('Never', { limits: { actionTimeoutMs: 1500 } });
  expect(await impatient.call('read_page', { waitFor: 'else' })).toMatchObject({ status: 'failed', code: 'timeout' });
});

describe('cursors', () => {
  const LONG = Array.from(
    { length: 60 },
    (_, n) => `<h2>Part ${n}</h2><p>${'word '.repeat(n * 8)}<a href=#${n}>top</a></p>`,
  ).join('');

  test.each([400, 1000, 9000])(
    'at %i characters, each part fits and together they are the page',
    async (resultChars) => {
      const { snapshot: whole } = await open(LONG, { limits: { resultChars: Number.POSITIVE_INFINITY } });
      const { session, pageId } = await open(LONG, { limits: { resultChars } });
      const parts: string[] = [];
      let cursor: string | undefined;
      do {
        const { text, data } = await session.readPage({ pageId, cursor });
        expect(text.length).toBeLessThanOrEqual(resultChars);
        cursor = data.cursor;
        if (cursor) expect(text).toMatch(new RegExp(`cursor: "${cursor}"$`));
        parts.push(data.snapshot);
      } while (cursor);
      expect(parts.join('').replaceAll('\n', '')).toBe(whole.replaceAll('\n', ''));
    },
  );

  test('a cut result outlines the rest', async () => {
    const { text } = await open(LONG, { limits: { resultChars: 9000 } });
    expect(text).toMatch(/… \d+ more lines\n… ## Part \d+/);
  });

  test('any cursor gives a part or says that it has expired, and none outlives its document', async () => {
    const { session, pageId, call } = await open(LONG, { limits: { resultChars: 2000 } });
    const cursors = fc.oneof(
      fc.string({ minLength: 1 }),
      fc.tuple(fc.nat(2), fc.bigInt(0n, 10n ** 6n)).map(([id, at]) => `c${id}-${at}`),
    );
    const property = fc.asyncProperty(cursors, async (cursor) => {
      const { status, code, text } = await call('read_page', { cursor });
      expect(status === 'ok' || code === 'stale_cursor').toBe(true);
      expect(text.length).toBeLessThanOrEqual(2000);
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
    const { data } = await session.readPage({ pageId });
    await call('navigate_page', { type: 'reload' });
    expect((await call('read_page', { cursor: data.cursor })).code).toBe('stale_cursor');
  });
});

describe('events', () => {
  test('problems come once; logs and successful requests never do', async () => {
    const script = `console.log('chatter'); console.warn('careful'); fetch('/fine'); fetch('/missing', { method: 'POST' });
      fetch('/broken').catch(() => {}); setTimeout(function explode() { throw new TypeError('boom') })`;
    const routes = {
      '/': `<script>${script}</script>`,
      '/fine': 'ok',
      '/broken': (request) => request.socket.destroy(),
    };
    const { text, call, server } = await open(routes);
    expect(text).toContain('! console warning: careful');
    expect(text).toContain(`! request failed: POST ${server.url}/missing HTTP 404`);
    expect(text).toContain(`! request failed: GET ${server.url}/broken net::ERR_`);
    expect(text).toMatch(/! uncaught TypeError: boom\n! +at explode \(http/);
    expect(text).not.toMatch(/chatter|\/fine/);
    expect((await call('read_page')).text).toBe('<unchanged>');
  });

  test('a flood of different errors is capped and counted', async () => {
    const { text } = await open(
      `<script>for (let n = 0; n < 500; n++) console.error(n, 'x'.repeat(5000))</script>Page`,
    );
    expect(text).toContain('! and 485 more events');
    expect(text.length).toBeLessThan(10_000);
  });
});
