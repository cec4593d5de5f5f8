import { holdsMark } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import type { App, Scenario } from './flows/flow.js';
import { isLocalUrl, isSignInPage, mayHaveSideEffect, pathOf, shapeOf } from './flows/requests.js';
import type { PageSurvey } from './replay/page-scripts.js';

/** A list of a thousand records is one route. */
const PER_SHAPE = 2;
const FILE = /\.(?!html?$|php$|aspx?$)[a-z][a-z\d]{1,4}$/i;

export const appKey = ({ path, url }: App): string => path ?? url ?? '';

/** The routes of one app that a call checks, as a queue that grows by the links on each. */
export class RouteQueue {
  readonly app: App;
  readonly scenarios: Scenario[] = [];
  /** Links that were not followed. */
  readonly pastLimit = new Set<string>();
  readonly unsafe = new Set<string>();
  readonly #signIn: Scenario | undefined;
  readonly #limit: number;
  readonly #paths = new Set<string>();

  constructor(app: App, signIn: Scenario | undefined, limit: number) {
    this.app = app;
    this.#signIn = signIn;
    this.#limit = limit;
  }

  /** A route that was asked for by name is checked, whatever it is called. */
  addNamed(path: string): void {
    if (this.#paths.has(path)) return;
    this.#paths.add(path);
    const steps: Scenario['steps'] = [
      { tool: 'navigate_page', args: { url: path } },
      { tool: 'navigate_page', args: { device: 'phone' } },
    ];
    const time = new Date().toISOString();
    this.scenarios.push({
      kind: 'route',
      name: path,
      app: this.app,
      signIn: this.#signIn,
      time,
      setup: [],
      steps,
      answers: [],
    });
  }

  add(given: string): void {
    const path = this.#admit(given, '');
    if (path) this.addNamed(path);
  }

  /** A link that redirects often has a side effect, such as setting a filter. Only the page that it leads to is a route. */
  async addLinks(
    links: PageSurvey['links'],
    origin: string,
    redirectOf: (path: string) => Promise<string | undefined>,
  ): Promise<void> {
    const isPage = (link: URL | undefined): link is URL =>
      link?.origin === origin && isLocalUrl(origin) && !FILE.test(link.pathname);
    for (const { url, label } of links) {
      const link = parseUrl(url, origin);
      const path = isPage(link) && this.#admit(pathOf(link), label);
      if (!path) continue;
      const location = await redirectOf(path);
      if (location === undefined || isSignInPage(location)) this.addNamed(path);
      else {
        this.#paths.add(path);
        const target = parseUrl(location, link?.href);
        if (isPage(target)) this.add(pathOf(target));
      }
    }
  }

  /** The path as a route has it, if it is new, safe and within the limits. */
  #admit(given: string, label: string): string | undefined {
    // A fragment is a place on a page, unless a router keeps its path there.
    const path = given.replace(/#(?!!?\/.|![^/]).*/s, '');
    if (this.#paths.has(path) || path.startsWith('//')) return undefined;
    // A link with a token in it often has a side effect, such as confirming or unsubscribing.
    if (holdsMark(path) || mayHaveSideEffect(`${path} ${label}`)) this.unsafe.add(path);
    else if ([...this.#paths].filter((each) => shapeOf(each) === shapeOf(path)).length >= PER_SHAPE) return undefined;
    else if (this.#paths.size >= this.#limit) this.pastLimit.add(path);
    else return path;
    return undefined;
  }
}
