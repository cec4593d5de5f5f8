// The transport: one stream out to each window, and commands in. An IDE would use its own message channel.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { startWorkbench } from './workbench.mjs';

const PACKAGE = dirname(createRequire(import.meta.url).resolve('tabwarden/package.json'));
const own = (name) => new URL(`public/${name}`, import.meta.url);
const SCRIPTS = ['api.js', 'dom.js', 'panel.js', 'parts.js', 'screen.js'];
const FILES = {
  '/': [own('index.html'), 'text/html'],
  '/panel.css': [own('panel.css'), 'text/css'],
  ...Object.fromEntries(SCRIPTS.map((name) => [`/${name}`, [own(name), 'text/javascript']])),
  '/viewer.js': [join(PACKAGE, 'dist/viewer.js'), 'text/javascript'],
};
const NO_TOKEN = 'This address lacks this run’s token. Open the whole URL that the panel printed, with what follows #.';
const POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; require-trusted-types-for 'script'";

export async function startPanel(options) {
  const workbench = await startWorkbench(options);
  const token = randomBytes(24).toString('base64url');

  function hasToken(request) {
    const [given, expected] = [request.headers.authorization ?? '', `Bearer ${token}`].map((text) => Buffer.from(text));
    return given.length === expected.length && timingSafeEqual(given, expected);
  }

  async function route(request, response) {
    const { pathname } = new URL(request.url, 'http://panel');
    if (Object.hasOwn(FILES, pathname)) {
      const [file, type] = FILES[pathname];
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'content-security-policy': POLICY });
      return response.end(await readFile(file));
    }
    // Any page in any browser on this machine, the agent's too, can send requests here. None has the token.
    if (!hasToken(request)) return response.writeHead(401).end(NO_TOKEN);
    // One stream for everything, since a browser keeps only six connections to a server for all its windows.
    if (pathname === '/events') {
      const send = (value) => new Promise((resolve) => response.write(`${JSON.stringify(value)}\n`, resolve));
      return once(response, 'close').then(await workbench.openWindow(send));
    }
    const name = pathname.slice(1);
    if (request.method !== 'POST' || !Object.hasOwn(workbench.commands, name)) return response.writeHead(404).end();
    response.end(JSON.stringify((await workbench.commands[name](await json(request))) ?? {}));
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error) => {
      response.statusCode = 400;
      response.end(error.message);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    // A browser keeps the fragment to itself, so the token is in no log and no Referer.
    url: `http://127.0.0.1:${server.address().port}/#${token}`,
    workbench,
    async close() {
      server.close();
      server.closeAllConnections();
      await workbench.close();
    },
  };
}
