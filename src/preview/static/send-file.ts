import { isUtf8 } from 'node:buffer';
import type { ReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import { basename, dirname } from 'node:path';
import type { Request, Response } from 'polka';
import sirv from 'sirv';
import { isHtml } from '../paths.js';

/** Sends exactly this file. sirv supplies types and ranges; which file to send is never left to it. */
export async function sendFile(file: string, request: Request, response: Response): Promise<void> {
  // sirv would declare UTF-8, which overrules the page's own <meta charset>.
  if (isHtml(file) && !isUtf8(await readFile(file))) response.setHeader('content-type', 'text/html');
  if (/\.cjs$/i.test(file)) response.setHeader('content-type', 'text/javascript');
  if (/\.(?:gz|br)$/.test(file)) sendAsArchive(file, response);
  if (!isSimpleRange(request.headers.range)) delete request.headers.range;

  let length = 0;
  response.once('pipe', (source: ReadStream) => {
    // sirv hears no read errors, and a file that is saved while it is sent breaks the promised length.
    source.on('error', () => response.destroy());
    source.prependListener(
      'end',
      () => response.statusCode === 200 && source.bytesRead !== length && response.destroy(),
    );
    response.on('close', () => source.destroy());
  });
  // sirv's own decoding cannot yield "#" or "?", so it is handed the name already parsed.
  request._parsedUrl = { ...request._parsedUrl, raw: request.url, pathname: `/${encodeURI(basename(file))}` };
  const setHeaders = (_response: unknown, _path: string, stats: { size: number }): void => {
    length = stats.size;
  };
  sirv(dirname(file), { dev: true, extensions: [], setHeaders })(request, response);
}

/** sirv takes such a file for a compressed copy of another, and has the browser unpack it. It has no option against that. */
function sendAsArchive(file: string, response: Response): void {
  response.setHeader('content-type', file.endsWith('.gz') ? 'application/gzip' : 'application/octet-stream');
  const writeHead = response.writeHead.bind(response);
  response.writeHead = ((status: number, { 'Content-Encoding': _encoding, ...headers }: OutgoingHttpHeaders = {}) =>
    writeHead(status, headers)) as Response['writeHead'];
}

/** The only forms that sirv reads rightly. The others get the whole file, as HTTP allows. */
function isSimpleRange(range = ''): boolean {
  const [, start, end] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(range) ?? [];
  return start !== undefined && (end === '' || Number(end) >= Number(start));
}
