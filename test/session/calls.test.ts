import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { type ActivityEvent, BrowserSession, type ConfirmRequest, memoryStorage, ToolError } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

/** A route that answers when the test lets it. */
function gate() {
  const waiting: (() => void)[] = [];
  return {
    route: (_request, response) => waiting.push(() => response.end('released')),
    reached: () => expect.poll(() => waiting.length).toBe(1),
    release: () => waiting.pop()?.(),
  };
}
const SLOW_BUTTON = `<button onclick="fetch('/gate').then(() => log.append('slow '))">Slow</button>
  <button onclick="log.append('quick ')">Quick</button><p id=log></p>`;

describe('bad calls', () => {
  test.each([
    ['click', {}, /no tool named "click".*click_element/],
    ['read_page', {}, /pageId is required/],
    ['read_page', '{"pageId": ', /JSON object/],
    ['click_element', { pageId: 'p1' }, /give ref .* or selector/],
    ['click_element', { pageId: 'p1', ref: 'e1', button: 'side' }, /button: .*"left"\|"right"\|"middle"/],
    ['click_element', { pageId: 'p1', ref: 'e1', doubleClick: true }, /unknown argument doubleClick.*dblClick/],
    ['type_in_page', { pageId: 'p1', text: 'a', key: 'Enter' }, /exactly one of text, key and secret/],
    ['fill_form', { pageId: 'p1', fields: [{ ref: 'e1' }] }, /fields\[0\]: give either value or secret/],
    ['navigate_page', { pageId: 'p1', type: 'url' }, /give url/],
    ['open_browser_page', { url: './index.html' }, /url: .*open_local_preview/],
    ['open_browser_page', { url: 'x'.repeat(5_000_001) }, /over the limit of 5000000 characters/],
  ])('%s names what is wrong (%#)', async (tool, args, advice) => {
    const result = await (await launch()).call(tool, args);
    expect(result).toMatchObject({ status: 'invalid_call', stop: false, text: expect.stringMatching(advice) });
  });

  test('what models commonly send is forgiven', async () => {
    const { session, server, call, ref, page } = await open(
      '<input aria-label=Age><button ondblclick="this.id=1">Go</button>',
    );
    await call('type_in_page', {
      ref: `[${ref('textbox "Age"')}]`,
      selector: '',
      text: 42,
      key: null,
      submit: 'false',
    });
    await call('click_element', { ref: `ref=${ref('button "Go"')}`, dblClick: 'true' });
    expect([await page.inputValue('input'), await page.getAttribute('button', 'id')]).toEqual(['42', '1']);
    const again = await session.call('open_browser_page', JSON.stringify({ url: `127.0.0.1:${server.port}` }));
    expect(again).toMatchObject({ status: 'ok', pageId: 'p1' });
  });

  test('any arguments end in a listed status, with no stack trace or call log', async () => {
    let asked = 0;
    // Only the test's own page is approved, so no random address is ever fetched.
    const confirm = () => ({ allow: asked++ === 0 });
    const { session, pageId } = await open('<input aria-label=Name><button>Go</button>', { confirm });
    const tools = session.tools().filter(({ name }) => name !== 'close_page');
    const value = fc.oneof(
      fc.anything({ maxDepth: 2 }),
      fc.constantFrom('e1', 'e2', 'e999', 'input', 'c1-5', '>>', 'Enter'),
    );
    const call = fc.constantFrom(...tools).chain(({ name, inputSchema }) => {
      const keys = fc.constantFrom(
        'extra',
        ...Object.keys(inputSchema.properties as object).filter((key) => key !== 'waitFor'),
      );
      return fc.tuple(fc.constant(name), fc.dictionary(keys, value, { maxKeys: 2 }));
    });
    const property = fc.asyncProperty(call, async ([name, args]) => {
      const { status, code, text } = await session.call(name, { pageId, ...args });
      expect(['ok', 'failed', 'invalid_call', 'declined', 'denied_by_policy']).toContain(status);
      expect(code).not.toBe('browser_error');
      expect(text).not.toMatch(/\n\s+at |Call log/);
    });
    await fc.assert(property, { seed: 7, numRuns: 400 });
  });

  test('a typed method throws a ToolError that carries the result', async () => {
    const error = await (await launch()).readPage({ pageId: 'p9' }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ToolError);
    expect(error.result).toMatchObject({ status: 'failed', code: 'unknown_page' });
  });

  test.each([
    [{ limit: {} }, /limit/],
    [{ limits: { settleMs: -1 } }, /settleMs/],
    [{ workspace: { root: 'no/such/folder' } }, /workspace.root/],
    [{ storage: {} }, /StorageAdapter/],
  ])('launch names a bad option (%#)', async (options, name) => {
    await expect(BrowserSession.launch({ storage: memoryStorage(), ...options } as never)).rejects.toThrow(name);
  });
});

describe('questions', () => {
  test('nothing is fetched before a yes', async () => {
    const server = await serve({ '/': 'Hello' });
    const asked: ConfirmRequest[] = [];
    const session = await launch({ confirm: (request) => ({ allow: asked.push(request) > 1 }) });
    expect(await session.call('open_browser_page', { url: server.url })).toMatchObject({
      status: 'declined',
      stop: true,
    });
    expect(server.requests).toEqual([]);
    expect((await session.openBrowserPage({ url: server.url })).text).toContain('Hello');
    expect(asked[0]).toMatchObject({ tool: 'open_browser_page', title: 'Open Browser Page?', url: `${server.url}/` });
  });

  test('with no adapter the call is declined, and says why', async () => {
    const { url } = await serve({ '/': '' });
    const result = await (await launch({ confirm: undefined })).call('open_browser_page', { url });
    expect(result).toMatchObject({ status: 'declined', text: expect.stringContaining('confirm') });
  });
});

describe('order', () => {
  test('calls on one page keep their order, and another page does not wait for them', async () => {
    const { route, reached, release } = gate();
    const { session, server, call, ref, page } = await open(
      { '/': SLOW_BUTTON, '/gate': route },
      { limits: { settleMs: 50_000 } },
    );
    const calls = ['Slow', 'Quick'].map((name) => call('click_element', { ref: ref(`button "${name}"`) }));
    await reached();
    const other = await session.openBrowserPage({ url: server.url, forceNew: true });
    expect((await session.clickElement({ pageId: other.pageId, selector: 'text=Quick' })).text).toContain('quick');
    expect(await page.textContent('#log')).toBe('');
    release();
    await Promise.all(calls);
    expect(await page.textContent('#log')).toBe('slow quick ');
  });

  test('an abort ends a call at once, drops those behind it, and leaves the page usable', async () => {
    const { route, reached } = gate();
    const { session, pageId, call, ref, page } = await open(
      { '/': SLOW_BUTTON, '/gate': route },
      { limits: { settleMs: 100_000 } },
    );
    const abort = new AbortController();
    const first = session.call('click_element', { pageId, ref: ref('button "Slow"') }, { signal: abort.signal });
    const second = call('click_element', { ref: ref('button "Quick"') });
    await reached();
    abort.abort();
    expect(await first).toMatchObject({ status: 'interrupted', stop: true });
    expect(await second).toMatchObject({ status: 'interrupted', code: 'skipped' });
    expect((await call('click_element', { ref: ref('button "Quick"') })).status).toBe('ok');
    expect(await page.textContent('#log')).toBe('quick ');
  });

  test('close ends a running call, may be called twice, and refuses later calls', async () => {
    const { route, reached } = gate();
    const { session, call, ref } = await open({ '/': SLOW_BUTTON, '/gate': route }, { limits: { settleMs: 100_000 } });
    const running = call('click_element', { ref: ref('button "Slow"') });
    await reached();
    await Promise.all([session.close(), session.close()]);
    expect(await running).toMatchObject({ status: 'interrupted', code: 'session_closed' });
    expect(await call('read_page')).toMatchObject({ status: 'failed', code: 'session_closed' });
  });
});

describe('activity', () => {
  test('a call is reported as it starts and as it ends, in the language of the session', async () => {
    const { session, call, pageId } = await open('<button>Go</button>', { locale: 'ru' });
    const events: ActivityEvent[] = [];
    session.on('activity', (event) => events.push(event));
    const { text } = await call('click_element', { selector: 'button', element: '«Go»' });
    const common = {
      id: events[0]?.id,
      tool: 'click_element',
      label: 'Нажать «Go»',
      pageId,
      start: expect.any(Number),
    };
    expect(events).toMatchObject([
      { ...common, status: 'running' },
      { ...common, status: 'ok', output: text, durationMs: expect.any(Number) },
    ]);
  });

  test('a listener that throws or never answers harms no call, and its error is reported', async () => {
    const { session, call } = await open('Hello');
    const errors: string[] = [];
    session.on('error', ({ message }) => errors.push(message));
    session.on('activity', () => new Promise(() => {}));
    session.on('activity', () => Promise.reject(new Error('late')));
    session.on('activity', () => {
      throw new Error('early');
    });
    expect((await call('read_page', { full: true })).text).toContain('Hello');
    expect(new Set(errors)).toEqual(new Set(['early', 'late']));
  });
});

test('every tool has a flat schema', async () => {
  const tools = (await launch()).tools();
  expect(tools).toHaveLength(23);
  for (const { inputSchema } of tools) {
    expect(inputSchema.type).toBe('object');
    expect(JSON.stringify(inputSchema)).not.toMatch(/anyOf|oneOf|allOf|\$ref|"default"/);
  }
});

test('all the definitions together stay under 3,100 tokens', async () => {
  const definitions = (await launch())
    .tools()
    .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(countTokens(JSON.stringify(definitions))).toBeLessThan(3100);
});
