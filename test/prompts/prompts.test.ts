import { createHash } from 'node:crypto';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { PageData, ToolResult } from 'tabwarden';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { type Route, serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

const COUNTER = '<button id=count onclick="this.textContent++">0</button><output id=out></output>';
const PASSWORD = 'dummy-gate-4711';
const secrets = {
  gate: { value: PASSWORD, domains: ['127.0.0.1'] },
  wrong: { value: 'dummy-wrong-0815', domains: ['127.0.0.1'] },
  elsewhere: { value: 'dummy-other-1234', domains: ['other.test'] },
};

const dataOf = ({ data }: ToolResult) => data as PageData;

const behindLogin =
  (body: string): Route =>
  ({ headers }, response) =>
    headers.authorization === `Basic ${btoa(`ann:${PASSWORD}`)}`
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(body)
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="Staging"' }).end('Unauthorized');

test("a server's login prompt is a dialog that the right secret answers, for that origin alone", async () => {
  const other = await serve({ '/': behindLogin('Other') });
  const { url } = await serve({
    '/': behindLogin('<h1>Staging</h1><a href=/next>Next</a>'),
    '/next': behindLogin('More'),
  });
  const session = await launch({ secrets });
  const { pageId, text, data } = await session.openBrowserPage({ url });
  const answer = (args: object) => session.call('handle_dialog', { pageId, promptText: 'ann', ...args });

  expect(data.dialog).toEqual({ type: 'login', message: `${url} Staging` });
  expect(text).toContain('promptText');
  expect((await answer({})).status).toBe('invalid_call');
  expect((await answer({ secret: 'elsewhere' })).code).toBe('secret_domain');
  expect((await answer({ secret: 'wrong' })).code).toBe('value_rejected');
  const signedIn = await answer({ secret: 'gate' });
  expect(dataOf(signedIn).snapshot).toContain('# Staging');
  expect(dataOf(signedIn).dialog).toBeUndefined();
  expect((await session.clickElement({ pageId, selector: 'a' })).data.snapshot).toBe('More');

  expect((await session.navigatePage({ pageId, url: other.url })).data.dialog?.type).toBe('login');
  expect(dataOf(await answer({ acceptModal: false })).dialog).toBeUndefined();
});

test('a Digest challenge is answered too', async () => {
  const md5 = (...parts: unknown[]) => createHash('md5').update(parts.join(':')).digest('hex');
  const { call } = await open(
    {
      '/': ({ headers }, response) =>
        headers.authorization?.includes(md5(md5('ann', 'Router', PASSWORD), 'n1', md5('GET', '/')))
          ? response.end('Signed in')
          : response.writeHead(401, { 'www-authenticate': 'Digest realm="Router", nonce="n1"' }).end(),
    },
    { secrets },
  );
  expect((await call('handle_dialog', { promptText: 'ann', secret: 'gate' })).text).toContain('Signed in');
});

test('passkeys, screen sharing and app links are declined and reported, and later clicks work', async () => {
  const server = await serve({
    '/': `<script>const fail = (error) => (out.textContent = error.name); location = 'dummy-app://at-load'</script>
        <button id=key onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } }).catch(fail)">Key</button>
        <button id=share onclick="navigator.mediaDevices.getDisplayMedia().catch(fail)">Share</button>
        <a id=mail href="mailto:ann@shop.test">Mail</a> <a id=app href="dummy-app://open" target=_blank>App</a>
        <button id=script onclick="window.open('tel:123')">Call</button>${COUNTER}`,
  });
  const session = await launch();
  const { pageId, text } = await session.openBrowserPage({ url: `http://localhost:${server.port}` });
  const click = async (selector: string) => (await session.clickElement({ pageId, selector })).text;

  expect(text).toContain('not opened: dummy-app://at-load');
  expect(await click('#key')).toMatch(/prompt for a passkey.* was cancelled[\s\S]*NotAllowedError/);
  expect(await click('#share')).toContain('prompt for screen sharing was cancelled');
  expect(await click('#mail')).toContain('a link for another application was not opened: mailto:ann@shop.test');
  expect(await click('#app')).toContain('not opened: dummy-app://open');
  expect(await click('#script')).toContain('not opened: tel:123');
  expect(await click('#count')).toContain('button "1"');

  // With a signal that has aborted, the browser's own method shows nothing, and fails in its own way.
  const ask = () =>
    session
      .page(pageId)
      .evaluate(
        'navigator.credentials.get({ signal: AbortSignal.abort(), publicKey: { challenge: new Uint8Array(16) } }).catch((error) => error.name)',
      );
  await session.takeOver();
  await expect.poll(ask).toBe('AbortError');
  session.handBack();
  await expect.poll(ask).toBe('NotAllowedError');
});

test('a download in a new tab is reported as a download, and leaves no tab', async () => {
  const { call, session } = await open({
    '/': '<a href=/report target=_blank>Report</a>',
    '/report': (_request, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b'),
  });
  const texts = [(await call('click_element', { selector: 'a' })).text, (await call('read_page')).text].join('\n');
  expect(texts).toMatch(/download saved: .*report\.csv/);
  expect(texts).not.toMatch(/blocked|new tab/);
  expect(session.pages()).toHaveLength(1);
});

test('selectFiles answers pickers and folder inputs, and drops on a zone, under the file rules', async () => {
  const root = await folder({
    'a.txt': 'A',
    'docs/b.txt': 'B',
    'docs/sub/c.txt': 'C',
    'keys/.env': 'K=1',
    'linked/d': '',
  });
  await symlink(join(root, 'keys'), join(root, 'linked/keys'));
  const { call, page, ref } = await open(
    `<button id=file>File</button><button id=tree>Tree</button><input id=dir type=file webkitdirectory>
      <div id=one role=button style="padding: 20px">Photos</div><div id=two style="padding: 20px">Papers</div><output id=out></output><script>
        const show = (text) => (out.textContent = 'Got ' + text);
        file.onclick = () => showOpenFilePicker().then(async ([handle]) => show(handle.name + '=' + await (await handle.getFile()).text()), (error) => show(error.name));
        tree.onclick = async () => {
          const top = await showDirectoryPicker();
          const inner = await (await top.getDirectoryHandle('sub')).getFileHandle('c.txt');
          show([top.name, ...(await Array.fromAsync(top.keys())).sort(), await (await inner.getFile()).text()]);
        };
        dir.onchange = () => show([...dir.files].map((each) => each.webkitRelativePath).sort());
        for (const zone of [one, two]) {
          zone.addEventListener('dragover', (event) => event.preventDefault());
          zone.addEventListener('drop', async (event) => {
            event.preventDefault();
            show(zone.id + ':' + await event.dataTransfer.files[0].text());
          });
        }</script>`,
    { workspace: { root } },
  );
  const select = (...selectFiles: string[]) => call('handle_dialog', { selectFiles });
  const pick = async (selector: string, ...files: string[]) => {
    expect(dataOf(await call('click_element', { selector })).dialog?.type).toBe('filechooser');
    return select(...files);
  };

  expect((await pick('#file', 'a.txt')).text).toContain('Got a.txt=A');
  expect((await pick('#file')).text).toContain('Got AbortError');
  expect((await pick('#tree', 'docs')).text).toContain('Got docs,b.txt,sub,C');
  expect((await pick('#dir', 'keys')).code).toBe('protected_file');
  expect((await select('linked')).status).toBe('denied_by_policy');
  expect((await select('a.txt')).text).toContain('is not a folder');
  expect((await select('docs')).text).toContain('Got docs/b.txt,docs/sub/c.txt');

  expect((await select('a.txt')).text).toContain('2 drop zones');
  await call('hover_element', { selector: '#two' });
  expect((await select('keys')).code).toBe('protected_file');
  expect((await select('a.txt')).text).toContain('Got two:A');
  const onPhotos = { selectFiles: ['a.txt'], ref: ref('button "Photos"') };
  expect((await call('handle_dialog', onPhotos)).text).toContain('Got one:A');
  await page.evaluate('two.remove()');
  expect((await select('docs/b.txt')).text).toContain('Got one:B');
  await page.evaluate('one.remove()');
  expect((await select('a.txt')).code).toBe('no_dialog');
});
