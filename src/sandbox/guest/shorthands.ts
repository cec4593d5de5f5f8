import { urlTest } from './url-match.js';

/** A Playwright object, as seen from inside. */
export type Remote = Record<string, (...args: unknown[]) => unknown>;

/** A page or a frame. */
interface Document {
  target: Remote;
  page(): unknown;
  send(member: string, args: unknown[]): unknown;
}

/** `e4`, `[e4]`, `ref=e4`, `[ref=e4]` or `aria-ref=e4`, and whatever is chained after it. */
const REF_SELECTOR = /^\s*\[?(?:(?:aria-)?ref=)?["']?(e\d+)["']?\]?\s*(?:>>(.+))?$/s;

/** The methods that take a selector first, and the locator's method where its name differs. */
const TAKES_SELECTOR =
  /^(locator|frameLocator|\$\$?(eval)?|(dbl)?click|tap|hover|focus|fill|type|press|(un)?check|setChecked|selectOption|setInputFiles|dispatchEvent|textContent|inner(Text|HTML)|inputValue|getAttribute|is(Checked|Disabled|Editable|Enabled|Hidden|Visible))$/;
const ON_LOCATOR: Record<string, string> = {
  locator: 'filter',
  frameLocator: 'contentFrame',
  $: 'elementHandle',
  $$: 'elementHandles',
  $eval: 'evaluate',
  $$eval: 'evaluateAll',
};

function call(target: unknown, member: string, ...args: unknown[]): unknown {
  return (target as Remote)[member]?.(...args);
}

function locatorForRef(page: unknown, selector: unknown): unknown {
  const [, ref, chained] = (typeof selector === 'string' && REF_SELECTOR.exec(selector)) || [];
  if (ref === undefined) return undefined;
  const locator = call(page, 'getByRef', ref);
  return chained === undefined ? locator : call(locator, 'locator', chained.trim());
}

/** Makes a call on a page or a frame, with snapshot refs and URL patterns put in the form that the host takes. */
export function callOnDocument({ target, page, send }: Document, member: string, args: unknown[]): unknown {
  const [first, ...rest] = args;
  const isRef = (selector: unknown): boolean => typeof selector === 'string' && REF_SELECTOR.test(selector);
  const locate = (selector: unknown): unknown => locatorForRef(page(), selector) ?? call(target, 'locator', selector);
  if (isRef(first) && TAKES_SELECTOR.test(member)) return call(locate(first), ON_LOCATOR[member] ?? member, ...rest);

  switch (member) {
    case 'waitForSelector':
      return isRef(first)
        ? call(locate(first), 'elementHandle', { state: 'visible', ...Object(rest[0]) })
        : send(member, args);
    case 'dragAndDrop':
      return args.some(isRef) ? call(locate(first), 'dragTo', locate(rest[0]), rest[1]) : send(member, args);
    case 'route':
    case 'unroute':
    case 'waitForURL':
      return send(member, [urlTest(first), ...rest]);
    case 'waitForNavigation':
      return send(member, [urlTest((first as { url?: unknown } | undefined)?.url), first]);
    case 'waitForRequest':
    case 'waitForResponse': {
      if (typeof first === 'function') return send(member, args);
      const test = urlTest(first);
      return send(member, [(subject: unknown): unknown => test(call(subject, 'url') as string), ...rest]);
    }
    case 'frame':
      return findFrame(target, typeof first === 'string' ? { name: first } : Object(first));
    default:
      return send(member, args);
  }
}

function findFrame(page: Remote, { name, url }: { name?: string; url?: unknown }): unknown {
  if (!name && !url) throw new TypeError('page.frame needs a name or a url.');
  const matches = (frame: unknown): unknown =>
    name ? call(frame, 'name') === name : urlTest(url)(call(frame, 'url') as string);
  return (call(page, 'frames') as unknown[]).find(matches) ?? null;
}
