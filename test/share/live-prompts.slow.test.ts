// What the browser draws above a page, through a real Viewer in each of two windows.
import { join } from 'node:path';
import { build } from 'esbuild';
import type { BrowserSession, LiveInput } from 'tabwarden';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { launch } from './support.js';

const HOST = `import { Viewer } from './src/viewer/index.ts';
  window.viewer = new Viewer({ onInput: (input) => sendInput(input) });
  document.body.append(viewer.element, Object.assign(document.createElement('button'), { textContent: 'After' }));`;
const STYLE = '<style>body > * { display: block; width: 240px; height: 30px; margin: 4px }</style>';
const viewport = { width: 640, height: 480 };

async function openWindow(session: BrowserSession, pageId: string) {
  const stdin = { contents: HOST, resolveDir: join(import.meta.dirname, '../..') };
  const { outputFiles } = await build({ stdin, bundle: true, write: false });
  const window = await (await sharedBrowser()).newPage();
  onTestFinished(() => window.close());
  await window.exposeFunction('sendInput', (input: LiveInput) => view.input(input));
  await window.addScriptTag({ content: outputFiles[0].text });
  const show = (method: string) => (value: unknown) =>
    window.evaluate(`viewer.${method}(${JSON.stringify(value)})`).catch(() => {});
  const view = await session.liveView(pageId, { onFrame: show('showFrame'), onPrompt: show('showPrompt') });
  const screen = window.getByLabel('Live page');
  /** Clicks in the picture, near the right end of an element of the page. */
  const click = async (selector: string, frame = session.page(pageId).mainFrame()) => {
    const { x = 0, y = 0, width = 0 } = (await frame.locator(selector).boundingBox()) ?? {};
    await screen.click({ position: { x: x + width - 12, y: y + 15 } });
  };
  return { window, screen, click, view, prompt: window.locator('.tabwarden-prompt') };
}

async function openPage(html: string) {
  const { url } = await serve({ '/': STYLE + html });
  const { session } = await launch({ browser: { instance: await sharedBrowser(), viewport } });
  const { pageId } = await session.openUserPage(url);
  await session.openUserPage(url);
  return { session, pageId, page: session.page(pageId), ...(await openWindow(session, pageId)) };
}

test('lists and pickers open in a tab that is not the newest, in the window that was clicked, with their headings', async () => {
  const { url } = await serve({
    '/': `${STYLE}<select onchange="changes++"><option hidden>Choose<optgroup label=Fruit><option>Apple<option>Pear</optgroup>
      <optgroup label=Gone disabled><option>Fig</optgroup><option>Other</select><input id=day type=date>
      <button onclick="day.showPicker()">Day</button><iframe style="height: 60px" src=/frame></iframe><script>changes = 0</script>`,
    '/frame': '<select style="height: 30px"><option>Small<option>Large</select>',
  });
  // Only the whole browser has windows, with one tab in front.
  const { session, errors } = await launch({ browser: { viewport } });
  const { pageId } = await session.openUserPage(url);
  const newest = (await session.openUserPage(url)).pageId;
  const page = session.page(pageId);
  const [first, second] = [await openWindow(session, pageId), await openWindow(session, pageId)];

  await second.click('select');
  await second.prompt.getByRole('group', { name: 'Fruit' }).waitFor();
  expect(await second.prompt.getByRole('option').allTextContents()).toEqual(['Apple', 'Pear', 'Fig', 'Other']);
  expect(await second.prompt.getByRole('option', { name: 'Fig' }).isDisabled()).toBe(true);
  expect(await first.prompt.count()).toBe(0);
  await first.click('select');
  await second.prompt.waitFor({ state: 'detached' });
  await first.prompt.getByRole('option', { name: 'Pear' }).click();
  await expect.poll(() => page.inputValue('select')).toBe('Pear');

  await first.prompt.waitFor({ state: 'detached' });
  await session.page(newest).bringToFront();
  await first.screen.press(' ');
  await first.prompt.getByRole('listbox').press('Enter');
  await first.prompt.waitFor({ state: 'detached' });
  for (const [opener, day] of [
    ['#day', '2030-05-17'],
    ['button', '2031-01-02'],
  ]) {
    await session.page(newest).bringToFront();
    await second.click(opener);
    await second.prompt.getByLabel('Answer').fill(day);
    await second.window.keyboard.press('Enter');
    await expect.poll(() => page.inputValue('#day')).toBe(day);
    await second.prompt.waitFor({ state: 'detached' });
  }
  await session.page(newest).bringToFront();
  await first.click('select', page.frames()[1]);
  await first.prompt.getByRole('option', { name: 'Large' }).click();
  await expect.poll(() => page.frames()[1].inputValue('select')).toBe('Large');
  expect(await page.evaluate('changes')).toBe(1);

  // A list that is left open must not outlast the person's turn.
  await first.click('select');
  await first.prompt.getByRole('group', { name: 'Fruit' }).waitFor();
  await session.share(pageId);
  await first.prompt.waitFor({ state: 'detached' });
  expect(errors).toEqual([]);
}, 120_000);

test('a file, several, or a folder can be chosen, and a chooser can be cancelled or answered by the host', async () => {
  const { session, pageId, page, window, screen, click, view, prompt } = await openPage(
    `<input id=one type=file accept=.txt><input id=tree type=file webkitdirectory>
    <button onclick="watch(Object.assign(document.createElement('input'), { type: 'file', multiple: true })).click()">Add</button>
    <script>function watch(input) {
      input.oncancel = () => { window.got = 'cancelled' };
      input.onchange = async () => { window.got = (await Promise.all([...input.files].map(async (file) =>
        (file.webkitRelativePath || file.name) + ':' + await file.text()))).sort().join() };
      return input;
    } watch(one); watch(tree)</script>`,
  );
  const other = await openWindow(session, pageId);
  const root = await folder({ 'notes/a.txt': 'Привет', 'notes/deep/empty.txt': '' });
  const [note, empty] = ['notes/a.txt', 'notes/deep/empty.txt'].map((path) => join(root, path));
  const expectGot = async (got: string) => {
    await expect.poll(() => page.evaluate('window.got')).toBe(got);
    await prompt.waitFor({ state: 'detached' });
  };

  await screen.press('Tab');
  await screen.press('Enter');
  expect(await prompt.getByLabel('Answer').getAttribute('accept')).toBe('.txt');
  expect(await other.prompt.count()).toBe(0);
  await prompt.getByLabel('Answer').setInputFiles(note);
  await expectGot('a.txt:Привет');
  await click('button');
  await prompt.getByLabel('Answer').setInputFiles([note, empty]);
  await expectGot('a.txt:Привет,empty.txt:');
  await click('#tree');
  await prompt.getByLabel('Answer').setInputFiles(join(root, 'notes'));
  await expectGot('notes/a.txt:Привет,notes/deep/empty.txt:');
  await click('#one');
  await window.getByRole('button', { name: 'Cancel' }).click();
  await expectGot('cancelled');

  const choosing = page.waitForEvent('filechooser');
  await click('#one');
  await prompt.waitFor();
  await (await choosing).setFiles(empty);
  await expectGot('empty.txt:');
  const files = [{ name: 'a', mediaType: '', data: 'not base64!' }];
  await expect(view.input({ type: 'answer', accept: true, files })).rejects.toThrow(/files/);
});

test('a datalist suggests as the person types, by pointer or by keys', async () => {
  const { page, window, click, prompt } = await openPage(
    `<input id=city list=cities><input id=other style="margin-top: 200px">
    <datalist id=cities><option>Berlin<option>Bern<option value=OSL label=Oslo><option disabled>Bergen</datalist>`,
  );
  const listed = () => prompt.getByRole('option').allTextContents();
  await click('#city');
  await expect.poll(listed).toEqual(['Berlin', 'Bern', 'OSL (Oslo)']);
  await window.keyboard.type('ber');
  await expect.poll(() => page.inputValue('#city')).toBe('ber');
  await expect.poll(listed).toEqual(['Berlin', 'Bern']);
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await window.keyboard.press(key);
  await expect.poll(() => page.inputValue('#city')).toBe('Bern');
  await prompt.waitFor({ state: 'detached' });

  await window.keyboard.press('ControlOrMeta+a');
  await window.keyboard.insertText('slo');
  await prompt.getByRole('option', { name: 'Oslo' }).click();
  await expect.poll(() => page.inputValue('#city')).toBe('OSL');
  await prompt.waitFor({ state: 'detached' });
  await window.keyboard.press('Backspace');
  await expect.poll(listed).toEqual(['OSL (Oslo)']);
  await window.keyboard.press('Tab');
  await prompt.waitFor({ state: 'detached' });
  expect(await page.evaluate('document.activeElement.id')).toBe('other');
});

test('typing replaces a default text, a double click answers one dialog, and the keyboard can leave', async () => {
  const { page, window, screen, click, prompt } = await openPage(
    `<button onclick="window.answers = [prompt('Name?', 'Ann'), confirm('First?'), confirm('Second?')]">Ask</button>
    <script>presses = 0; onmousedown = () => presses++</script>`,
  );
  await click('button');
  await prompt.getByText('Name?').waitFor();
  await window.keyboard.type('Bob\n');
  await prompt.getByText('First?').waitFor();
  /** Each half waits for what the one before it brings. */
  const doubleClick = async (name: string, between: () => Promise<void>) => {
    await prompt.getByRole('button', { name }).click();
    await between();
    await window.mouse.down({ clickCount: 2 });
    await window.mouse.up({ clickCount: 2 });
  };
  await doubleClick('OK', () => prompt.getByText('Second?').waitFor());
  await doubleClick('Cancel', () => prompt.waitFor({ state: 'detached' }));
  await window.evaluate('viewer.flush()');
  expect(await page.evaluate('[answers, presses]')).toEqual([['Bob', true, false], 1]);

  await screen.press('Tab');
  await window.keyboard.press('Escape');
  expect(await window.evaluate('document.activeElement.localName')).toBe('textarea');
  await window.keyboard.press('Tab');
  expect(await window.evaluate('document.activeElement.textContent')).toBe('After');
});

test('a click that comes at once after a pick has begun is the pick, and a hand-back does not let the agent in', async () => {
  const { session, pageId, page, view } = await openPage('<button onclick="document.title = 1">Buy</button>');
  await session.share(pageId);
  const click = () => Promise.all((['down', 'up'] as const).map((type) => view.input({ type, x: 30, y: 20 })));
  const [picked] = await Promise.all([session.pickElement(pageId), click()]);
  expect(picked?.data.control).toContain('button "Buy"');

  await session.takeOver();
  const picking = session.pickElement(pageId);
  session.handBack();
  expect((await session.call('click_element', { pageId, selector: 'button' })).code).toBe('taken_over');
  await click();
  expect((await picking)?.data.ref).toBe(picked?.data.ref);
  expect(await page.title()).toBe('');
  await session.clickElement({ pageId, ref: picked?.data.ref });
  expect(await page.title()).toBe('1');
});
