import type { SessionOptions } from 'tabwarden';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

/** The middle of each control, which the page's style fixes. */
export const AT = {
  name: { x: 100, y: 20 },
  order: { x: 100, y: 60 },
  password: { x: 100, y: 100 },
  away: { x: 100, y: 140 },
  clear: { x: 100, y: 180 },
  popup: { x: 100, y: 220 },
  pad: { x: 100, y: 260 },
};

/** A shop that logs the input that its pad gets, and links to a denied server. */
export async function nativeSite(options: SessionOptions = {}) {
  const denied = await serve({ '/': 'Forbidden fruit' });
  const { url } = await serve({
    '/': `<title>Shop</title><style>body { margin: 0; height: 3000px } body > * { display: block; box-sizing: border-box; width: 200px; height: 40px }</style>
      <input id=who aria-label=Name>
      <button onclick="out.textContent = 'Ordered for ' + who.value; console.error('Low stock')">Order</button>
      <input id=pin type=password aria-label=Password value=dummy-pin-4711>
      <a href="${denied.url}">Away</a>
      <button onclick="out.textContent = 'Reason: ' + prompt('Why?')">Clear</button>
      <a href=/help target=_blank>Help</a>
      <div id=pad role=button tabindex=0>Pad</div>
      <label><input type=checkbox>Gift</label> <input type=file aria-label=Photo onchange="out.textContent = this.files[0].name">
      <a href=/receipt>Receipt</a> <output id=out></output> <button style="margin-top: 2000px">Last</button>
      <script>log = [];
        for (const type of ['mousedown', 'mouseup', 'dblclick', 'keydown', 'keyup']) pad.addEventListener(type, (event) =>
          log.push([type, event.key ?? event.button, event.detail > 2 && 'x3', event.shiftKey && 'shift'].filter((part) => part !== false).join(' ')));
        pad.oncontextmenu = () => false</script>`,
    '/help':
      '<title>Help</title><button style="position: fixed; inset: 0" onclick="document.title = \'Thanks\'">Thank</button>',
    '/receipt': (_request, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('Paid'),
  });
  const policy = { network: { filter: true, deniedDomains: [`127.0.0.1:${denied.port}`] }, ...options.policy };
  return { url, denied, session: await launch({ ...options, policy }) };
}
