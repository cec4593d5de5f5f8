import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import sirv from 'sirv';

const PYTHON_DOCS = process.env.PYTHON_DOCS ?? '/usr/share/doc/python3.11/html';

/** Something to click on a large page, and a way for the benchmark to have the page built anew behind a tool's back. */
const CONTROLS = `
<p><button onclick="this.nextSibling.textContent = 'Saved ' + ++saves + ' times'">Save</button><span>Not saved</span></p>
<script>
  var saves = 0;
  new EventSource('/rebuilds' + location.search).onmessage = () => {
    document.body.replaceWith(document.body.cloneNode(true));
    requestAnimationFrame(() => requestAnimationFrame(() => fetch('/rebuilt')));
  };
</script>`;

/** Serves the benchmark's pages on loopback while `work` runs. */
export async function withSite(work) {
  const signals = new EventEmitter();
  const routes = {
    '/table': (query) => tablePage(Number(query.get('rows'))),
    '/document/library/stdtypes.html': async () =>
      (await readFile(join(PYTHON_DOCS, 'library/stdtypes.html'), 'utf8')).replace('<body>', `<body>${CONTROLS}`),
    '/todo': () => '<!doctype html><title>To do</title><div id="root"></div><script src="/todo.js"></script>',
    '/todo.js': () => todoApp,
    '/settle': () => readFile(join(import.meta.dirname, 'settle.html')),
    '/slow': (query) => new Promise((resolve) => setTimeout(resolve, Number(query.get('ms')), '')),
    '/rebuilt': () => void signals.emit('rebuilt'),
    '/favicon.ico': () => '',
  };
  const todoApp = await bundle('todo.jsx');
  const documentFiles = existsSync(PYTHON_DOCS) ? sirv(PYTHON_DOCS, { dev: true }) : undefined;
  const openPages = new Map();

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/rebuilds') {
      openPages.set(searchParams.get('for'), response);
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    } else if (pathname in routes) {
      response.setHeader('content-type', `text/${pathname.endsWith('.js') ? 'javascript' : 'html'}; charset=utf-8`);
      response.end(await routes[pathname](searchParams));
    } else {
      request.url = request.url.replace('/document', '');
      documentFiles(request, response);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  try {
    return await work({
      todo: `${origin}/todo`,
      settle: `${origin}/settle`,
      table: (rows) => `${origin}/table?rows=${rows}`,
      get document() {
        if (!documentFiles) throw new Error('Install python3.11-doc, or set PYTHON_DOCS to the folder of its HTML.');
        return `${origin}/document/library/stdtypes.html`;
      },
      /**
       * Replaces every element of a large page with a copy, so that nothing a tool has cached is of use. It is the newest
       * page whose URL has `name` as its `for` parameter.
       */
      async rebuild(name = null) {
        openPages.get(name).write('data: now\n\n');
        await once(signals, 'rebuilt', { signal: AbortSignal.timeout(120_000) });
      },
    });
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

function tablePage(rows) {
  const customers = ['Ann Lee', 'Boris Orlov', 'Chidi Okafor', 'Dana Weiss', 'Emil Novak', 'Farah Aziz', 'Goro Sato'];
  const states = ['paid', 'shipped', 'pending'];
  const row = (_, index) => {
    const cells = [index + 1, customers[index % 7], `$${(index * 37) % 900}.50`, states[index % 3]];
    return `<tr><td>${cells.join('<td>')}<td><button>Refund</button>`;
  };
  return `<!doctype html><title>Orders</title><body>${CONTROLS}
    <h1>Orders</h1>
    <button onclick="const [body] = document.querySelector('table').tBodies; body.append(...[...body.rows].reverse())">Reverse</button>
    <table><thead><tr><th>Id<th>Customer<th>Total<th>Status<th>Action<tbody>${Array.from({ length: rows }, row).join('')}</table>
    <p>End of orders</p>`;
}

async function bundle(file) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, file)],
    bundle: true,
    write: false,
    minify: true,
    jsx: 'automatic',
  });
  return outputFiles[0].text;
}
