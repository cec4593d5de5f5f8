import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globProblem, UrlGlob } from '../../src/browser/conditions/url-glob.js';

test.each([
  ['/api/items', '/api/items?page=2', '/v2/api/items'],
  ['**/api/items', '/v2/api/items', '/api/items/7'],
  ['*/api/*', '/api/7?next=/a', '/api/7/tags'],
  ['api/**', '/v2/api/7/tags', '/myapi/7'],
  ['/api/{items,tags}', '/api/tags', '/api/users'],
  ['/search?q=*', '/search?q=lamp', '/search'],
  ['/logo.*', '/logo.png', '/logos'],
  ['http://shop.test:81/*.json', '/a.json', '/a/b.json'],
  ['/заказы', '/%D0%B7%D0%B0%D0%BA%D0%B0%D0%B7%D1%8B', '/orders'],
])('%s matches %s, and not %s', (glob, ...paths) => {
  expect(globProblem(glob)).toBeUndefined();
  expect(paths.map((path) => new UrlGlob(glob).matches(`http://shop.test:81${path}`))).toEqual([true, false]);
});

test('the regular expression of an exported test matches what the glob does', () => {
  const joined = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((each) => each.join(''));
  fc.assert(
    fc.property(joined('/', 'a', '*', '**', '?', '{a,b}', '.'), joined('/', 'a', 'b', '?', '.'), (text, path) => {
      fc.pre(text !== '' && !globProblem(text));
      const [glob, url] = [new UrlGlob(text), `http://h/${path}`];
      expect(new RegExp(glob.source).test(url)).toBe(glob.matches(url));
    }),
    { seed: 29, numRuns: 2000 },
  );
});
