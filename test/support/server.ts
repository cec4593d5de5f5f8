import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export type Route = string | ((request: IncomingMessage, response: ServerResponse) => unknown);

/** A loopback server for one test. A string route is served as HTML; `*` takes every other path. */
export async function serve(routes: Record<string, Route>) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    const route = routes[request.url?.split('?')[0] ?? ''] ?? routes['*'];
    if (typeof route === 'function') return void route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(route === undefined ? 'Not found' : `<!doctype html>${route}`);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests, server };
}

/** A route that answers after a delay, as a slow back end does. */
export function slow(ms: number, body: string): Route {
  return (_request, response) => setTimeout(() => response.end(body), ms);
}
