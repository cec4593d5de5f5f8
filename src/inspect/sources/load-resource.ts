import type { CdpTarget } from '../../browser/collectors/cdp-targets.js';
import type { Tab } from '../../browser/tab/tab.js';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';

export const MAX_RESOURCE_BYTES = 10_000_000;
const LOAD_MS = 15_000;
const CHUNK_BYTES = 1_000_000;

/**
 * The text of a script or a source map. The browser fetches it, so it passes the same filter as the page's own requests,
 * redirects included. Nothing if it is denied, missing, too large or too slow.
 */
export async function loadResource(tab: Tab, url: string): Promise<string | undefined> {
  if (url.startsWith('data:')) return url.length > MAX_RESOURCE_BYTES ? undefined : (await fetch(url)).text();
  if (!mayLoad(tab, url)) return undefined;
  const { session } = await tab.connection.link();
  const { targetInfo } = await session.send('Target.getTargetInfo');
  const options = { disableCache: true, includeCredentials: true };
  const { resource } = await session.send(
    'Network.loadNetworkResource',
    { frameId: targetInfo.targetId, url, options },
    { timeout: LOAD_MS },
  );
  const handle = resource.stream;
  if (!handle) return undefined;
  return readStream(session, handle).finally(() => session.send('IO.close', { handle }).catch(ignore));
}

/** A page chooses these URLs, so one from the internet may not send us anywhere but to its own origin. */
function mayLoad({ environment, url: pageUrl }: Tab, url: string): boolean {
  if (!/^https?:/.test(url) || environment.decideHost(url).effect === 'deny') return false;
  return environment.isLocal(pageUrl) || parseUrl(url)?.origin === parseUrl(pageUrl)?.origin;
}

async function readStream(session: CdpTarget, handle: string): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  for (let bytes = 0; bytes <= MAX_RESOURCE_BYTES; ) {
    const { data, base64Encoded, eof } = await session.send('IO.read', { handle, size: CHUNK_BYTES });
    const chunk = Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
    chunks.push(chunk);
    bytes += chunk.length;
    if (eof) return Buffer.concat(chunks).toString();
  }
  return undefined;
}
