import { readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PolicyEngine } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { openForCode } from './run.js';
import { echo, redirect } from './shop.js';

const denying = (port: number) => ({ network: { filter: true, deniedDomains: [`127.0.0.1:${port}`] } });
/** The error of a call that a route's handler makes ends the run, so the page's request need not be awaited. */
const inRoute = (action: string) =>
  `await page.route('**/api', (route) => ${action}); await page.evaluate(() => void fetch('/api')); await page.waitForTimeout(40000)`;

describe('the host', () => {
  test('is not there, and one run leaves nothing to the next', async () => {
    const { run, value } = await openForCode('<p>Hi');
    expect(
      await value(`return [typeof process, typeof require, typeof fetch, typeof page._channel,
        page.title.constructor('return typeof process')(), (await page.title().then(Object)).constructor.constructor('return typeof process')()]`),
    ).toEqual(Array(6).fill('undefined'));
    for (const code of [`require('node:os')`, `await import('node:os')`]) {
      expect((await run(code)).text).toContain('There is no Node here');
    }
    await value(`globalThis.left = 1; Object.prototype.marked = 1; return 1`);
    expect(await value(`return [typeof left, typeof {}.marked]`)).toEqual(['undefined', 'undefined']);
    expect(await value(`return page.evaluate((o) => typeof o, JSON.parse('{"__proto__":{"marked":1}}'))`)).toBe(
      'object',
    );
    expect({}).not.toHaveProperty('marked');
    expect((await run(`return page.evaluate((p) => p, { inside: page })`)).text).toContain('cannot be passed as data');
  });

  test('a method that is not listed is refused by name, with the alternative', async () => {
    const { run, value, page } = await openForCode('<p>Hi');
    for (const [code, says] of Object.entries({
      'page.context().cookies()': /page.context is not available.*open_browser_page/,
      'page.mainFrame().page().context()': /page.context is not available/,
      'page.close()': /page.close is not available.*close_page/,
      'page.opener()': /page.opener is not available.*pageId/,
      "page.waitForEvent('popup')": /"popup" is not available.*pageId/,
      'page.request.storageState()': /storageState is not available.*cookies/,
      'page.clock.install()': /page.clock is not available.*set_conditions/,
      "page.routeFromHAR('a.har')": /page.routeFromHAR is not available.*page.route/,
      'page.requests()': /page.requests is not available.*page.on/,
      "page.emit('close')": /page.emit is not available/,
      "page.ariaSnapshot({ mode: 'ai' })": /read_page/,
      "page.locator('iframe >> internal:control=enter-frame >> p')": /frameLocator/,
    })) {
      const result = await run(`await ${code}`);
      expect.soft(result, code).toMatchObject({ status: 'denied_by_policy', code: 'not_permitted' });
      expect.soft(result.text).toMatch(says);
    }
    expect(await value(`try { page.context() } catch { return 'caught' }`)).toBe('caught');
    expect(page.isClosed()).toBe(false);
  });
});

describe('addresses', () => {
  test('a denied server gets no connection, by any call or redirect', async () => {
    const denied = await serve({ '*': 'closed' });
    let connections = 0;
    denied.server.on('connection', () => connections++);
    const { expectDenied, value, server, page } = await openForCode(
      { '/': '<p>Hi', '/api': redirect(302, denied.url), '/echo': echo },
      { policy: new PolicyEngine(denying(denied.port)) },
    );
    const url = JSON.stringify(denied.url);
    await expectDenied(
      'denied_domain',
      `await page.goto(${url})`,
      `await page.mainFrame().goto('HTTP://user@127.1:${denied.port}')`,
      `await page.request.post(${url})`,
      `await page.request.get('${server.url}/api')`,
      `await page.addScriptTag({ url: ${url} })`,
      `await page.addStyleTag({ url: '//127.0.0.1:${denied.port}/a.css' })`,
      inRoute(`route.fetch({ url: ${url} })`),
      inRoute('route.fetch()'),
      inRoute(`route.continue({ url: ${url} })`),
      inRoute(`route.fallback({ url: ${url} })`),
    );
    expect(await value(`return page.evaluate((url) => fetch(url).then((r) => r.text(), () => 'failed'), ${url})`)).toBe(
      'failed',
    );
    await value(`await page.goto('${server.url}/?again', { url: ${url} })`);
    expect(page.url()).toBe(`${server.url}/?again`);
    expect(connections).toBe(0);
  });

  test('only http and https can be used, and a file: page in the history stays unread', async () => {
    const root = await folder({ 'note.html': '<p>private note' });
    const file = pathToFileURL(join(root, 'note.html')).href;
    const { expectDenied, run, call, server } = await openForCode('<p>Hi', { workspace: { root } });
    await expectDenied(
      'denied_scheme',
      ...[file, `view-source:${server.url}`, 'data:text/html,a', 'javascript:1'].map(
        (url) => `await page.goto('${url}')`,
      ),
      `await page.request.get('${file}')`,
      `await page.addScriptTag({ url: '${file}' })`,
    );
    await call('navigate_page', { url: file });
    expect((await run('return page.content()')).status).toBe('denied_by_policy');
    expect((await call('navigate_page', { url: server.url })).status).toBe('ok');
    const back = await run('await page.goBack(); console.log(await page.content())');
    expect(back.status).toBe('denied_by_policy');
    expect(JSON.stringify(back)).not.toContain('private note');
  });

  test('a frame whose host has been denied cannot be listed, entered, printed or seen', async () => {
    const other = await serve({ '/': '<p>private note</p><input>' });
    const policy = new PolicyEngine();
    const { expectDenied, value, run, page } = await openForCode(`<iframe src="${other.url}"></iframe>`, { policy });
    expect(await value(`return page.frameLocator('iframe').locator('p').innerText()`)).toBe('private note');
    await page.frameLocator('iframe').locator('input').focus();

    policy.update(denying(other.port));
    expect(await value('return [page.frames().length, page.mainFrame().childFrames().length]')).toEqual([1, 0]);
    await expectDenied(
      'denied_domain',
      `return page.frameLocator('iframe').locator('p').innerText()`,
      `return page.locator('iframe').contentFrame().getByText('private').count()`,
      `return (await page.$('iframe')).contentFrame()`,
      'await page.pdf()',
      'await page.screenshot()',
      `await page.locator('iframe').screenshot()`,
    );
    expect((await run(`await page.keyboard.type('a')`)).status).toBe('denied_by_policy');
  });

  test("the code does not see stored cookies, nor the log of the tab's earlier documents", async () => {
    const other = await serve({ '*': 'other' });
    const { value, expectDenied, server, page } = await openForCode({
      '/': '<p>Hi',
      '/api': (request, response) =>
        response
          .writeHead(200, { 'set-cookie': 'id=dummy-cookie; HttpOnly' })
          .end(request.headers.cookie ? 'in' : 'out'),
      '/broken': (request) => request.socket.destroy(),
    });
    await page.evaluate(() => fetch('/api').then(() => console.log('earlier document')));
    await page.reload();
    const seen = await value(`
      const [response] = await Promise.all([page.waitForResponse('**/api'), page.evaluate(() => fetch('/api').then((r) => r.text()))]);
      const direct = await page.request.get('${server.url}/api');
      const seen = [await direct.text(), direct.headers(), direct.headersArray(), await response.headerValues('set-cookie')];
      for (const each of [response, response.request()]) {
        seen.push(each.headers(), await each.allHeaders(), await each.headersArray(), await each.headerValue('Cookie'), await each.headerValue('Set-Cookie'));
      }
      return [...seen, await page.request.get('${server.url}/broken').catch((error) => error.message), await page.consoleMessages({ filter: 'all' })]`);
    expect(seen).toContain('in');
    expect(JSON.stringify(seen)).toContain('user-agent');
    expect(JSON.stringify(seen)).not.toMatch(/dummy-cookie|earlier document/);
    await expectDenied(
      'not_permitted',
      `await page.request.fetch('${server.url}/api', { method: 'trace' })`,
      inRoute(`route.continue({ url: '${other.url}' })`),
    );
    expect(other.requests).toEqual([]);
  });

  test('a Host header is dropped, and a redirect to another origin loses its Authorization', async () => {
    const other = await serve({
      '/': ({ headers }, response) => response.end(`${headers.host} ${headers.authorization}`),
    });
    const { value, server } = await openForCode({ '/': '<p>Hi', '/away': redirect(302, other.url) });
    const get = (url: string) =>
      value(
        `return (await page.request.get('${url}', { headers: { Host: 'a.test', Authorization: 'Bearer t' } })).text()`,
      );
    expect(await get(other.url)).toBe(`127.0.0.1:${other.port} Bearer t`);
    expect(await get(`${server.url}/away`)).toBe(`127.0.0.1:${other.port} undefined`);
  });
});

describe('files', () => {
  async function workspace(policy?: PolicyEngine) {
    const outside = await folder({ 'outside.txt': 'dummy' });
    const root = await folder({ 'a.txt': 'inside', '.env': 'KEY=dummy', 'docs/b.txt': 'b' });
    await symlink(outside, join(root, 'link'));
    const site = {
      '/': '<input type="file"><a href="/report" download="report.csv">Report</a>',
      '/report': 'a,b',
    };
    return { root, outside, ...(await openForCode(site, { workspace: { root }, policy })) };
  }

  test('only unprotected files of the workspace are read', async () => {
    const { expectDenied, value, run, outside, page } = await workspace();
    const reads = (path: string) => [
      `await page.setInputFiles('input', '${path}')`,
      `await page.locator('input').setInputFiles(['a.txt', '${path}'])`,
      `const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('input')]); await chooser.setFiles('${path}')`,
      `await page.locator('a').drop({ files: '${path}' })`,
      `await page.addScriptTag({ path: '${path}' })`,
      `await page.addStyleTag({ path: '${path}' })`,
      `await page.addInitScript({ path: '${path}' })`,
      inRoute(`route.fulfill({ path: '${path}' })`),
    ];
    await expectDenied(
      'outside_workspace',
      ...reads('link/outside.txt'),
      ...reads(join(outside, 'outside.txt')).slice(0, 1),
    );
    await expectDenied('protected_file', ...reads('.env'));
    await expectDenied('not_a_file', `await page.setInputFiles('input', 'docs')`);
    expect((await run(`await page.setInputFiles('input', 'none.txt')`)).text).toContain('There is no file "none.txt"');
    await run(`await page.setInputFiles('input', [], { localPaths: ['${join(outside, 'outside.txt')}'] })`);
    expect(await page.inputValue('input')).toBe('');
    expect(
      await value(
        `await page.setInputFiles('input', 'a.txt'); return page.$eval('input', (input) => input.files[0].text())`,
      ),
    ).toBe('inside');
  });

  test('only new files and pictures in the workspace are written, and only where edits need no question', async () => {
    const policy = new PolicyEngine();
    const { expectDenied, value, root, outside } = await workspace(policy);
    const save = (path: string) =>
      `const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]); await download.saveAs('${path}')`;
    await expectDenied(
      'outside_workspace',
      `await page.screenshot({ path: 'link/a.png' })`,
      `await page.locator('a').screenshot({ path: '${join(outside, 'a.png')}' })`,
      `await page.pdf({ path: 'link/a.pdf' })`,
      save('link/a.csv'),
    );
    await expectDenied('protected_file', `await page.pdf({ path: '.env.local' })`);
    await expectDenied('file_exists', `await page.pdf({ path: 'a.txt' })`);
    await value(
      `await page.screenshot({ path: 'shots/a.png' }); await page.screenshot({ path: 'shots/a.png' }); ${save('out.csv')}`,
    );
    policy.update({ files: { confirmEdits: true } });
    await expectDenied('denied', `await page.screenshot({ path: 'shots/b.png' })`);

    expect(await readdir(outside)).toEqual(['outside.txt']);
    expect(await readdir(join(root, 'shots'))).toEqual(['a.png']);
    expect(await readFile(join(root, 'a.txt'), 'utf8')).toBe('inside');
    expect(await readFile(join(root, 'out.csv'), 'utf8')).toContain('a,b');
  });

  test('a download can still be saved and asked about after the session has put it away', async () => {
    const { value, root } = await workspace();
    const code = `const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]);
      await download.saveAs('first.csv'); await page.title();
      await download.cancel(); await download.saveAs('new/second.csv'); return download.failure()`;
    expect(await value(code)).toBeNull();
    expect(await readFile(join(root, 'new/second.csv'), 'utf8')).toContain('a,b');
  });

  test('code cannot save a download that is over the limit', async () => {
    const site = { '/': '<a href="/report" download="report.csv">Report</a>', '/report': 'a,b'.repeat(100) };
    const root = await folder();
    const { value } = await openForCode(site, { workspace: { root }, limits: { downloadBytes: 10 } });
    const code = `const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]);
      return [await download.saveAs('out.csv').catch((error) => error.message), await download.failure()]`;
    expect(await value(code)).toEqual(Array(2).fill(expect.stringContaining('larger than the limit of 10 bytes')));
    expect(await readdir(root)).not.toContain('out.csv');
  });
});

describe('protected fields', () => {
  const LOGIN = {
    '/': `<input id="user" oninput="if (value.length === 3) pass.focus()"><label for="pass">Password</label><input id="pass" type="password">
      <iframe src="/card"></iframe>`,
    '/card': '<input autocomplete="cc-number">',
  };

  test('cannot be typed into, unless the policy lifts the protection', async () => {
    const policy = new PolicyEngine();
    const { expectDenied, value, page } = await openForCode(LOGIN, { policy });
    await expectDenied(
      'protected_field',
      `await page.fill('#pass', 'x')`,
      `await page.locator('label').fill('x')`,
      `await (await page.$('#pass')).type('x')`,
      `await page.getByLabel('Password').pressSequentially('x')`,
      `await page.press('#pass', 'x')`,
      `await page.focus('#pass'); await page.keyboard.insertText('x')`,
      `await page.focus('#pass'); await page.keyboard.press('Control+v')`,
      `await page.locator('#user').pressSequentially('annx')`,
      `await page.frameLocator('iframe').locator('input').fill('4')`,
    );
    expect([await page.inputValue('#user'), await page.inputValue('#pass')]).toEqual(['ann', '']);
    await value(`await page.press('#pass', 'Tab')`);
    policy.update({ sensitiveFields: 'allow' });
    await value(`await page.fill('#pass', 'dummy-pass')`);
    expect(await value(`return page.inputValue('#pass')`)).toBe('dummy-pass');
  });

  test('no code starts while one holds a value: shown as text, or in a frame', async () => {
    const { expectDenied, value, page } = await openForCode(LOGIN);
    await page.fill('#pass', 'dummy-pass');
    await expectDenied('protected_field', 'return 1');
    await page.$eval('#pass', (input) => input.setAttribute('type', 'text'));
    await expectDenied('protected_field', 'return 1');
    await page.fill('#pass', '');
    expect(await value('return 1')).toBe(1);
    await page.frameLocator('iframe').locator('input').fill('4242424242424242');
    await expectDenied('protected_field', 'return 1');
  });

  test('code that is running when one is filled can no longer read the page', async () => {
    const { start, collect, page } = await openForCode(LOGIN);
    const started = await start(
      `await page.waitForEvent('console', (message) => message.text() === 'go');
      const reads = [page.inputValue('#pass'), page.evaluate(() => [...pass.value]), page.content(), page.screenshot(), page.ariaSnapshot()];
      return Promise.all(reads.map((read) => read.catch((error) => error.code)))`,
      'page.waitForEvent',
    );
    await page.fill('#pass', 'dummy-pass');
    await page.evaluate(() => console.log('go'));
    expect((await collect(started)).data?.value).toEqual(Array(5).fill('protected_field'));
  });

  test('a secret is redacted before the code can transform it', async () => {
    const secrets = { KEY: { value: 'dummy-secret-42', domains: ['127.0.0.1'] } };
    const { run, value } = await openForCode('<p>dummy-secret-42</p>', { secrets });
    expect(await value(`return [...(await page.innerText('p'))].join(' ')`)).toBe([...'[redacted]'].join(' '));
    const thrown = await run(
      `console.log(await page.content()); await page.$eval('p', (p) => { throw new Error(p.textContent) })`,
    );
    expect(thrown.text).toContain('Error: [redacted]');
    expect(JSON.stringify(thrown)).not.toContain('dummy-secret');
  });
});
