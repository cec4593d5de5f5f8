import { open } from '../support/session.js';

/** A page that has no fault but those of `body`. */
export const documentOf = (body: string, head = '') =>
  `<!doctype html><html lang=en><meta charset=utf-8><title>Page</title><meta name=viewport content="width=device-width">
  <style>body { font: 16px/1.4 sans-serif }</style>${head}<body>${body}`;

/** One page, in which each case is shown in turn. */
export async function stage(routes = {}) {
  const opened = await open({ '/': documentOf(''), ...routes });
  const check = async (body: string, args = {}) => {
    await opened.page.evaluate((html) => {
      document.body.setHTMLUnsafe(html);
      scrollTo(0, 0);
    }, body);
    return opened.session.checkPage({ pageId: opened.pageId, ...args });
  };
  return { ...opened, check };
}

export const LONG = 'The quick brown fox jumps over the lazy dog, and then it runs far away into the dark woods.';
