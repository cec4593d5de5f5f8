import { GuestUrl } from './url.js';

export type UrlTest = (url: string) => unknown;

const tests = new Map<unknown, UrlTest>();

/**
 * Playwright's URL patterns (glob, RegExp or function) as a function. Matching happens here, under the CPU limit,
 * because a pattern that backtracks would freeze the host. Equal patterns give the same function, for `unroute`.
 */
export function urlTest(pattern: unknown): UrlTest {
  const key = typeof pattern === 'function' ? pattern : `${typeof pattern} ${pattern}`;
  const test = tests.get(key) ?? compile(pattern);
  tests.set(key, test);
  return test;
}

function compile(pattern: unknown): UrlTest {
  if (pattern === undefined || pattern === '') return () => true;
  if (typeof pattern === 'function') return (url) => GuestUrl.canParse(url) && pattern(new GuestUrl(url));
  const expression = typeof pattern === 'string' ? globExpression(pattern) : pattern;
  if (expression instanceof RegExp) return (url) => url.search(expression) >= 0;
  throw new TypeError('A URL pattern must be a glob, a RegExp or a function.');
}

const GLOB_TOKEN = /\\.|(?<=\/)\*{2,}\/|\*+|./gsu;

function globExpression(glob: string): RegExp {
  let inChoice = false;
  const translate = (token: string): string => {
    if (token === '*') return '[^/]*';
    if (token.startsWith('**')) return token.endsWith('/') ? '(?:.+/)?' : '.*';
    if (token === '{' || token === '}') {
      inChoice = token === '{';
      return inChoice ? '(?:' : ')';
    }
    if (token === ',' && inChoice) return '|';
    const literal = token.replace(/^\\(?=.)/u, '');
    if (/[ "<>]|[^ -~]/.test(literal)) return `(?:${literal}|${encodeURIComponent(literal)})`;
    return literal.replace(/[$^+.*()|\\?{}[\]]/, '\\$&');
  };
  return new RegExp(`^${normalize(glob).replace(GLOB_TOKEN, translate)}$`);
}

/** Spells the origin as the browser does: lower case, no default port, and a slash after it. */
function normalize(glob: string): string {
  const [, origin, rest = ''] = /^(https?:\/\/[^/?#]+)(.*)$/i.exec(glob) ?? [];
  if (origin === undefined) return glob;
  const root = /[*{]/.test(origin) ? `${origin.toLowerCase()}/` : GuestUrl.parse(origin)?.toString();
  return root === undefined ? glob : root + rest.replace(/^\//, '');
}
