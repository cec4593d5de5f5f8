import type { Route } from '../support/server.js';

const add = (html: string) => `document.body.insertAdjacentHTML('beforeend', \`${html}\`)`;
const peer = (server: string) => `
  const peer = (globalThis.peers ??= []).at(peers.push(new RTCPeerConnection({ iceServers: [${server}] })) - 1);
  peer.createDataChannel('');
  peer.setLocalDescription()`;

/** Scripts by which a page can reach a TCP server. `{url}` and `url` are its address, `{host}` its host and port. */
export const TCP_ROUTES: Record<string, string> = {
  image: add('<img src="{url}">'),
  'style sheet': add('<link rel=stylesheet href="{url}">'),
  'CSS image': add('<p style="background: url({url})">a</p>'),
  font: 'new FontFace("a", `url({url})`).load()',
  media: add('<video autoplay muted src="{url}"></video>'),
  script: 'import(url)',
  frame: add('<iframe src="{url}"></iframe>'),
  'sandboxed frame': add('<iframe sandbox srcdoc="<img src={url}>"></iframe>'),
  'frame that refreshes': add('<iframe srcdoc="<meta http-equiv=refresh content=0;{url}>"></iframe>'),
  'redirected frame': add('<iframe src="/redirect?{url}"></iframe>'),
  'redirected fetch': 'fetch(`/redirect?{url}`)',
  form: `${add('<iframe name=sink></iframe><form id=f method=post target=sink action="{url}"></form>')}; f.submit()`,
  fetch: 'fetch(url)',
  'fetch over TLS': 'fetch(`https://{host}/`)',
  'IPv4-mapped address': 'fetch(url.replace("127.0.0.1", "[::ffff:127.0.0.1]"))',
  beacon: 'navigator.sendBeacon(url)',
  WebSocket: 'new WebSocket(`ws://{host}/`)',
  'event stream': 'new EventSource(url)',
  worker: 'new Worker(`/worker.js?{url}`)',
  'shared worker': 'globalThis.shared = new SharedWorker(`/worker.js?{url}`)',
  'service worker': 'navigator.serviceWorker.register(`/worker.js?{url}`)',
  popup: 'open(url)',
  prefetch: add('<link rel=prefetch href="{url}">'),
  preload: add('<link rel=preload as=fetch href="{url}">'),
  'WebRTC over TCP': peer('{ urls: `turn:{host}?transport=tcp`, username: "a", credential: "a" }'),
};

/** Chromium takes these only in a profile on disk. */
export const SPECULATIVE_ROUTES: Record<string, string> = {
  preconnect: add('<link rel=preconnect href="{url}">'),
  'speculation rules': `document.head.append(Object.assign(document.createElement('script'), {
    type: 'speculationrules', text: JSON.stringify({ prefetch: [{ urls: [url] }] }) }))`,
};

export const UDP_ROUTES: Record<string, string> = {
  'WebRTC STUN': peer('{ urls: `stun:{host}` }'),
  'WebRTC TURN': peer('{ urls: `turn:{host}`, username: "a", credential: "a" }'),
  WebTransport: 'new WebTransport(`https://{host}/`)',
};

/** A site whose front page tries each script on its own port. */
export function leakySite(attempts: { script: string; port: number }[]): Record<string, Route> {
  const scripts = attempts.map(({ script, port }) =>
    `<script>{ const url = '{url}'; ${script}; tried++ }</script>`
      .replaceAll('{url}', 'http://{host}/')
      .replaceAll('{host}', `127.0.0.1:${port}`),
  );
  const target = (url = '') => url.slice(url.indexOf('?') + 1);
  return {
    '/': `<body><script>var tried = 0</script>${scripts.join('')}`,
    '/redirect': (request, response) => response.writeHead(302, { location: target(request.url) }).end(),
    '/worker.js': (request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(`fetch('${target(request.url)}')`),
  };
}
