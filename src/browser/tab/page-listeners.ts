import type { Page } from 'playwright-core';
import type { Disposables } from '../../common/disposables.js';

/** Adds a listener to a page, as `page.on` does. */
export type OnPageEvent = Page['on'];

/** Listeners that go with `disposables`. A borrowed page outlives the session, and ours would hold its dialogs open. */
export function listenersOn(page: Page, disposables: Disposables): OnPageEvent {
  // Playwright has an overload for each event, and any of them stands for the rest.
  const on = (event: 'close', listener: () => void): Page => {
    disposables.add(() => page.off(event, listener));
    return page.on(event, listener);
  };
  return on as OnPageEvent;
}
