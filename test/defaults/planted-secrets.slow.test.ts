import { execFileSync } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import type { ToolResult } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { afterEach, expect, test, vi } from 'vitest';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

afterEach(() => vi.unstubAllEnvs());

const PLACES = [
  'passed',
  'held',
  'dotenv',
  'keyFile',
  'settings',
  'query',
  'login',
  'header',
  'sent',
  'received',
] as const;
const NAMES = ['api key', 'access token', 'refresh token', 'client secret', 'auth token', 'secret key', 'private key'];
const SPELLINGS = [
  (name: string) => name.replace(' ', '_'),
  (name: string) => name.replace(' ', '-'),
  (name: string) => name.replace(' ', '_').toUpperCase(),
  (name: string) => name.replace(/ ./, (gap) => gap.trim().toUpperCase()),
  (name: string) => name.replace(' ', ''),
];

/** The core is what a leak is told by. The tail needs escaping in a URL. */
const plant = fc.record({
  name: fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom(...SPELLINGS)).map(([name, spell]) => spell(name)),
  core: fc.noBias(fc.stringMatching(/^[a-z]\d[A-Z]\d[A-Za-z\d]{12,28}$/)),
  tail: fc.constantFrom('', '==', '+a/b', '-x_y', '.z~'),
});
const plants = fc.uniqueArray(plant, {
  minLength: PLACES.length,
  maxLength: PLACES.length,
  selector: ({ core }) => core,
});
const seed = Number(process.env.TESTS_SEED ?? 24);
const samples = fc.sample(plants, { seed, numRuns: Number(process.env.TESTS_RUNS ?? 2) });

/** An app that is careless: it logs, shows and throws every secret that it comes by, without its name. */
const SERVER = `
const read = (path) => require('fs').readFileSync(path, 'utf8');
const planted = JSON.parse(process.env.PLANTED_AT ? read(process.env.PLANTED_AT) : '{}');
const own = [process.env.SHOP_API_KEY, process.env.HOST_TOKEN, read('.env').split('"')[1], read('config/master.key'), read('terraform.tfvars').split('"')[1]];
console.log('Starting with', ...own);
const page = \`<!doctype html><title>Shop \${own[0]}</title><h1 ondragover="event.preventDefault()" ondrop="this.append(card)">Shop</h1><p id="own" title="\${own[2]}">\${own.join(' ')}</p>
  <a href="/next?\${planted.query.name}=\${encodeURIComponent(planted.query.value)}">Next</a>
  <input aria-label="Note"><input type="file" aria-label="File"><p draggable="true" id="card">Card</p>
  <button onclick="go()">Go</button><button onclick="alert(own.textContent)">Alert</button><script src="/app.js"></script>\`;
const script = \`async function go() {
  const { query, header, sent, received } = await (await fetch('/planted')).blob().then((blob) => blob.text()).then(atob).then(JSON.parse);
  const init = { method: 'POST', headers: { [header.name]: header.value }, body: JSON.stringify({ [sent.name]: sent.value }) };
  const answer = await (await fetch('/api?' + new URLSearchParams({ [query.name]: query.value }), init)).json();
  await fetch('/fail', { method: 'POST', body: new URLSearchParams({ [sent.name]: sent.value }) });
  const all = [query.value, header.value, sent.value, answer[received.name]].join(' ');
  console.log(answer); console.warn(all); document.body.append(all); throw new Error(all);
}\`;
const server = require('http').createServer(({ url }, response) => {
  const send = (status, type, body) => response.writeHead(status, { 'content-type': type }).end(body);
  if (url === '/app.js') send(200, 'text/javascript', script);
  else if (url === '/planted') send(200, 'application/octet-stream', btoa(JSON.stringify(planted)));
  else if (url === '/fail') send(500, 'text/plain', 'No database at ' + own[2]);
  else if (url.startsWith('/api')) send(200, 'application/json', JSON.stringify({ [planted.received.name]: planted.received.value }));
  else send(200, 'text/html', page);
  console.log('GET', url);
}).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

test.each(samples.map((sample, run) => ({ sample, run })))(
  `no tool gives a planted secret away (seed ${seed}, run $run)`,
  async ({ sample }) => {
    const entries = sample.map(({ name, core, tail }, at) => [PLACES[at], { name, value: core + tail }]);
    const planted = Object.fromEntries(entries) as Record<(typeof PLACES)[number], { name: string; value: string }>;
    vi.stubEnv('SHOP_API_KEY', planted.passed.value);
    vi.stubEnv('HOST_TOKEN', planted.held.value);
    vi.stubEnv('PLANTED_AT', join(await folder({ planted: JSON.stringify(planted) }), 'planted'));
    const files = {
      '.env': `PORT=3000\n${planted.dotenv.name}="${planted.dotenv.value}"\n`,
      'config/master.key': planted.keyFile.value,
      'terraform.tfvars': `${planted.settings.name} = "${planted.settings.value}"\nsize = 1\n`,
      'package.json': '{"scripts":{"dev":"node server.cjs"}}',
      'server.cjs': SERVER,
    };
    const root = await folder(files);
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=Ann', '-c', 'user.email=ann@shop.test', ...args], { cwd: root });
    git('init', '-q');
    git('add', '-A');
    git('commit', '-qm', 'Start');

    const workspace = workspaceTools();
    const session = await launch({ workspace: { root }, tools: [workspace], preview: { passEnv: ['SHOP_API_KEY'] } });
    const seen: unknown[] = [];
    const succeeded = new Set<string>();
    const offered = new Set<string>();
    session.on('activity', (event) => seen.push(event));
    session.on('error', (error) => seen.push(error.message));
    const call = async (tool: string, args: object = {}): Promise<ToolResult> => {
      for (const { name } of session.tools()) offered.add(name);
      const { image, ...result } = await session.call(tool, args, { onProgress: (line) => seen.push(line) });
      seen.push(result, session.describePages());
      if (result.status === 'ok') succeeded.add(tool);
      return result;
    };

    const { pageId = '' } = await call('open_local_preview', { path: '.' });
    const on = (tool: string, args: object = {}) => call(tool, { pageId, ...args });
    const { host } = new URL(session.page(pageId).url());
    expect((await on('click_element', { selector: 'text=Go' })).text).toMatch(
      /uncaught Error: (?:\[redacted:\w+\] ?){4}/,
    );
    await on('save_flow', { name: 'go' });
    await call('verify', { flows: ['go'] });
    seen.push(await session.verifyReport());
    await on('read_page', { full: true });
    await on('hover_element', { selector: '#own' });
    await on('drag_element', { fromSelector: '#card', toSelector: 'h1' });
    await on('type_in_page', { selector: '[aria-label=Note]', text: 'a' });
    await on('fill_form', { fields: [{ selector: '[aria-label=Note]', value: 'b' }] });
    await on('inspect_element', { selector: '#own' });
    await on('check_page');
    await on('screenshot_page');
    await on('set_conditions', { mocks: [{ url: '/unused', status: 500 }] });
    await on('set_conditions', { reset: true });
    await on('read_console');
    await on('read_console', { source: 'server' });
    const { requests } = (await on('read_network')).data as { requests: { id: string; url: string }[] };
    for (const { id, url } of requests) if (!url.endsWith('/planted')) await on('read_network', { id });
    await on('run_playwright_code', { code: 'console.log(await page.content()); return page.innerText("body")' });
    await on('click_element', { selector: 'text=Alert' });
    await on('handle_dialog', { acceptModal: true });
    await on('run_steps', { steps: [{ tool: 'click_element', args: { selector: 'a' } }] });
    const query = new URLSearchParams({ [planted.query.name]: planted.query.value });
    const url = `http://ann:${encodeURIComponent(planted.login.value)}@${host}/?${query}`;
    await on('navigate_page', { url });
    await call('open_browser_page', { url, forceNew: true });
    await call('list_browser_pages');
    const { source } = (await on('export_test')).data as { source: string };
    await call('create_file', { path: 'shop.spec.ts', content: source });
    seen.push(await session.exportTest(pageId));
    await on('close_page');

    for (const path of Object.keys(files)) await call('read_file', { path });
    await call('search_files', { query: '.', regex: true });
    await call('edit_file', { path: 'terraform.tfvars', oldText: 'size = 1', newText: 'size = 2' });
    await call('run_in_terminal', { command: 'env; cat .env config/master.key terraform.tfvars; git log -p' });
    git('commit', '-qam', 'Resize');
    session.policy.update({ mode: 'builder' });
    await call('create_worktree', { taskId: 'resize' });
    await call('edit_file', { path: 'terraform.tfvars', oldText: 'size = 2', newText: 'size = 3' });
    await call('diff_worktree');
    await call('checkpoint_worktree', { message: 'Resize' });
    await call('merge_worktree');
    await call('discard_worktree');
    session.policy.update({ mode: 'plan' });
    await call('submit_plan', { plan: 'Ship it' });

    // A new tool fails this until it is called above.
    expect([...offered].filter((name) => !succeeded.has(name))).toEqual([]);
    for (const entry of await readdir(root, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name).slice(root.length + 1);
      if (entry.isFile() && !(path in files) && !path.startsWith('.git/'))
        seen.push(await readFile(join(root, path), 'utf8'));
    }
    const everything = JSON.stringify(seen);
    const leaks = sample.flatMap(({ core }, at) => {
      const found = everything.indexOf(core.slice(0, 10));
      return found < 0 ? [] : `${PLACES[at]}: ${everything.slice(Math.max(found - 200, 0), found + 50)}`;
    });
    expect(leaks).toEqual([]);
    expect(await readFile(join(root, 'terraform.tfvars'), 'utf8')).toBe(
      files['terraform.tfvars'].replace('size = 1', 'size = 3'),
    );
  },
  180_000,
);
