/** One request, by the paths of its URL and of its referrer. */
export interface Load {
  path: string;
  /** The browser's `Sec-Fetch-Dest`: `document` for a tab's own page, `style` for a sheet. */
  destination: string | undefined;
  referrer: string | undefined;
}

/** A page can ask for new paths without end. */
const MAX_LINKS = 10_000;

/** Which page loaded what, so that a save leaves other pages and their state alone. When in doubt, a page did. */
export class LoadGraph {
  readonly #pages = new Set<string>();
  readonly #referrers = new Map<string, Set<string | undefined>>();
  readonly #notStyles = new Set<string>();
  #links = 0;

  /** Past the limit the graph is given up, and every page counts as affected: a part of it would miss reloads. */
  record({ path, destination, referrer }: Load): void {
    if (this.#links > MAX_LINKS) return;
    if (destination !== undefined && destination !== 'style') this.#notStyles.add(path);
    const referrers = this.#referrers.get(path) ?? new Set();
    if (destination === 'document' ? this.#pages.has(path) : referrers.has(referrer)) return;
    if (destination === 'document') this.#pages.add(path);
    else this.#referrers.set(path, referrers.add(referrer));
    if (++this.#links <= MAX_LINKS) return;
    this.#pages.clear();
    this.#referrers.clear();
  }

  /** The path now stands for another page, whose loads were recorded under that page's own path. */
  forgetPage(path: string): void {
    this.#pages.delete(path);
  }

  /** False for a sheet that a script fetched or imported: only a reload runs that script again. */
  isStyleSheet(path: string): boolean {
    return /\.css$/i.test(path) && !this.#notStyles.has(path);
  }

  mayHaveLoaded(page: string, paths: string[]): boolean {
    if (!this.#pages.has(page)) return true;
    const reached = new Set<string | undefined>(paths);
    for (const path of reached) {
      if (path === page || path === undefined) return true;
      const referrers = this.#referrers.get(path);
      // A path that was never served was made by `pushState`, on any of the pages.
      if (!referrers && !this.#pages.has(path)) return true;
      for (const referrer of referrers ?? []) reached.add(referrer);
    }
    return false;
  }
}
