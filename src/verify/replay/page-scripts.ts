import type { Box } from '../../page/protocol.js';

// These run in a replay's pages, as text, so they use nothing from outside themselves.

/** Makes one run like the next, and closes the ways by which a write could get past the routing of requests. */
export function makeDeterministic(clockOffsetMs: number): void {
  const RealDate = Date;
  const clock = { now: (): number => RealDate.now() + clockOffsetMs };
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [clock.now()], newTarget),
    apply: () => String(new RealDate(clock.now())),
    get: (target, key) => Reflect.get(key === 'now' ? clock : target, key),
  });
  // Each document gets numbers of its own, or ids that an app keeps would collide.
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  let state = [...`${location.pathname}${history.length}${load?.type}`].reduce(
    (sum, each) => (sum * 31 + each.charCodeAt(0)) >>> 0,
    1,
  );
  Math.random = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  Reflect.deleteProperty(globalThis, 'SharedWorker');
  const realFetch = fetch;
  globalThis.fetch = (input, init): Promise<Response> =>
    realFetch(input, init?.keepalive ? { ...init, keepalive: false } : init);
  navigator.sendBeacon = (url, body): boolean => Boolean(realFetch(url, { method: 'POST', body }).catch(Boolean));
}

export interface PageSurvey {
  storage: [key: string, value: string][];
  links: { url: string; label: string }[];
  /** In the coordinates of the page. */
  texts: { text: string; box: Box }[];
  /** Messages, videos and running animations, which look different from one moment to the next. */
  moving: Box[];
  layoutShift: number;
  hasViewportTag: boolean;
}

export function survey(maxTexts: number): PageSurvey {
  const inPage = {
    box: ({ x, y, width, height }: DOMRect): Box => ({ x: x + scrollX, y: y + scrollY, width, height }),
  };
  const texts: PageSurvey['texts'] = [];
  const [walker, range] = [document.createTreeWalker(document, NodeFilter.SHOW_TEXT), document.createRange()];
  for (let node = walker.nextNode(); node && texts.length < maxTexts; node = walker.nextNode()) {
    const text = node.nodeValue?.trim().slice(0, 200);
    if (!text) continue;
    range.selectNodeContents(node);
    const box = inPage.box(range.getBoundingClientRect());
    if (box.width > 0) texts.push({ text, box });
  }
  const animated = document
    .getAnimations()
    .flatMap(({ effect, playState }) => (playState === 'running' && (effect as KeyframeEffect | null)?.target) || []);
  const moving = [...animated, ...document.querySelectorAll('video, [role=alert], [role=status], img[src$=".gif"]')];
  const observer = new PerformanceObserver(Boolean);
  observer.observe({ type: 'layout-shift', buffered: true });
  const shifts = observer.takeRecords() as (PerformanceEntry & { value: number; hadRecentInput: boolean })[];
  observer.disconnect();
  const links = document.querySelectorAll<HTMLAnchorElement>(
    'a[href]:not([download], [data-method], [data-turbo-method])',
  );
  return {
    storage: (['localStorage', 'sessionStorage'] as const).flatMap((name) =>
      Object.entries(globalThis[name]).map(([key, value]): [string, string] => [
        `${name} ${key}`,
        value.length < 20_000 ? value : '',
      ]),
    ),
    links: [...links].map(({ href, textContent }) => ({ url: String(href), label: textContent.slice(0, 200) })),
    hasViewportTag: document.querySelector('meta[name=viewport i]') !== null,
    texts,
    moving: moving.map((element) => inPage.box(element.getBoundingClientRect())),
    layoutShift: shifts.reduce((sum, { value, hadRecentInput }) => sum + (hadRecentInput ? 0 : value), 0),
  };
}
