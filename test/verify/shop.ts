import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionOptions } from 'tabwarden';
import { expect } from 'vitest';
import { folder } from '../support/folder.js';
import { launch, refOf } from '../support/session.js';

/** It keeps its orders in a file, and logs each write that reaches it. */
const SERVER = `
const { appendFileSync, existsSync, readFileSync, writeFileSync } = require('node:fs');
const orders = () => (existsSync('orders.db') ? JSON.parse(readFileSync('orders.db', 'utf8')) : [{ id: 1, item: 'Desk' }]);
const server = require('node:http').createServer(async (request, response) => {
  const path = request.url.split('?')[0];
  const send = (status, type, body, headers) => response.writeHead(status, { 'content-type': type, ...headers }).end(body);
  const body = Buffer.concat(await request.toArray()).toString();
  if (!/GET|HEAD/.test(request.method) || path === '/logout') appendFileSync('writes.log', request.method + ' ' + path + '\\n');
  if (path === '/api/orders' && request.method === 'POST') writeFileSync('orders.db', JSON.stringify([...orders(), { id: orders().length + 1, ...JSON.parse(body) }]));
  if (path === '/api/orders/1') writeFileSync('orders.db', JSON.stringify(orders().slice(1)));
  if (path.startsWith('/api/')) return send(request.method === 'POST' ? 201 : 200, 'application/json', JSON.stringify(orders()));
  if (path === '/login' && body) return send(303, 'text/html', '', { location: '/account', 'set-cookie': 'sid=' + crypto.randomUUID() + '; HttpOnly' });
  if (path === '/account' && !request.headers.cookie?.includes('sid=')) return send(302, 'text/html', '', { location: '/login' });
  const file = path === '/' ? 'index.html' : path.slice(1) + (path.includes('.') ? '' : '.html');
  if (!existsSync(file)) return send(404, 'text/html', 'Not found');
  const text = readFileSync(file, 'utf8').replace('$VISIT', crypto.randomUUID()).replace('$NOW', new Date().toTimeString().slice(0, 5));
  send(200, 'text/' + { html: 'html', js: 'javascript', css: 'css' }[file.split('.').pop()] + '; charset=utf-8', text);
});
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

const page = (title: string, body: string) => `<!doctype html><html lang="en"><title>${title}</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/style.css">
<nav><a href="/">Orders</a> <a href="/pricing">Pricing</a> <a href="/logout">Leave</a></nav><main><h1>${title}</h1>${body}</main>`;

export const SHOP = {
  '.gitignore': 'orders.db\nwrites.log\n',
  'package.json': JSON.stringify({ scripts: { dev: 'node server.cjs' } }),
  'server.cjs': SERVER,
  'style.css': 'h1 { color: navy }\n.buy { width: 100px }\n',
  'index.html': page(
    'Orders',
    '<input aria-label="Item"><button id="add">Add</button><ul></ul><script src="/app.js"></script>',
  ),
  'app.js': `const show = (orders) => {
  document.querySelector('ul').innerHTML = orders.map(({ id, item }) => '<li>' + item + ' <button value="' + id + '">Drop</button>').join('');
};
const call = (path, init) => fetch(path, init).then((response) => response.json()).then(show);
const add = () => call('/api/orders', { method: 'POST', body: JSON.stringify({ item: document.querySelector('input').value, count: 1 }) });
document.querySelector('#add').addEventListener('click', add);
document.querySelector('ul').onclick = ({ target }) => call('/api/orders/' + target.value, { method: 'DELETE' });
call('/api/orders');
`,
  'pricing.html': page(
    'Pricing',
    '<p id="total"></p><button class="buy">Buy</button><p>Visit $VISIT at $NOW</p><p id="luck"></p><script src="/pricing.js"></script>',
  ),
  'pricing.js': `const prices = [10, 20];
total.textContent = 'Total ' + prices.reduce((sum, price) => sum + price, 0);
luck.textContent = Math.random() < 0.5 ? 'Heads' : 'Tails';
`,
  'login.html': page(
    'Sign in',
    '<form method="post"><input type="password" name="password" aria-label="Password"><button>Enter</button></form>',
  ),
  'account.html': page('Account', '<p>Plan: free</p>'),
};

export async function shop(options: SessionOptions = {}, files: Record<string, string> = {}) {
  const root = options.workspace?.root ?? (await folder({ ...SHOP, ...files }));
  const session = await launch({ ...options, workspace: { root }, verify: { afterSave: false, ...options.verify } });
  const { pageId, text } = await session.openLocalPreview({ path: '.' });
  const read = (path: string) => readFile(join(root, path), 'utf8');
  /** Returns the undo. */
  async function edit(path: string, from: string, to: string) {
    const before = await read(path);
    expect(before).toContain(from);
    await writeFile(join(root, path), before.replace(from, to));
    return () => writeFile(join(root, path), before);
  }
  async function addOrder(item: string) {
    await session.typeInPage({ pageId, ref: refOf(text, 'textbox "Item"'), text: item });
    await session.clickElement({ pageId, ref: refOf(text, 'button "Add"') });
  }
  const writes = async () => (await read('writes.log').catch(() => '')).split('\n').filter(Boolean);
  return { root, session, pageId, text, read, edit, addOrder, writes };
}
