import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encryptedStorage, fileStorage } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folder } from '../support/folder.js';
import { type Route, serve } from '../support/server.js';
import { launch, open } from '../support/session.js';

afterEach(() => vi.unstubAllEnvs());

const KEY = 'dummy7Hq2Lm9Xw4Zp';
const OTHER = 'dummy3Vb8Nc1Kd6Ty';
const marksIn = (text: string) => text.match(/\[redacted:\w+\]/g) ?? [];
const json = (value: unknown): Route => {
  return (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
};

async function workspace(files: Record<string, string>, options = {}) {
  const root = await folder(files);
  const session = await launch({ workspace: { root }, tools: [workspaceTools()], ...options });
  return { root, session, onDisk: (path: string) => readFile(join(root, path), 'utf8') };
}

/** Tries each way of giving a file to a page, and returns the names of the files that arrived. */
async function uploaded(session: Awaited<ReturnType<typeof launch>>, path: string) {
  const { url } = await serve({ '/': '<input type=file onchange="window.got = this.files[0].name">' });
  const { pageId } = await session.openBrowserPage({ url });
  await session.call('run_playwright_code', {
    pageId,
    code: `await page.setInputFiles('input', ${JSON.stringify(path)})`,
  });
  await session.call('click_element', { pageId, selector: 'input' });
  await session.call('handle_dialog', { pageId, selectFiles: [path] });
  return session.page(pageId).evaluate('window.got');
}

test("a dev script that prints the host's key and the project's .env shows neither", async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', KEY);
  const { session } = await workspace(
    {
      '.env': `PORT=3000\nTITLE=Shop\nMAIL_PASS="sunflower seeds"\nexport PAYMENTS=${OTHER} # live\n`,
      'package.json': '{"scripts":{"dev":"node server.cjs"}}',
      'server.cjs': `const text = 'I have ' + process.env.ANTHROPIC_API_KEY + '\\n' + require('fs').readFileSync('.env');
        console.log(text);
        const server = require('http').createServer((_, response) => response.end(text.replaceAll('=', ' is ')))
          .listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`,
    },
    { preview: { passEnv: ['ANTHROPIC_API_KEY'] } },
  );
  const seen: unknown[] = [];
  session.on('activity', (event) => seen.push(event));
  const { pageId, text } = await session.openLocalPreview({ path: '.' });
  const log = await session.readConsole({ pageId, source: 'server' });
  expect(JSON.stringify([seen, log])).not.toMatch(/dummy|sunflower/);
  expect(log.text).toMatch(/PORT=3000\n.*TITLE=Shop/);
  expect(text).toContain('TITLE is Shop');
});

test('a secret that is saved during the session is hidden from then on', async () => {
  const { root, session } = await workspace({ 'api/app.js': '' });
  const run = async (command: string) => (await session.call('run_in_terminal', { command })).text;
  await run('true');
  await writeFile(join(root, 'api/.env.local'), Buffer.from(`\uFEFFDB_PASSWORD=${KEY}\r\n`, 'utf16le'));
  await writeFile(join(root, 'api/master.key'), `${OTHER}\n`);
  expect(marksIn(await run(`echo ${KEY}; cat api/master.key`))).toHaveLength(2);
});

describe('tokens in URLs and bodies', () => {
  const site = {
    '/': `<button onclick="fetch('/token?api_key=${KEY}').then((r) => r.json()).then((body) => this.after('Got ' + body.refresh_token))">Go</button>`,
    '/token': json({ access_token: KEY, refresh_token: OTHER, client_secret: 'plain words', token_type: 'Bearer' }),
  };

  test('read_network shows that they are there, and which are the same', async () => {
    const { call } = await open(site);
    await call('click_element', { selector: 'button' });
    const list = await call('read_network', { query: 'token' });
    const details = await call('read_network', { id: /r\d+(?= GET)/.exec(list.text)?.[0] });
    expect(JSON.stringify([list, details, await call('read_page', { full: true })])).not.toMatch(/dummy|plain words/);
    const [inUrl, access, refresh] = marksIn(details.text);
    expect([access === inUrl, refresh === inUrl]).toEqual([true, false]);
    expect(details.text).toContain('"token_type":"Bearer"');
  });

  test("the agent's code can use a page's token, and its result does not show it", async () => {
    const { call, server } = await open(site);
    const code = `const body = await page.evaluate(() => fetch('/token').then((r) => r.json()));
      await page.request.get('${server.url}/me/' + body.access_token); return body;`;
    expect(JSON.stringify(await call('run_playwright_code', { code }))).not.toContain(KEY);
    expect(server.requests).toContain(`/me/${KEY}`);
  });

  test('a link with a token can be followed as it was shown, and no other URL gets the token', async () => {
    const { call, server, text } = await open({
      '*': `<script>document.write(location.origin)</script>/reset?token=${KEY}`,
    });
    const url = /http\S+\/reset\?token=\S+/.exec(text)?.[0] ?? '';
    expect(url).not.toContain(KEY);
    expect((await call('navigate_page', { url: url.replace('reset', 'steal') })).status).toBe('invalid_call');
    expect((await call('navigate_page', { url })).status).toBe('ok');
    expect(server.requests.filter((each) => each.includes('token'))).toEqual([`/reset?token=${KEY}`]);
  });

  test('an exported test reads them from the environment', async () => {
    const { port } = await serve({ '*': '<h1>Shop</h1>' });
    const session = await launch();
    const url = `http://ann:${OTHER}@127.0.0.1:${port}/?access_token=${KEY}&page=2`;
    const { pageId } = await session.openBrowserPage({ url });
    const { data } = await session.exportTest({ pageId });
    expect(data.source).not.toMatch(/dummy|redacted/);
    expect(await session.exportTest(pageId)).toBe(data.source);
    expect(data.gaps).toBe(0);
    const address = new Function('process', `return ${/goto\((.*)\);/.exec(data.source)?.[1]}`);
    expect(address({ env: { URL_PASSWORD: OTHER, ACCESS_TOKEN: KEY } })).toBe(url);
  });
});

describe('files that hold keys', () => {
  const pem = `-----BEGIN PRIVATE KEY-----\n${KEY}${OTHER}\n-----END PRIVATE KEY-----\n`;
  const account = JSON.stringify({ type: 'service_account', private_key: pem });
  const settings = {
    'terraform.tfvars': `region = "eu-west-1"\ndb_password = "${KEY}"\n`,
    '.mcp.json': `{"region":"eu-west-1","mcpServers":{"a":{"args":["--token", "${OTHER}"],"env":{"API_KEY":"${KEY}"}}}}`,
    '.yarnrc.yml': `region: eu-west-1\r\nnpmAuthToken: ${KEY}\r\n`,
    'api/local.settings.json': `{"Values":{"region":"eu-west-1","Storage":"AccountName=a;AccountKey=${KEY}==;Port=1"}}`,
    'wp-config.php': `<?php // eu-west-1\ndefine( 'DB_PASSWORD', 'dummy' );\ndefine( 'AUTH_SALT', 'dummy}7 |q<$2(w' );`,
    'docker-compose.yml': 'region: eu-west-1\nenvironment:\n  - POSTGRES_PASSWORD=dummy pw\n',
    'shop/settings.py': "REGION = 'eu-west-1'\nSECRET_KEY = 'django-insecure-dummy(#2&x'\n",
    'web.config': `<add key="Region" value="eu-west-1"/><add key="ApiKey" value="${KEY}"/>`,
    'shop-3f9a1c.json': account.replace('service_account', 'eu-west-1'),
  };
  const closed = {
    'serviceAccountKey.json': account,
    'shop-firebase-adminsdk-a1b2c.json': account,
    'playwright/.auth/user.json': `{"cookies":[{"name":"me","value":"${KEY}"}]}`,
    '.config/gh/hosts.yml': `oauth_token: ${KEY}`,
  };

  test.each(Object.entries({ ...settings, ...closed }))(
    '%s reaches neither the model nor a page',
    async (path, content) => {
      const { session } = await workspace({ [path]: content, 'index.html': '<h1>Shop</h1>' });
      const results = [
        await session.call('read_file', { path }),
        await session.call('search_files', { query: 'dumm' }),
        await session.call('search_files', { query: 'e' }),
      ];
      expect(JSON.stringify(results)).not.toContain('dummy');
      expect(results[1]?.text).toMatch(/^0 matches/);
      const { data } = await session.openLocalPreview({ path: 'index.html' });
      expect((await fetch(new URL(path, data.preview.url))).status).toBe(403);
      expect(await uploaded(session, path)).toBeUndefined();
    },
  );

  test.each(Object.entries(settings))('%s can be edited, and keeps its keys', async (path, content) => {
    const { session, onDisk } = await workspace({ [path]: content });
    const { text } = (await session.call('read_file', { path })).data as { text: string };
    const edit = await session.call('edit_file', { path, oldText: text, newText: text.replace('eu-west', 'us-east') });
    expect(JSON.stringify(edit)).not.toContain('dummy');
    expect(await onDisk(path)).toBe(content.replace('eu-west', 'us-east'));
    await session.call('create_file', { path, content: text + (content.endsWith('\n') ? '\n' : ''), overwrite: true });
    expect(await onDisk(path)).toBe(content);
  });

  test('an edit that would lose a key by mistake changes nothing', async () => {
    const path = 'terraform.tfvars';
    const { session, onDisk } = await workspace({ [path]: settings[path] });
    const [mark = ''] = marksIn((await session.call('read_file', { path })).text.split('\n').slice(1).join());
    const attempts = [
      await session.call('create_file', { path, content: 'db_password = "changeme"', overwrite: true }),
      await session.call('edit_file', { path, oldText: mark, newText: '[redacted]' }),
      await session.call('edit_file', { path, oldText: 'redacted', newText: 'x' }),
      await session.call('create_file', { path: 'copy.txt', content: mark }),
    ];
    expect(attempts.map(({ status }) => status)).toEqual(Array(4).fill('invalid_call'));
    expect(await onDisk(path)).toBe(settings[path]);
    const renamed = await session.call('edit_file', { path, oldText: 'db_password', newText: 'title' });
    expect(renamed.text).toContain(`title = "${mark}"`);
    expect((await session.call('edit_file', { path, oldText: mark, newText: '' })).text).toContain('no longer holds');
  });

  test('a copy of a protected file is not read in the clear, nor uploaded', async () => {
    const { session } = await workspace({ '.env': `MAILER=${KEY}`, 'backup.txt': `MAILER=${KEY}` });
    expect((await session.call('read_file', { path: 'backup.txt' })).text).toMatch(/MAILER=\[redacted/);
    expect(await uploaded(session, 'backup.txt')).toBeUndefined();
  });

  test("translations that are named like settings, and a page's own configuration, are served", async () => {
    const files = { 'locales/de/auth.json': '{"password":"Passwort"}', 'config.json': `{"apiKey":"${KEY}"}` };
    const { session } = await workspace({ ...files, 'index.html': '<h1>Shop</h1>' });
    const { data } = await session.openLocalPreview({ path: 'index.html' });
    for (const [path, content] of Object.entries(files)) {
      expect(await (await fetch(new URL(path, data.preview.url))).text()).toBe(content);
    }
  });

  test('configuration with no key in it is an ordinary file', async () => {
    const { session } = await workspace({ 'appsettings.json': '{"ApiKey":"","TokenUrl":"http://a.test/token"}' });
    expect(await uploaded(session, 'appsettings.json')).toBe('appsettings.json');
  });
});

test('a data folder inside the workspace is never read, searched, served or uploaded', async () => {
  const root = await folder({ 'index.html': '<h1>Shop</h1>' });
  const storage = encryptedStorage(fileStorage(join(root, 'data')), 'x'.repeat(32));
  await storage.update('note', () => 'kept');
  const path = `data/${(await readdir(join(root, 'data')))[0]}`;
  const session = await launch({ workspace: { root }, storage, tools: [workspaceTools()] });
  expect((await session.call('read_file', { path })).code).toBe('protected_file');
  expect((await session.call('search_files', { query: 'version' })).text).toMatch(/^0 matches/);
  const { data } = await session.openLocalPreview({ path: 'index.html' });
  expect((await fetch(new URL(path, data.preview.url))).status).toBe(403);
  expect(await uploaded(session, path)).toBeUndefined();
});

test("a download in the person's private tab is theirs alone", async () => {
  const { url } = await serve({
    '/': '<a href="/statement.txt" download>Statement</a>',
    '/statement.txt': (_request, response) => response.end('Balance: 12'),
  });
  const root = await folder();
  const session = await launch({
    workspace: { root },
    storage: fileStorage(join(root, 'data')),
    tools: [workspaceTools()],
  });
  const announced: unknown[] = [];
  session.on('privateDownload', ({ path }) => announced.push(path));
  await session.page((await session.openUserPage(url)).pageId).click('a');
  const find = async () => (await readdir(root, { recursive: true })).find((name) => name.endsWith('statement.txt'));
  await expect.poll(find).toBeDefined();
  const path = join(root, (await find()) ?? '');
  expect((await session.call('read_file', { path })).code).toBe('protected_file');
  expect((await stat(path)).mode & 0o777).toBe(0o600);
  await expect.poll(() => announced).toEqual([path]);
});

test('off loopback, a secret is entered over plain HTTP only where the host says so', async () => {
  const { port } = await serve({ '/': '<input type=password>' });
  const session = await launch({
    browser: { args: ['--host-resolver-rules=MAP shop.test 127.0.0.1'] },
    secrets: { A: { value: KEY, domains: ['shop.test'] }, B: { value: OTHER, domains: ['http://shop.test'] } },
  });
  const { pageId } = await session.openBrowserPage({ url: `http://shop.test:${port}/` });
  const enter = (secret: string) => session.call('type_in_page', { pageId, selector: 'input', secret });
  expect((await enter('A')).code).toBe('secret_domain');
  expect((await enter('B')).status).toBe('ok');
});
