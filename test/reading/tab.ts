import { type Route, serve } from '../support/server.js';
import { launch, refOf } from '../support/session.js';

/** What lies inside a result's fence, without the title and the address. */
export function pageText(result: string) {
  return (/<page_data>\n(.*)\n<\/page_data>/s.exec(result)?.[1] ?? '').replace(/^(?:(?:Title|URL):.*(?:\n|$))+/, '');
}

export const withoutNumbers = (snapshot: string) => snapshot.replace(/\[e\d+\]/g, '[e]');

/** Serves a page and opens it for one test. */
export async function open(
  site: string | Record<string, Route>,
  { path = '/', resultChars = Number.POSITIVE_INFINITY } = {},
) {
  const { url } = await serve(typeof site === 'string' ? { '/': site } : site);
  const session = await launch({ limits: { resultChars, settleMs: 15_000 } });
  const { pageId, text } = await session.openBrowserPage({ url: url + path });
  const call = (tool: string, args = {}) => session.call(tool, { pageId, ...args });
  const ref = (control: string) => refOf(text, control);
  return {
    page: session.page(pageId),
    result: text,
    /** The first snapshot, with `[e]` for each ref. */
    text: withoutNumbers(pageText(text)),
    ref,
    call,
    click: (control: string) => call('click_element', { ref: ref(control) }),
    read: async (args = {}) => pageText((await call('read_page', { full: true, ...args })).text),
  };
}
