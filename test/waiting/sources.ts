import type { SessionOptions } from 'tabwarden';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import type { Route } from '../support/server.js';
import { open } from '../support/session.js';

/** Each is the source of a statement that takes about `ms`, in one of the ways in which a page can wait. */
export const SOURCES = {
  timer: (ms) => `await sleep(${ms})`,
  sleeps: (ms) => `for (let n = 0; n < 4; n++) await sleep(${ms / 4})`,
  interval: (ms) =>
    `await new Promise((go) => { let n = 0; const id = setInterval(() => ++n === 3 && go(clearInterval(id)), ${ms / 3}) })`,
  frames: (ms) => `for (let n = 0; n < ${ms / 17}; n++) await new Promise(requestAnimationFrame)`,
  idle: (ms) => `await new Promise(requestIdleCallback); await scheduler.postTask(() => {}, { delay: ${ms} })`,
  animation: (ms) => `await box.animate({ opacity: [0, 1] }, ${ms}).finished`,
  transition: (ms) =>
    `await new Promise((go) => { box.ontransitionend = go; box.style.transition = 'margin-left ${ms}ms'; box.style.marginLeft = box.offsetLeft + 5 + 'px' })`,
  fetch: (ms) => `await (await fetch('/wait?ms=${ms}')).text()`,
  xhr: (ms) =>
    `await new Promise((go) => { const x = new XMLHttpRequest(); x.onload = go; x.open('GET', '/wait?ms=${ms}'); x.send() })`,
  poll: (ms) => `for (let n = 0; n < 5; n++) { await fetch('/wait?ms=10'); await sleep(${ms / 5}) }`,
  image: (ms) => `await new Promise((go) => Object.assign(new Image(), { onload: go, src: picture(${ms}) }))`,
  markup: (ms) =>
    `await new Promise((go) => { box.innerHTML = '<img alt="" src="' + picture(${ms}) + '">'; box.firstChild.onload = go })`,
  stream: (ms) => `for await (const chunk of (await fetch('/parts?ms=${ms}')).body);`,
  events: (ms) =>
    `await new Promise((go) => { const s = new EventSource('/parts?ms=${ms}'); s.addEventListener('last', ({ data }) => go(s.close())) })`,
  module: (ms) => `await sleep(30); await import('/module.js?ms=${ms}&' + Math.random())`,
  socket: (ms) => `await new Promise((go) => { socket.onmessage = go; socket.send('${ms}') })`,
  acknowledged: (ms) =>
    `await new Promise((go) => { socket.onmessage = ({ data }) => data === 'reply' && go(); socket.send('${ms} ack') })`,
  worker: (ms) => `await new Promise((go) => { worker.onmessage = go; worker.postMessage(${ms}) })`,
  port: (ms) => `await new Promise((go) => { port1.onmessage = go; port1.postMessage(${ms}) })`,
  task: (ms) =>
    `await new Promise((go) => { const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(go, ${ms}); c.port2.postMessage(0) })`,
} satisfies Record<string, (ms: number) => string>;

/** What a page does by itself. */
export const NOISES = {
  clock: 'setInterval(() => { clock.textContent = new Date().toISOString().slice(11) }, 50)',
  counter: '(async () => { for (let n = 0; ; n++) { count.textContent = n; await sleep(120) } })()',
  poll: `(async () => { for (;;) { await (await fetch('/wait?ms=80')).text(); await sleep(30) } })()`,
  frames: '(function spin() { requestAnimationFrame(spin) })()',
  heartbeat: `{ const s = new WebSocket(socket.url); s.onopen = () => setInterval(() => s.send('5'), 150) }`,
};

const PRELUDE = `
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const done = (text = 'Finished') => { out.textContent = text };
  const picture = (ms) => '/picture?ms=' + ms + '&' + Math.random();
  const socket = new WebSocket(location.origin.replace('http', 'ws'));
  const worker = new Worker('/worker.js');
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(0, [port2]);`;
const WORKER = `const answer = (to) => ({ data, ports: [port] }) =>
  port ? (port.onmessage = answer(port)) : setTimeout(() => to.postMessage('reply'), data); onmessage = answer(self)`;

const msOf = (url = '') => Number(/ms=([\d.]+)/.exec(url)?.[1]);
const ROUTES: Record<string, Route> = {
  '/wait': ({ url }, response) => setTimeout(() => response.end('{}'), msOf(url)),
  '/picture': ({ url }, response) => {
    response.setHeader('content-type', 'image/svg+xml');
    setTimeout(() => response.end('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'), msOf(url));
  },
  '/parts': ({ url }, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n');
    setTimeout(() => response.end('event: last\ndata: last\n\n'), msOf(url));
  },
  '/module.js': ({ url }, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(), msOf(url)),
  '/worker.js': (_request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(WORKER),
};

/** A page with a button for each handler, whose id is its key. The limit on a wait is the default. */
export async function openWith(
  handlers: Record<string, string>,
  { script = '', routes = {}, options = {} }: { script?: string; routes?: object; options?: SessionOptions } = {},
) {
  const buttons = Object.keys(handlers).map((id) => `<button id=${id}>${id}</button>`);
  const listeners = Object.entries(handlers).map(([id, body]) => `${id}.onclick = async () => { ${body} };`);
  const html = `${buttons.join('')}<p id=out>Nothing yet</p><p id=note></p><p id=clock></p><p id=count></p>
    <div id=box style="width: 9px; height: 9px"></div><script>${PRELUDE}\n${listeners.join('\n')}\n${script}</script>`;
  const tab = await open({ ...ROUTES, '/': '', '/app': html, ...routes }, { limits: { settleMs: 3000 }, ...options });
  const sockets = new WebSocketServer({ server: tab.server.server }).on('connection', (socket) => {
    socket.on('message', (data) => {
      if (String(data).endsWith('ack')) socket.send('ack');
      setTimeout(() => socket.send('reply'), Number.parseFloat(String(data)));
    });
  });
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
  });
  const load = async () => {
    const result = await tab.call('navigate_page', { type: 'url', url: `${tab.server.url}/app` });
    await tab.page.waitForFunction('socket.readyState === 1');
    return result;
  };
  const click = async (id: string) => (await tab.call('click_element', { selector: `#${id}` })).text;
  return { ...tab, loaded: (await load()).text, load, click, sockets };
}
