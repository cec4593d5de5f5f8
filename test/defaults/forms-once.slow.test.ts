import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfirmRequest } from 'tabwarden';
import { expect, test } from 'vitest';
import { previewOf } from '../preview/session-support.js';
import { scriptedProject, viteProject } from '../preview/support.js';
import { folder } from '../support/folder.js';
import { open } from '../support/session.js';

const FORM = `<h1>Basket</h1><form method=post action=/order><button>Order</button>
  <button formtarget=_blank>Order apart</button><button formaction=/redirecting>Order and go</button></form>`;
const ANSWER = `<h1>Ordered</h1><button onclick="location.reload()">Refresh</button><a href=/other>Other</a>`;

async function shop({ allow = false, answer = ANSWER, button = 'Order' } = {}) {
  const orders: string[] = [];
  const questions: ConfirmRequest[] = [];
  const opened = await open(
    {
      '/': FORM,
      '/other': '<h1>Other</h1>',
      '/order': (request, response) => {
        orders.push(request.method ?? '');
        response.writeHead(200, { 'content-type': 'text/html' }).end(answer);
      },
      '/redirecting': (_request, response) => response.writeHead(303, { location: '/other' }).end(),
    },
    {
      confirm: (request) => {
        if (!request.canRemember) questions.push(request);
        return { allow: request.canRemember || allow };
      },
    },
  );
  const click = (name: string) => opened.call('click_element', { selector: `text="${name}"` });
  const clicked = await click(button);
  return { ...opened, orders, questions, click, clicked };
}

test("the agent's reload of a form's answer is put to the person, and a refusal sends nothing", async () => {
  const { call, orders, questions } = await shop();
  expect((await call('navigate_page', { type: 'reload' })).status).toBe('declined');
  expect(questions).toMatchObject([{ title: 'Send the Form Again?' }]);
  expect(orders).toEqual(['POST']);
});

test('an approval sends it once more, and only once', async () => {
  const { call, click, orders } = await shop({ allow: true });
  expect((await call('navigate_page', { type: 'reload' })).text).toContain('Reloaded.');
  await click('Refresh');
  expect(orders).toEqual(['POST', 'POST']);
});

test('a page that a form redirected to is reloaded with no question', async () => {
  const { call, questions } = await shop({ button: 'Order and go' });
  expect((await call('navigate_page', { type: 'reload' })).status).toBe('ok');
  expect(questions).toEqual([]);
});

test('so is an answer that has given itself another URL', async () => {
  const { call, questions, orders } = await shop({ answer: `<script>history.replaceState(0, '', '/other')</script>` });
  expect((await call('navigate_page', { type: 'reload' })).text).toContain('# Other');
  expect([questions, orders]).toEqual([[], ['POST']]);
});

test('an answer in a new tab is known too', async () => {
  const { session, clicked, orders } = await shop({ button: 'Order apart' });
  const pageId = /\bp\d+\b/.exec(clicked.text)?.[0];
  expect((await session.call('navigate_page', { pageId, type: 'reload' })).status).toBe('declined');
  expect(orders).toEqual(['POST']);
});

test("the page's own reload, and that of the agent's code, are stopped", async () => {
  const { call, click, orders } = await shop();
  expect((await click('Refresh')).text).toContain('would send a form again');
  expect((await call('run_playwright_code', { code: 'await page.reload()' })).text).toContain(
    'would send a form again',
  );
  expect(orders).toEqual(['POST']);
});

test('a page that reloads for each new size sends nothing for a device, or for the views of a check', async () => {
  const { call, orders } = await shop({ answer: `${ANSWER}<script>onresize = () => location.reload()</script>` });
  await call('check_page', { devices: ['phone', 'tablet'] });
  await call('navigate_page', { device: 'phone' });
  expect(orders).toEqual(['POST']);
});

test('after a crash the form comes back, unsent', async () => {
  const { call, page, orders } = await shop();
  (await page.context().newCDPSession(page)).send('Page.crash').catch(() => {});
  await expect.poll(async () => (await call('read_page')).code).toBe('page_crashed');
  const { text } = await call('navigate_page', { type: 'reload' });
  expect(text).toContain('# Basket');
  expect(text).toContain('instead of sending the form again');
  expect(orders).toEqual(['POST']);
});

test.each([
  ['on', '# Ordered'],
  ['off', '# Basket'],
])('going back to an answer with the cache %s sends nothing', async (cache, shown) => {
  const { call, click, page, orders } = await shop();
  if (cache === 'off') await page.route('**/nothing', (route) => route.abort());
  await click('Other');
  expect((await call('navigate_page', { type: 'back' })).text).toContain(shown);
  expect(orders).toEqual(['POST']);
});

const ORDERS = 'node_modules/orders.txt';
const answerOrder = (html: string) => `(request, response) => {
  fs.appendFileSync('${ORDERS}', request.method + ' ');
  response.setHeader('content-type', 'text/html').end(${JSON.stringify(html)});
}`;

const PROJECTS = {
  'a server with no hot updates': () => {
    const program = `listen((port) => console.log('http://localhost:' + port + '/'), '127.0.0.1', (request, response) =>
      request.url === '/order' ? (${answerOrder('<h1>Ordered</h1><script src=/main.js></script>')})(request, response)
        : request.url === '/main.js' ? response.setHeader('content-type', 'text/javascript').end(fs.readFileSync('main.js'))
        : response.setHeader('content-type', 'text/html').end(fs.readFileSync('index.html')));`;
    return folder({ ...scriptedProject(program), [ORDERS]: '' });
  },
  'Vite, which reloads the page itself': () => {
    const html =
      '<h1>Ordered</h1><script type=module src=/main.js></script><script type=module src=/@vite/client></script>';
    const plugin = `{ name: 'orders', configureServer(server) { server.middlewares.use('/order', ${answerOrder(html)}); } }`;
    return viteProject({ 'vite.config.mjs': `import fs from 'node:fs'; export default { plugins: [${plugin}] };` });
  },
};

test.each(Object.entries(PROJECTS))('two saves send no form again, on %s', async (_name, project) => {
  const root = await project();
  const saveAll = (word: string) => {
    writeFileSync(join(root, 'index.html'), `${FORM}<p>${word}</p><script type=module src=/main.js></script>`);
    writeFileSync(join(root, 'main.js'), `window.word = '${word}'`);
  };
  saveAll('First');
  const { session, pageId, read } = await previewOf(root, '.');
  expect((await session.clickElement({ pageId, selector: 'text="Order"' })).text).toContain('# Ordered');
  for (const word of ['Second', 'Third']) {
    saveAll(word);
    await read();
  }
  expect(readFileSync(join(root, ORDERS), 'utf8')).toBe('POST ');
  await expect.poll(async () => (await read()).text).toContain('Third');
});
