import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Route } from '../support/server.js';

const HOME = `<title>Shop</title>
<style>@media (prefers-color-scheme: dark) { body { color: rgb(1, 2, 3) } }</style>
<h1>Lamps</h1>
<a href="/next?from=home">Next page</a> <a href="/report.csv">Report</a>
<label>Name <input id="name" placeholder="Your name"></label>
<label><input type="checkbox" id="gift"> Gift wrap</label>
<select id="size" aria-label="Size"><option value="s">Small<option value="m">Medium<option value="l">Large</select>
<input type="file" id="file" multiple>
<img alt="Company logo" title="Home" width="10" height="10" src="data:,">
<ul>
  <li data-testid="row" data-price="10">Desk lamp <button>Buy</button>
  <li data-testid="row" data-price="25">Floor lamp <button>Buy</button> <b>sale</b>
  <li data-testid="row" data-price="7" hidden>Bulb <button>Buy</button>
</ul>
<button id="load" onclick="fetch('/api/items').then((r) => r.text(), () => 'failed').then((t) => (out.value = t))">Load</button>
<button id="post" onclick="fetch('/echo', { method: 'POST', body: JSON.stringify({ n: 1 }) }).then((r) => r.text()).then((t) => (out.value = t))">Post</button>
<button id="later" onclick="setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p id=late>Late</p>'), 50)">Later</button>
<button id="ask" onclick="out.value = prompt('Colour?', 'red')">Ask</button>
<output id="out"></output>
<div id="drag" draggable="true">Drag me</div>
<div id="zone" ondragover="event.preventDefault()" ondrop="out.value = 'dropped'">Zone</div>
<div id="pad" style="position: fixed; right: 0; top: 0; width: 100px; height: 100px; overflow: auto"><p style="height: 900px"></p></div>
<script>
  const seen = [];
  for (const type of ['mousedown', 'mouseup', 'dblclick', 'contextmenu', 'keydown', 'ping'])
    addEventListener(type, (event) => seen.push([type, event.key ?? event.detail].join(' ')));
  for (const button of document.querySelectorAll('li button'))
    button.onclick = () => (out.value = 'bought ' + button.parentNode.dataset.price);
</script>`;

export function echo(request: IncomingMessage, response: ServerResponse) {
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => {
    const { method, url, headers } = request;
    response.end(JSON.stringify({ method, url, body, type: headers['content-type'], extra: headers['x-extra'] }));
  });
}

export function redirect(status: number, location: string): Route {
  return (_request, response) => response.writeHead(status, { location }).end();
}

/** A small site with one of everything that Playwright code touches. */
export const SHOP: Record<string, Route> = {
  '/': HOME,
  '/framed': '<iframe name="child" src="/child"></iframe>',
  '/next': '<title>Next</title><h1>Second</h1>',
  '/child': `<button onclick="this.textContent = 'Paid'">Pay</button><input aria-label="Note"><iframe src="/next"></iframe>`,
  '/api/items': (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/json', 'x-total': '2' }).end('{"items":["a","é"]}'),
  '/report.csv': (_request, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('a,b'),
  '/echo': echo,
  '/moved': redirect(302, '/echo?moved'),
  '/kept': redirect(307, '/echo?kept'),
  '/loop': redirect(302, '/loop'),
  '/favicon.ico': '',
};
