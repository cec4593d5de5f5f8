import { createServer } from 'node:http';

/** Shows whose page it is three ways, so that a leak of a tab, a cookie or localStorage shows in a result. */
const page = (owner, cookie, number) => `<!doctype html><title>${owner} ${number}</title>
<h1>${owner}</h1><p>Cookie: ${cookie} <p id=stored></p>
<button id=count onclick="this.textContent = 'Count ' + ++clicks">Count</button>
<button id=fetch onclick="fetch('/slow').then((answer) => answer.text()).then((text) => out.textContent = text)">Fetch</button>
<button id=error onclick="console.error('${owner}'); fetch('/absent')">Error</button>
<button id=alert onclick="alert('${owner}')">Alert</button>
<button id=confirm onclick="setTimeout(() => out.textContent = confirm('${owner}'))">Confirm</button>
<button id=popup onclick="window.open(location.href)">Popup</button>
<a id=next href="/${owner}/${number + 1}">Next</a> <a id=file href=/file>File</a>
<input id=text aria-label=Text><select id=size aria-label=Size><option>S<option>M</select>
<p id=out></p><iframe srcdoc="<button>In a frame</button>"></iframe>
<script>var clicks = 0; stored.textContent = localStorage.owner ??= '${owner}'</script>`;

export async function startSite() {
  const server = createServer(({ url, headers }, response) => {
    const [, owner, number] = url.split('/');
    if (owner === 'slow') setTimeout(() => response.end(String(Date.now())), 100);
    else if (owner === 'file') response.writeHead(200, { 'content-disposition': 'attachment' }).end('a file');
    else if (number === undefined) response.writeHead(404).end();
    else {
      response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': `${owner}=1; Path=/` });
      response.end(page(owner, headers.cookie ?? 'none', Number(number)));
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
