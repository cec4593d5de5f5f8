import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import * as tabwarden from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { onTestFinished, vi } from 'vitest';
import { generateImage } from '../../examples/host-tools/generate-image.js';
import { webSearch } from '../../examples/host-tools/web-search.js';
import { sharedBrowser } from '../support/browser.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';

const SHOP = `<title>Draft</title><ul><li>Desk lamp</li></ul>
  <button onclick="document.querySelector('ul').innerHTML += '<li>Floor lamp'">More</button>
  <a href="#a">Lamps</a> <a href="#b">Desks</a> <button draggable="true">Order</button>
  <input type="password" aria-label="Password"> <button>A</button> <button>B</button> <button>C</button>
  <button style="width: 300px; height: 300px" ondragover="return false" ondrop="this.append('Dropped')">Basket</button>`;

/** What the docs' code blocks take for granted: a session with a page open, a workspace, and the host's own parts. */
export async function blockContext() {
  const { url } = await serve({ '*': SHOP });
  const root = await folder({ 'index.html': SHOP, 'apps/web/index.html': SHOP, '.vscode/settings.json': '{}' });
  const confirm: tabwarden.ConfirmAdapter = () => ({ allow: true });
  const instance: Browser = await sharedBrowser();
  const launch = tabwarden.BrowserSession.launch.bind(tabwarden.BrowserSession);
  const spy = vi.spyOn(tabwarden.BrowserSession, 'launch').mockImplementation(async (options = {}) => {
    const session = await launch({
      confirm,
      ...options,
      storage: tabwarden.memoryStorage(),
      workspace: { root },
      browser: { ...options.browser, instance },
      limits: { actionTimeoutMs: 20_000 },
    });
    onTestFinished(() => session.close());
    return session;
  });
  onTestFinished(() => spy.mockRestore());
  const session = await tabwarden.BrowserSession.launch();
  const { pageId } = await session.openBrowserPage({ url });
  const channel = {
    send: (_message: unknown) => {},
    on: (_name: string, _listener: (message: Message) => unknown) => {},
  };
  return {
    ...tabwarden,
    ...{ workspaceTools, webSearch, generateImage, chromium, session, pageId, confirm, url },
    signal: new AbortController().signal,
    ask: async (_message: string) => true,
    upload: async (path: string, _options: object) => `https://example.com/${path}`,
    readFile: (path: string) => readFile(join(root, path)),
    writeFile: async (path: string, text: string) => {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), text);
    },
    secretFromKeychain: randomBytes(32),
    dir: join(root, 'store'),
    messages: [] as { role: string; content: string }[],
    client: undefined as unknown as Parameters<typeof tabwarden.mcpTools>[0]['client'],
    webview: channel,
    host: channel,
    clipboard: { writeText: (_text: string) => {} },
    view: { getURL: () => '', reload() {}, executeJavaScript(_code: string) {}, async loadURL(_url: string) {} },
    ...{ before: 'a\nb', after: 'a\nc', fixed: '', value: 'dummy-password', username: 'ann', password: 'dummy' },
  };
}

type Message = tabwarden.LiveInput & { frame?: tabwarden.LiveFrame; prompt?: tabwarden.LivePrompt };

export type BlockContext = Awaited<ReturnType<typeof blockContext>>;
