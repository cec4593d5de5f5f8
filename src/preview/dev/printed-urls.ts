import { parseUrl } from '../../common/url.js';

export interface PrintedUrl {
  url: URL;
  /** Labelled as the dev server's own, as in `Local: http://localhost:5173/`. */
  labelled: boolean;
}

const LOOPBACK = String.raw`(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\]`;
const LOOPBACK_URL = new RegExp(
  String.raw`(?<![\w./@-])(?:(https?)://)?(${LOOPBACK})(:\d{1,5})(?![\w@]|\.\w)(/[^\s'"<>,)]*)?`,
  'gi',
);
const BARE_PORT = /\b(?:listening|running|started|ready|serving)\b.*\bport:? (\d{2,5})\b/i;
const SOMEONE_ELSES =
  /\bprox(?:y|ying|ied)\b|\bin use\b|\balready\b|EADDRINUSE|ECONNREFUSED|\bdebugger\b|\binspector\b/i;

/** The loopback URLs in a line of a server's output. Others, such as a link to a manual, are never opened. */
export function urlsIn(line: string): PrintedUrl[] {
  const words = line.replace(/\S*:\/\/\S*/g, '');
  // An echoed script, such as "> serve --api http://localhost:4000", is not the server speaking.
  if (SOMEONE_ELSES.test(words) || /^[>$] (?!local|ready|listening|server)/i.test(line)) return [];
  const urls = [...line.matchAll(LOOPBACK_URL)].map(([, scheme = 'http', host = '', port, path = '/']) => {
    const name = ['0.0.0.0', '[::]'].includes(host) ? 'localhost' : host;
    return `${scheme}://${name}${port}${path.replace(/\.$/, '')}`;
  });
  const barePort = BARE_PORT.exec(line)?.[1];
  if (barePort && !line.includes('://')) urls.push(`http://localhost:${barePort}/`);
  const labelled = /\b(?:local|loopback)\b/i.test(words);
  return urls.flatMap((text) => parseUrl(text) ?? []).map((url) => ({ url, labelled }));
}
