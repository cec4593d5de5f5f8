import { BrowserSession, memoryStorage, type SessionOptions, type ToolResult } from 'tabwarden';
import { onTestFinished } from 'vitest';
import { sharedBrowser } from './browser.js';
import { folder } from './folder.js';
import { type Route, serve } from './server.js';

/** A session for one test, which answers yes, and is patient with a busy machine. `browser: {}` starts one of its own. */
export async function launch(options: SessionOptions = {}) {
  const session = await BrowserSession.launch({
    storage: memoryStorage(),
    confirm: () => ({ allow: true }),
    ...options,
    workspace: { root: options.workspace?.root ?? (await folder()), ...options.workspace },
    browser: options.browser ?? { instance: await sharedBrowser() },
    limits: { actionTimeoutMs: 20_000, settleMs: 10_000, ...options.limits },
  });
  onTestFinished(() => session.close());
  return session;
}

/** The ref of the control that is shown as `control`, such as `button "Save"`. */
export function refOf(text: string, control: string, nth = 0) {
  const ref = text.split(`${control} [`)[nth + 1]?.split(']')[0];
  if (!ref) throw new Error(`There is no ${control} in:\n${text}`);
  return ref;
}

/** Serves HTML, or routes, and opens `/` in a new session. */
export async function open(site: string | Record<string, Route>, options?: SessionOptions) {
  const server = await serve(typeof site === 'string' ? { '/': site } : site);
  const session = await launch(options);
  const { pageId, text, data } = await session.openBrowserPage({ url: server.url });
  return {
    session,
    server,
    pageId,
    text,
    snapshot: data.snapshot,
    page: session.page(pageId),
    /** A ref from the first snapshot. */
    ref: (control: string, nth = 0) => refOf(text, control, nth),
    /** A call on this page. */
    call: (tool: string, args: object = {}): Promise<ToolResult> => session.call(tool, { pageId, ...args }),
  };
}
