import { execFileSync } from 'node:child_process';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { expect, test, vi } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { launch, refOf } from '../support/session.js';
import { shop } from './shop.js';

vi.setConfig({ testTimeout: 600_000 });

const FLOW = { flows: ['add'] };
const PRICING = { routes: ['/pricing'] };

test('a flow and the routes are unchanged until a mistake is saved, and no replay writes', async () => {
  const { session, pageId, addOrder, edit, read, writes } = await shop();
  await addOrder('Lamp');
  expect((await session.saveFlow({ pageId, name: 'add' })).data).toEqual({
    path: 'tabwarden/flows/add.json',
    steps: 3,
  });
  expect(JSON.parse(await read('tabwarden/flows/add.json')).steps[2].args).toEqual({
    ref: { control: 'button "Add"' },
  });

  const clear = await session.verify({});
  expect(clear.data).toMatchObject({ changed: false, flows: [{ name: 'add', status: 'unchanged' }] });
  expect(clear.data.routes).toEqual(['/', '/pricing'].map((name) => ({ name, status: 'unchanged' })));
  expect(clear.text).toMatch(/answered from the recording.*<unchanged>$/s);
  expect(countTokens(clear.text)).toBeLessThan(60);

  const mistakes: [object, string, string, string, RegExp][] = [
    [
      FLOW,
      'app.js',
      "'click', add)",
      "'click', () => [add(), add()])",
      /add, step 3 \(click button "Add"\).*POST \/api\/orders was sent ×2/s,
    ],
    [
      FLOW,
      'app.js',
      'count: 1',
      "count: '1'",
      /- POST \/api\/orders sends count = 1\n.*\+ POST \/api\/orders sends count = "1"/s,
    ],
    [FLOW, 'app.js', "'click', add)", "'clack', add)", /step 3.*- POST \/api\/orders was sent/s],
    [FLOW, 'index.html', '>Add<', '>Create<', /button "Add" was renamed to button "Create"/],
    [
      PRICING,
      'pricing.js',
      'prices.reduce',
      'prices.all.reduce',
      /\/pricing\n {2}uncaught TypeError.*\(pricing\.js:2\)/,
    ],
    [PRICING, 'pricing.js', 'sum + price, 0', 'sum + price, 1', /- Total 30\n.*\+ Total 31/],
    [PRICING, 'style.css', 'width: 100px', 'width: 600px', /\/pricing on a phone\n.*style\.css:2/],
    [PRICING, 'pricing.html', '"viewport"', '"view-port"', /no viewport meta tag/],
    [PRICING, 'style.css', 'navy', 'darkred', /looks different.*"Pricing"/],
    [{}, 'index.html', '"/pricing"', '"/prices"', /\/prices HTTP 404/],
  ];
  for (const [scope, path, from, to, expected] of mistakes) {
    const undo = await edit(path, from, to);
    const { text, data } = await session.verify(scope);
    expect.soft(text, to).toMatch(expected);
    expect.soft([data.changed, text.includes('<unchanged>')], to).toEqual([true, false]);
    await undo();
  }

  await edit('app.js', 'const add = () =>', '// Adds one.\nconst add = async () =>');
  expect((await session.verify({})).text).toContain('<unchanged>');
  expect(await writes()).toEqual(['POST /api/orders']);
  expect(session.pages()).toHaveLength(1);
});

test('one change in many places is one finding, accept keeps it, and the report holds page text as text', async () => {
  const { session, pageId, edit } = await shop();
  await session.saveFlow({ pageId, name: 'look' });
  for (const path of ['index.html', 'pricing.html']) await edit(path, '>Leave<', '>&lt;img src=x&gt;```<');
  const { data } = await session.verify({});
  expect(data.findings).toMatchObject([{ kind: 'text', places: ['look, step 1 (navigate /)', '/', '/pricing'] }]);

  const { html = '', markdown } = (await session.verifyReport()) ?? {};
  expect(markdown).toMatch(/^````text\n.*<img src=x>```.*\n````$/ms);
  const page = await (await (await sharedBrowser()).newContext()).newPage();
  await page.setContent(html);
  expect(await page.locator('ins').first().textContent()).toContain('<img src=x>');
  expect(await page.locator('img:not([src^="data:"])').count()).toBe(0);
  expect(await page.getByAltText('The page after').count()).toBe(5);

  await session.verify({ accept: true });
  expect((await session.verify({})).text).toContain('<unchanged>');
});

test("the agent's own writes are no alarm, and a flow whose row is gone replays from its recording", async () => {
  const { session, pageId, addOrder, edit, writes } = await shop();
  await session.saveFlow({ pageId, name: 'look' });
  await addOrder('Lamp');
  await edit('app.js', 'const add', '// Adds one.\nconst add');
  const { data, text } = await session.verify({ flows: ['look'] });
  expect(data.findings).toEqual([]);
  expect(text).toContain("values in the server's data");

  const { origin } = new URL(session.page(pageId).url());
  const other = await session.openBrowserPage({ url: origin, forceNew: true });
  await session.clickElement({ pageId: other.pageId, ref: refOf(other.text, 'button "Drop"') });
  expect((await session.saveFlow({ pageId: other.pageId, name: 'drop' })).text).toContain(
    'reads are answered from the recording',
  );
  expect(await writes()).toEqual(['POST /api/orders', 'DELETE /api/orders/1']);
});

test('a row that the flow makes is found again, though it shows another id in each run', async () => {
  const add = `this.after(Object.assign(document.createElement('p'), { innerHTML: name + ' ' + crypto.randomUUID() + ' <button onclick=this.parentNode.remove()>Drop</button>' }))`;
  const { session, pageId } = await shop(
    {},
    { 'index.html': `<button onclick="for (const name of ['Tea', 'Jam']) ${add}">Fill</button>` },
  );
  const { text } = await session.clickElement({ pageId, selector: 'button' });
  await session.clickElement({ pageId, ref: refOf(text, 'button "Drop"', 1) });
  await session.saveFlow({ pageId, name: 'rows' });
  expect((await session.verify({})).text).toContain('<unchanged>');
});

test('a sign-in is sent only if the person agrees, holds no secret, and opens the routes behind it', async () => {
  const secrets = { PASSWORD: { value: 'dummy-hunter-22', domains: ['127.0.0.1'] } };
  const asked: string[] = [];
  const { root, session, pageId, edit, read, writes } = await shop({
    secrets,
    confirm: ({ message, canRemember }) => ({ allow: canRemember || asked.push(message) > 0 }),
  });
  await session.navigatePage({ pageId, url: '/login' });
  await session.typeInPage({ pageId, selector: 'input', secret: 'PASSWORD', submit: true });
  await session.saveFlow({ pageId, name: 'sign-in' });
  await session.clickElement({ pageId, selector: 'text=Pricing' });
  expect((await session.saveFlow({ pageId, name: 'prices' })).data.after).toBe('sign-in');
  expect(asked).toEqual([expect.stringContaining('POST /login')]);
  expect(await read('tabwarden/flows/sign-in.json')).not.toMatch(/hunter|sid=/);

  await edit('account.html', 'free', 'none');
  expect((await session.verify({ routes: ['/account'] })).text).toMatch(/\/account\n.*- Plan: free/);
  await session.close();

  const sent = await writes();
  const declining = await launch({ workspace: { root }, secrets, confirm: () => ({ allow: false }) });
  const { data, text } = await declining.verify({ flows: ['sign-in'] });
  expect(data.flows).toEqual([{ name: 'sign-in', status: 'not covered' }]);
  expect(text).not.toContain('<unchanged>');
  expect(await writes()).toEqual(sent);
});

test("with the host's reset command, writes reach the server", async () => {
  const reset = `node -e "require('fs').rmSync('orders.db', { force: true })"`;
  const { session, pageId, addOrder, writes, read } = await shop({ verify: { reset } });
  await addOrder('Lamp');
  await session.saveFlow({ pageId, name: 'add' });
  const before = (await writes()).length;
  const { text } = await session.verify(FLOW);
  expect(text).toBe('Unchanged: 1 flow.\n<unchanged>');
  expect(await writes()).toHaveLength(before + 1);
  await expect(read('orders.db')).rejects.toThrow('ENOENT');
});

test('base compares with a commit, with no stored picture, and leaves nothing behind', async () => {
  const { root, session, pageId, addOrder, edit } = await shop();
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      encoding: 'utf8',
    });
  await addOrder('Lamp');
  await session.saveFlow({ pageId, name: 'add' });
  git('init', '-qb', 'main');
  const undo = await edit('server.cjs', 'const server', 'syntax error');
  git('add', '-A');
  git('commit', '-qm', 'Break');
  await undo();
  git('commit', '-qam', 'Mend');
  await rm(join(root, '.tabwarden'), { recursive: true });

  expect((await session.verify(FLOW)).text).toMatch(/pixels and layout.*<unchanged>/s);
  await edit('style.css', 'navy', 'darkred');
  const { text, data } = await session.verify({ ...FLOW, base: 'main' });
  expect(data.findings.map(({ kind }) => kind)).toEqual(['pixels']);
  expect(text).toContain('against main');

  expect(await session.call('verify', { base: 'nowhere' })).toMatchObject({ code: 'unknown_base' });
  expect(await session.call('verify', { base: 'main~1' })).toMatchObject({ code: 'base_failed' });
  const abort = new AbortController();
  const onProgress = (line: string) => line.includes(' of ') && abort.abort();
  expect((await session.call('verify', { base: 'main' }, { signal: abort.signal, onProgress })).status).toBe(
    'interrupted',
  );
  await expect
    .poll(async () => (await readdir(join(root, '.tabwarden/verify'))).filter((name) => name.startsWith('base')))
    .toEqual([]);
  expect(git('status', '--short') + git('worktree', 'list').split('\n').length).toBe(' M style.css\n2');
});

test('a flow that cannot replay, and a damaged or newer file, give a clear error and lose nothing', async () => {
  const { root, session, pageId, read } = await shop();
  await session.saveFlow({ pageId, name: 'look' });
  await session.runPlaywrightCode({
    pageId,
    code: `await page.evaluate("document.body.innerHTML = '<button>Made</button>'")`,
  });
  await session.clickElement({
    pageId,
    ref: refOf((await session.readPage({ pageId, full: true })).text, 'button "Made"'),
  });
  expect(await session.call('save_flow', { pageId, name: 'made' })).toMatchObject({
    code: 'does_not_replay',
    text: expect.stringContaining('made, step 1 (click button "Made")'),
  });
  expect(await readdir(join(root, 'tabwarden/flows'))).toEqual(['look.json']);
  expect((await session.call('save_flow', { pageId, name: '../up' })).status).toBe('invalid_call');
  expect((await session.call('verify', { flows: ['made'] })).text).toContain('The flows are: look.');

  const path = 'tabwarden/flows/look.json';
  const sound = await read(path);
  for (const [content, message] of [
    [`<<<<<<< HEAD\n${sound}`, 'is damaged'],
    [sound.replace('"url": "/"', '"url": "//other.test/"'), 'is damaged'],
    [sound.replace('navigate_page', 'run_playwright_code'), 'is damaged'],
    [sound.replace('"version": 1', '"version": 2'), 'newer format'],
  ]) {
    await writeFile(join(root, path), content);
    expect(await session.call('verify', { accept: true })).toMatchObject({
      code: 'bad_flow_file',
      text: expect.stringContaining(message),
    });
    expect(await read(path)).toBe(content);
  }
  await writeFile(join(root, path), `\uFEFF${sound.replaceAll('\n', '\r\n')}`);
  expect((await session.verify({ flows: ['look'] })).text).toContain('<unchanged>');
});

test('a save that breaks another route is told in a later result, unasked and once', async () => {
  const { session, pageId, edit } = await shop({ verify: { afterSave: true } });
  await session.clickElement({ pageId, selector: 'text=Pricing' });
  await session.clickElement({ pageId, selector: 'a:has-text("Orders")' });
  await edit('pricing.js', 'prices.reduce', 'prices.all.reduce');
  let heard = (await session.readPage({ pageId })).text;
  expect(heard).toMatch(/other pages are still being checked|is broken/);
  const listen = async () => (heard += (await session.readPage({ pageId })).text);
  await expect
    .poll(listen, { timeout: 120_000, interval: 500 })
    .toMatch(/\/pricing is broken after the save: uncaught TypeError.*\(pricing\.js:2\)/);
  expect((await listen()).match(/is broken/g)).toHaveLength(1);
});
