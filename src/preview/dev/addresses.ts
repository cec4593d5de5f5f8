import { readFile } from 'node:fs/promises';
import { parseUrl } from '../../common/url.js';

export interface PrintedAddress {
  url: URL;
  /** Labelled as the dev server's own, as in `Local: http://localhost:5173/`. */
  labelled: boolean;
}

const LOOPBACK = String.raw`(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\]`;
const ADDRESS = new RegExp(
  String.raw`(?<![\w./@-])(?:(https?)://)?(${LOOPBACK})(:\d{1,5})(?![\w@]|\.\w)(/[^\s'"<>,)]*)?`,
  'gi',
);
const BARE_PORT = /\b(?:listening|running|started|ready|serving)\b.*\bport:? (\d{2,5})\b/i;
const SOMEONE_ELSES =
  /\bprox(?:y|ying|ied)\b|\bin use\b|\balready\b|EADDRINUSE|ECONNREFUSED|\bdebugger\b|\binspector\b/i;

/** The loopback addresses in a line of a server's output. Others, such as a link to a manual, are never opened. */
export function addressesIn(line: string): PrintedAddress[] {
  const words = line.replace(/\S*:\/\/\S*/g, '');
  // An echoed script, such as "> serve --api http://localhost:4000", is not the server speaking.
  if (SOMEONE_ELSES.test(words) || /^[>$] (?!local|ready|listening|server)/i.test(line)) return [];
  const addresses = [...line.matchAll(ADDRESS)].map(([, scheme = 'http', host = '', port, path = '/']) => {
    const name = ['0.0.0.0', '[::]'].includes(host) ? 'localhost' : host;
    return `${scheme}://${name}${port}${path.replace(/\.$/, '')}`;
  });
  const barePort = BARE_PORT.exec(line)?.[1];
  if (barePort && !line.includes('://')) addresses.push(`http://localhost:${barePort}/`);
  const labelled = /\b(?:local|loopback)\b/i.test(words);
  return addresses.flatMap((address) => parseUrl(address) ?? []).map((url) => ({ url, labelled }));
}

/** The port of each listening socket, by the socket's id. Linux alone tells this cheaply; elsewhere it is empty. */
export async function listeningSockets(): Promise<Map<string, number>> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const rows = tables.flatMap((table) => table.split('\n')).map((row) => row.trim().split(/\s+/));
  const listening = rows.filter((row) => row[3] === '0A');
  return new Map(listening.map((row) => [row[9] ?? '', Number.parseInt(row[1]?.split(':')[1] ?? '', 16)]));
}

/** Whether all that listens on the address's port did so before the server started, and so is another program. */
export async function wasTakenBefore(url: URL, before: Map<string, number>): Promise<boolean> {
  const sockets = [...(await listeningSockets())].filter(([, port]) => port === Number(url.port));
  return sockets.length > 0 && sockets.every(([id]) => before.has(id));
}
