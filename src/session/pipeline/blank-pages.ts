import type { Tab } from '../../browser/tab/tab.js';
import type { Tabs } from '../../browser/tab/tabs.js';

/**
 * A blank page holds whatever its opener or its popups write into it, and has their rights: one that a file:// page
 * opened can display other files. Its own URL says nothing, so it is judged by the sites that could have written it.
 */
export class BlankPages {
  /** A tab and its popups share one set. */
  readonly #sites = new WeakMap<Tab, Set<string>>();
  readonly #related = new WeakSet<Tab>();

  constructor(tabs: Tabs) {
    tabs.on('change', () => {
      for (const tab of tabs.all()) this.#note(tab);
    });
  }

  /** None for a page that has a URL of its own. */
  authorsOf(tab: Tab): string[] {
    const sites = this.#note(tab);
    return tab.url.startsWith('about:') && this.#related.has(tab) ? [...sites] : [];
  }

  #note(tab: Tab): Set<string> {
    const { opener } = tab;
    const sites = (opener && this.#note(opener)) ?? this.#sites.get(tab) ?? new Set();
    if (opener) this.#related.add(tab).add(opener);
    this.#sites.set(tab, sites);
    const url = tab.page.url();
    if (/^(?:file|https?):/.test(url)) sites.add(new URL('/', url).href);
    return sites;
  }
}
