import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BrowserSession, memoryStorage } from 'tabwarden';
import { afterAll, beforeAll } from 'vitest';
import { sharedBrowser } from '../support/browser.js';
import { withoutNumbers } from './tab.js';

/** Gives the snapshot of a page that is only read, with `[e]` for each ref. A file's tests share a tab, which is much quicker. */
export function snapshotsInOneTab() {
  let html = '';
  let session: BrowserSession;
  let pageId: string | undefined;
  const server = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${html}`),
  );

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    session = await BrowserSession.launch({
      browser: { instance: await sharedBrowser() },
      storage: memoryStorage(),
      dataStorage: 'ephemeral',
      confirm: () => ({ allow: true }),
      limits: { actionTimeoutMs: 20_000, resultChars: Number.POSITIVE_INFINITY },
    });
  });
  afterAll(async () => {
    await session.close();
    server.close().closeAllConnections();
  });

  return async (page: string) => {
    html = page;
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const result = await (pageId ? session.navigatePage({ pageId, type: 'reload' }) : session.openBrowserPage({ url }));
    pageId = result.pageId;
    return withoutNumbers(result.data.snapshot);
  };
}
