import { closeSync, openSync, renameSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { PolicyEngine, type SessionOptions } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch, refOf } from '../support/session.js';
import { isListening } from './ports.js';
import { previewOf } from './session-support.js';

const RED = 'rgb(255, 0, 0)';
const colourOf = (element: Element) => getComputedStyle(element).color;

describe('reloading', () => {
  test.each([
    ['no body', (word: string) => `<h1>${word}</h1>`],
    [
      '</body> in a script',
      (word: string) => `<body><script>document.write('${word}', '</body>' && '')</script></body>`,
    ],
    [
      'a CSP that allows nothing',
      (word: string) => `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p>${word}</p>`,
    ],
  ])('a page with %s reloads by itself, unaltered, with no errors', async (_name, html) => {
    const { page, save, read, opened } = await previewOf({ 'index.html': html('First') });
    expect(opened.data.events).toEqual([]);
    const response = page.waitForResponse(page.url());
    save('index.html', html('Second'));
    expect(await (await response).text()).toBe(html('Second'));
    const { data } = await read();
    expect(data.snapshot).toContain('Second');
    expect(data.events.map(({ text }) => text)).toEqual(['saved index.html: reloaded']);
  });

  test('a read or screenshot straight after a write shows that write', async () => {
    const { session, pageId, save, read } = await previewOf({
      'index.html': '<link rel="stylesheet" href="a.css"><p></p><script type="module" src="a.js"></script>',
      'a.js': `import { word } from './word.mjs'; document.querySelector('p').textContent = word;`,
      'word.mjs': `export const word = 'v0';`,
      'a.css': '',
    });
    for (let version = 1; version < 8; version++) {
      save('word.mjs', `export const word = 'v${version}';`);
      expect((await read()).data.snapshot).toBe(`v${version}`);
    }
    const shot = async (colour: string) => {
      save('a.css', `html { background: ${colour} }`);
      return (await session.screenshotPage({ pageId })).image?.data;
    };
    const [red, blue, redAgain] = [await shot('red'), await shot('blue'), await shot('red')];
    expect([red === blue, red === redAgain]).toEqual([false, true]);
  });

  test('saves by rename, and a file truncated and then written, end on the final content', async () => {
    const { root, page, save } = await previewOf({ 'index.html': 'zero' });
    const shown = () => page.innerText('body').catch(() => '');
    for (const word of ['one', 'two', 'three']) {
      save('draft', word);
      renameSync(join(root, 'draft'), join(root, 'index.html'));
    }
    await expect.poll(shown).toBe('three');
    const file = openSync(join(root, 'index.html'), 'w');
    await expect.poll(() => page.innerHTML('body').catch(() => 'loading')).toBe('');
    writeSync(file, 'four');
    closeSync(file);
    await expect.poll(shown).toBe('four');
  });

  test('a missing asset is reported, and its error goes once it is created', async () => {
    const { opened, save, read } = await previewOf(
      {
        'site/pages/a.html': '<link rel="stylesheet" href="../shared.css"><script src="/assets/app.js"></script>',
        'site/shared.css': '',
        'site/assets/keep': '',
      },
      'site/pages/a.html',
    );
    expect(opened.data.events.map(({ text }) => text)).toEqual([expect.stringMatching(/assets\/app\.js HTTP 404$/)]);
    save('site/assets/app.js', `document.write('Made')`);
    const { text } = await read();
    expect(text).toContain('Made');
    expect(text).not.toContain('404');
  });

  test('errors of a version that the agent has already replaced are not reported', async () => {
    const { page, save, read } = await previewOf({ 'index.html': 'Fine' });
    const thrown = page.waitForEvent('pageerror');
    save('index.html', '<script>halfDone()</script>');
    await thrown;
    save('index.html', 'Done');
    expect((await read()).text).not.toContain('halfDone');
  });

  test('saving fixes a page that hangs', async () => {
    const { page, save, read } = await previewOf({
      'index.html': '<button onclick="console.log(1); for (;;);">Go</button>',
    });
    const hung = page.waitForEvent('console');
    page.click('button').catch(() => {});
    await hung;
    save('index.html', 'Fixed');
    expect((await read()).data.snapshot).toBe('Fixed');
  });

  test('a save made while a dialog waits shows once it is answered', async () => {
    const { session, pageId, save, read, opened } = await previewOf({ 'index.html': `<script>alert('Hi')</script>` });
    expect(opened.data.dialog?.message).toBe('Hi');
    save('index.html', 'Later');
    await session.handleDialog({ pageId, acceptModal: true });
    expect((await read()).data.snapshot).toBe('Later');
  });

  test("another preview keeps its state, and the person's tab on the same page reloads too", async () => {
    const { session, page, save, read } = await previewOf({ 'index.html': 'One', 'other.html': '<input>' });
    const other = await session.openLocalPreview({ path: 'other.html' });
    await session.page(other.pageId).fill('input', 'kept');
    const theirs = session.page((await session.openUserPage(page.url())).pageId);
    save('index.html', 'Two');
    expect((await read()).data.snapshot).toBe('Two');
    await expect.poll(() => theirs.innerText('body').catch(() => '')).toBe('Two');
    expect((await session.readPage({ pageId: other.pageId })).text).toContain('kept');
  });
});

describe('swapping styles', () => {
  const link = '<link rel="stylesheet" href="a.css">';
  const shadow = (mode: string) => `<div><template shadowrootmode="${mode}">${link}<h1>Hi</h1></template></div>`;

  test.each([
    ['a link', `${link}<h1>Hi</h1>`],
    [
      'a link, under a strict CSP',
      `<meta http-equiv="Content-Security-Policy" content="default-src 'self'">${link}<h1>Hi</h1>`,
    ],
    ['an @import in a sheet', '<link rel="stylesheet" href="outer.css?v=1"><h1>Hi</h1>'],
    ['an @import in a style element', '<style>@import "outer.css";</style><h1>Hi</h1>'],
    ['a shadow root', shadow('open')],
    ['a frame', '<iframe src="frame.html"></iframe>'],
  ])("a sheet loaded by %s is swapped, and the page's state and markup stay", async (_name, html) => {
    const { page, save, read } = await previewOf({
      'index.html': `<!doctype html>${html}<input>${'<br>'.repeat(200)}`,
      'frame.html': `${link}<h1>Hi</h1>`,
      'outer.css': '@import url("a.css");',
      'a.css': 'h1 { color: blue }',
    });
    await page.fill('input', 'kept');
    await page.evaluate(() => scrollTo(0, 500));
    const markup = await page.content();
    save('a.css', 'h1 { color: red }');
    expect((await read()).data.events.map(({ text }) => text)).toEqual(['saved a.css: styles swapped']);
    expect(await page.frames().at(-1)?.locator('h1').evaluate(colourOf)).toBe(RED);
    expect([await page.inputValue('input'), await page.evaluate(() => scrollY)]).toEqual(['kept', 500]);
    expect(await page.content()).toBe(markup);
  });

  test("the person's own tab has its styles swapped too", async () => {
    const { session, page, save } = await previewOf({ 'index.html': `${link}<h1>Hi</h1><input>`, 'a.css': '' });
    const theirs = session.page((await session.openUserPage(page.url())).pageId);
    await theirs.fill('input', 'kept');
    save('a.css', 'h1 { color: red }');
    await expect.poll(() => theirs.locator('h1').evaluate(colourOf)).toBe(RED);
    expect(await theirs.inputValue('input')).toBe('kept');
  });

  test('swaps go on working after each other, and after a reload', async () => {
    const { save, read } = await previewOf({ 'index.html': link, 'a.css': '' });
    for (const [turn, file] of ['a.css', 'a.css', 'index.html', 'a.css'].entries()) {
      save(file, `${file === 'a.css' ? '' : link}/* ${turn} */`);
      expect((await read()).text).toContain(`saved ${file}: ${file === 'a.css' ? 'styles swapped' : 'reloaded'}`);
    }
  });

  test('a sheet that cannot be swapped reloads the page', async () => {
    const { save, read } = await previewOf({ 'index.html': `${shadow('closed')}`, 'a.css': '' });
    save('a.css', 'h1 { color: red }');
    expect((await read()).text).toContain('saved a.css: reloaded');
  });
});

describe('the tool', () => {
  test('the same file gives the same page, however calls race, and with its state', async () => {
    const session = await launch({ workspace: { root: await folder({ 'a.html': '<input aria-label="Name">' }) } });
    const [first, second] = await Promise.all(['a.html', './a.html'].map((path) => session.openLocalPreview({ path })));
    const { pageId } = first;
    expect(second.pageId).toBe(pageId);
    await session.typeInPage({ pageId, ref: refOf(first.text, 'textbox "Name"'), text: 'kept' });
    expect((await session.openLocalPreview({ path: 'a.html' })).text).toMatch(/^Already open.*kept/s);

    await session.navigatePage({ pageId, url: (await serve({ '/': 'Elsewhere' })).url });
    expect(await session.openLocalPreview({ path: 'a.html' })).toMatchObject({ pageId, data: { url: first.data.url } });
    await session.closePage({ pageId });
    expect((await session.openLocalPreview({ path: 'a.html' })).pageId).not.toBe(pageId);
    await session.close();
    expect(await isListening(new URL(first.data.url).port)).toBe(false);
  });

  test.each([
    ['a.txt', 'invalid_call', 'not an .html'],
    ['site', 'invalid_call', 'is a folder'],
    ['gone.html', 'failed', 'does not exist'],
    ['../a.html', 'denied_by_policy', 'outside the workspace'],
  ])('%s is refused', async (path, status, cause) => {
    const session = await launch({ workspace: { root: await folder({ 'a.txt': '', 'site/a.css': '' }) } });
    expect(await session.call('open_local_preview', { path })).toMatchObject({
      status,
      text: expect.stringContaining(cause),
    });
  });

  test('builder mode previews and takes a screenshot, unasked, and follows the task into its worktree and out', async () => {
    let enter = (_root?: string) => {};
    const options: SessionOptions = {
      policy: new PolicyEngine({ mode: 'builder' }),
      confirm: () => ({ allow: false }),
      tools: [
        {
          attach(host) {
            enter = host.useTaskRoot;
          },
        },
      ],
    };
    const files = { 'index.html': 'Main', '.tabwarden/worktrees/t/index.html': 'Task' };
    const { session, root, pageId } = await previewOf(files, 'index.html', options);
    expect((await session.screenshotPage({ pageId })).image?.width).toBeGreaterThan(0);
    enter(join(root, '.tabwarden/worktrees/t'));
    const task = await session.openLocalPreview({ path: 'index.html' });
    writeFileSync(join(root, '.tabwarden/worktrees/t/index.html'), 'Task, edited');
    await session.screenshotPage({ pageId: task.pageId });
    const shown = [pageId, task.pageId].map((id) => session.page(id).innerText('body'));
    expect(await Promise.all(shown)).toEqual(['Main', 'Task, edited']);

    rmSync(join(root, '.tabwarden'), { recursive: true });
    enter(undefined);
    await expect.poll(() => isListening(new URL(task.data.url).port)).toBe(false);
  });

  test('learn mode previews, and the page reloads for the person', async () => {
    const { page, save } = await previewOf({ 'index.html': 'One' }, 'index.html', {
      policy: new PolicyEngine({ mode: 'learn' }),
    });
    save('index.html', 'Two');
    await expect.poll(() => page.innerText('body').catch(() => '')).toBe('Two');
  });

  test('the domain rules exempt the preview alone, unless they deny it', async () => {
    const other = await serve({});
    const policy = new PolicyEngine({ network: { filter: true } });
    const { session, opened } = await previewOf({ 'index.html': `Hi<img src="${other.url}/a.png">` }, 'index.html', {
      policy,
    });
    expect(opened.text).toContain('request blocked');
    expect(other.requests).toEqual([]);
    policy.update({ network: { deniedDomains: ['127.0.0.1'] } });
    expect((await session.call('open_local_preview', { path: 'index.html' })).status).toBe('denied_by_policy');
  });
});

test('saves show while the person has taken over, and a style sheet keeps their typing', async () => {
  const html = (word: string) => `<link rel="stylesheet" href="a.css"><h1>${word}</h1><input>`;
  const { session, page, save, read } = await previewOf({ 'index.html': html('First'), 'a.css': '' });
  await session.takeOver();
  await page.fill('input', 'typed');
  save('a.css', 'h1 { color: red }');
  await expect.poll(() => page.locator('h1').evaluate(colourOf)).toBe(RED);
  expect(await page.inputValue('input')).toBe('typed');
  save('index.html', html('Second'));
  await expect.poll(() => page.innerText('h1').catch(() => '')).toBe('Second');
  session.handBack();
  expect((await read()).data.snapshot).toContain('Second');
});
