import { LRUCache } from 'lru-cache';
import { parseUrl } from '../../common/url.js';
import type { Lesson } from '../../page/waiting/facts.js';
import type { RequestTracker } from '../collectors/request-tracker.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';

const MAX = { sites: 50, places: 1500 };

/** What is known of the places in one site's code. */
export class SiteLessons {
  readonly #places = new LRUCache<string, Lesson>({ max: MAX.places });
  readonly #scripts = new LRUCache<string, string>({ max: MAX.places });
  #upToDate = new WeakSet<IsolatedWorld>();

  /** All of it, unless that document has it already. */
  for(world: IsolatedWorld): [string, Lesson][] | undefined {
    if (this.#upToDate.has(world)) return undefined;
    this.#upToDate.add(world);
    return [...this.#places.entries()];
  }

  add(lessons: [string, Lesson][], from: IsolatedWorld): void {
    for (const [place, lesson] of lessons) this.#places.set(place, lesson);
    if (lessons.length > 0) this.#upToDate = new WeakSet(this.#upToDate.has(from) ? [from] : []);
  }

  forget(): void {
    this.#places.clear();
    this.#upToDate = new WeakSet();
  }

  noteScript(url: string, version: string): void {
    if ((this.#scripts.get(url) ?? version) !== version) this.forget();
    this.#scripts.set(url, version);
  }
}

/** What a session has learned of each site. It holds across navigations and tabs, until the site's code changes. */
export class Lessons {
  readonly #sites = new LRUCache<string, SiteLessons>({ max: MAX.sites, memoMethod: () => new SiteLessons() });

  of(url: string): SiteLessons {
    return this.#sites.memo(parseUrl(url)?.origin ?? '');
  }

  followScripts(requests: RequestTracker): void {
    const tags = new WeakMap<object, string | undefined>();
    requests.on('responded', ({ request, headers }) => tags.set(request, headers.etag ?? headers['last-modified']));
    requests.on('ended', (request) => {
      const { type, status, servedBy, error, frameUrl, url, bytes } = request;
      if (type !== 'script' || status !== 200 || servedBy === 'cache' || error) return;
      this.of(frameUrl).noteScript(url, tags.get(request) ?? String(bytes));
    });
  }
}
