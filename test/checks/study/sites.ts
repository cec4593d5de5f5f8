import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { BrowserSession, memoryStorage, type SessionOptions } from 'tabwarden';
import { APPS } from '../../apps/apps/index.js';
import { SESSION_OPTIONS, startApp } from '../../apps/support/app.js';
import { Driver } from '../../apps/support/driver.js';
import { bootstrap } from '../../fidelity/pages/bootstrap.js';
import { elementPlus } from '../../fidelity/pages/element-plus.js';
import { filesOf, swagger } from '../../fidelity/pages/files.js';
import { mui } from '../../fidelity/pages/mui.js';
import { shoelace } from '../../fidelity/pages/shoelace.js';
import type { Route } from '../../support/server.js';

export type Visit = (session: BrowserSession, pageId: string, name: string) => Promise<void>;
type Site = (visit: Visit) => Promise<void>;

const MANUAL = '/usr/share/doc/python3.11/html';
const MANUAL_PAGES = ['/index.html', '/tutorial/introduction.html', '/library/json.html', '/faq/general.html'];
/** With this, a dev server fetches nothing from the web. */
const OFFLINE = {
  NEXT_TELEMETRY_DISABLED: '1',
  NG_CLI_ANALYTICS: 'false',
  NODE_OPTIONS: `--import=${new URL('../../frameworks/loopback-only.mjs', import.meta.url)}`,
};

async function inSession(options: SessionOptions, work: (session: BrowserSession) => Promise<void>) {
  const limits = { actionTimeoutMs: 30_000 };
  const session = await BrowserSession.launch({ ...SESSION_OPTIONS, storage: memoryStorage(), limits, ...options });
  await work(session).finally(() => session.close());
}

const served =
  (name: string, routesOf: () => Promise<Record<string, Route>>, paths = ['/']): Site =>
  async (visit) => {
    const routes = await routesOf();
    const server = createServer((request, response) => {
      const route = routes[request.url ?? ''] ?? routes['*'];
      if (typeof route === 'function') route(request, response);
      else
        response
          .writeHead(route ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
          .end(`<!doctype html>${route}`);
    });
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await inSession({}, async (session) => {
      for (const path of paths)
        await visit(session, (await session.openBrowserPage({ url: origin + path })).pageId, `${name} ${path}`);
    }).finally(() => server.close());
  };

const application =
  (app: (typeof APPS)[number]): Site =>
  async (visit) => {
    const { url, stop } = await startApp(app);
    await inSession({}, async (session) => {
      const page = new Driver(session, url);
      await app.signIn?.(page);
      for (const [path, [text]] of Object.entries(app.pages)) {
        // A move within one document would keep the faults that were planted in it.
        if (page.pageId) await session.page(page.pageId).goto('about:blank');
        await page.goto(path);
        await page.waitFor(text);
        await visit(session, page.pageId, `${app.name} ${path}`);
      }
    }).finally(stop);
  };

/** An installed project, previewed by its folder. */
export const project =
  (folder: string): Site =>
  (visit) => {
    return inSession({ workspace: { root: folder }, preview: { env: OFFLINE } }, async (session) =>
      visit(session, (await session.openLocalPreview({ path: '.' })).pageId, basename(folder)),
    );
  };

export const SITES: Record<string, Site> = {
  manual: served('manual', async () => filesOf(MANUAL), MANUAL_PAGES),
  ...Object.fromEntries(
    Object.entries({ swagger, bootstrap, mui, elementPlus, shoelace }).map(([name, routes]) => [
      name,
      served(name, routes),
    ]),
  ),
  ...Object.fromEntries(APPS.map((app) => [app.name, application(app)])),
};
