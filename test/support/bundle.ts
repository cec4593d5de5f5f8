import { join } from 'node:path';
import { build } from 'esbuild';
import type { Route } from './server.js';

/**
 * Routes for `serve` that run a small app built from real libraries. `source` is a module, with JSX for React, that may
 * import any installed package and its CSS. It runs after `html` has been parsed.
 */
export async function app(source: string, html = '<div id="root"></div>'): Promise<Record<string, Route>> {
  const { outputFiles } = await build({
    stdin: { contents: source, loader: 'jsx', resolveDir: join(import.meta.dirname, '..') },
    bundle: true,
    write: false,
    outfile: 'app.js',
    format: 'esm',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'error',
  });
  const file = (extension: string, type: string): Route => {
    const body = outputFiles.find(({ path }) => path.endsWith(extension))?.contents;
    return (_request, response) => response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(body);
  };
  return {
    '/': `<title>App</title><link rel="stylesheet" href="/app.css"><script type="module" src="/app.js"></script>${html}`,
    '/app.js': file('.js', 'text/javascript'),
    '/app.css': file('.css', 'text/css'),
  };
}
