import fc from 'fast-check';
import { PolicyEngine, type PolicyOptions } from 'tabwarden/policy';
import { expect, test } from 'vitest';

const filtered = (lists: PolicyOptions['network']) => new PolicyEngine({ network: { filter: true, ...lists } });
const matches = (pattern: string, url: string) =>
  filtered({ deniedDomains: [pattern] })
    .decideHost(url)
    .rule.startsWith('network.deniedDomains: ');

test.each([
  ['example.com', 'https://EXAMPLE.com./path'],
  ['example.com', 'https://good.test:pass@example.com/'],
  ['example.com', 'https://example.com\\@good.test/'],
  ['example.com', 'https:\\\\example.com'],
  ['example.com', ' https://exa\tmple.com:8443'],
  ['example.com', 'https://%65xample。com/'],
  ['example.com', 'wss://example.com/'],
  [' Example.COM. ', 'http://example.com/'],
  ['*.example.com', 'https://example.com/'],
  ['*.example.com', 'https://a.b.example.com/'],
  ['*.example.com', 'https://my_host.example.com/'],
  ['*.example.com', 'https://.example.com/'],
  ['*.example.com', 'https://..a!(b).example.com../'],
  ['my_host', 'http://MY_HOST/'],
  ['*.пример.рф', 'https://почта.xn--e1afmkfd.xn--p1ai/'],
  ['xn--e1afmkfd.xn--p1ai', 'https://ПРИМЕР.рф/'],
  ['127.0.0.1', 'http://127.1/'],
  ['127.0.0.1', 'http://0x7f000001/'],
  ['127.0.0.1', 'http://2130706433/'],
  ['127.0.0.1', 'http://0177.0.0.1./'],
  ['127.0.0.1', 'http://[::ffff:127.0.0.1]/'],
  ['::ffff:7f00:1', 'http://127.0.0.1/'],
  ['127.1', 'http://127.0.0.1/'],
  ['::1', 'http://[0:0:0:0:0:0:0:1]:8080/'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['https://user:pw@Example.com/docs?a=1,2#top', 'http://example.com:81/other'],
  ['*://*.example.com/*', 'https://a.example.com/'],
  ['example.com:443', 'https://example.com/'],
  ['http://localhost:3000/', 'ws://localhost:3000/'],
  ['*:22', 'http://anything.test:22/'],
  ['*', 'http://[::1]/'],
])('%j matches %j', (pattern, url) => {
  expect(matches(pattern, url)).toBe(true);
});

test.each([
  ['example.com', 'https://www.example.com/'],
  ['*.example.com', 'https://notexample.com/'],
  ['*.example.com', 'https://example.com.evil.test/'],
  ['*.example.com', 'https://example.com@evil.test/'],
  ['*.example.com', 'https://evil.test\\.example.com/'],
  ['*.example.com', 'https://evil.test#.example.com'],
  ['*.example.com', 'https://a.example-com/'],
  ['example.com:443', 'http://example.com/'],
  ['https://example.com:443', 'https://example.com:8443/'],
  ['localhost:3000', 'http://localhost:30000/'],
  ['[::1]', 'http://1/'],
])('%j does not match %j', (pattern, url) => {
  expect(matches(pattern, url)).toBe(false);
});

test.each([
  ...['', ' ', '.', '*.', '**', '*example.com', 'example.*', '*.*.example.com', 'a*.example.com', '.example.com'],
  ...['example..com', 'exa mple.com', 'example,com', 'a.test, b.test', 'a.test/;b.test c.test', '!example.com'],
  ...['{a,b}.test', '"example.com"', 'http://', 'http:/example.com', 'https//example.com', 'file:///etc', '/path'],
  ...['example.com:', 'example.com:0', 'example.com:65536', 'example.com:http', '[::1', '1.2.3.4.5', '10.0.0.256'],
  ...['10.0.0.0/8', 'fc00::/7', '192.168.*', '*.10.0.0.1', 'example.com?', 'exam?le.com', '#example.com'],
])('a denied list of only %j is an error, not an open door', (typo) => {
  expect(() => filtered({ deniedDomains: [typo] })).toThrow(`${JSON.stringify(typo)} is not a domain pattern`);
});

test.each<[PolicyOptions['network'], string, string]>([
  [{ filter: false, deniedDomains: ['*'] }, 'allow', 'network.filter'],
  [{}, 'deny', 'network.filter'],
  [{ deniedDomains: ['other.test'] }, 'allow', 'network.deniedDomains'],
  [{ allowedDomains: ['other.test'] }, 'deny', 'network.allowedDomains'],
  [{ allowedDomains: ['localhost'] }, 'allow', 'network.allowedDomains: localhost'],
  [{ allowedDomains: ['localhost'], deniedDomains: ['*'] }, 'deny', 'network.deniedDomains: *'],
])('localhost under %j: %s by %s', (lists, effect, rule) => {
  expect(filtered(lists).decideHost('http://localhost:3000/')).toMatchObject({ effect, rule });
});

test("a preview's server is exempt unless it is denied", () => {
  const effect = (lists: PolicyOptions['network']) =>
    filtered(lists).decide({ tool: 'read_page', url: 'http://localhost:5173/', preview: true }).effect;
  expect([effect({}), effect({ allowedDomains: ['a.test'] })]).toEqual(['allow', 'allow']);
  expect(effect({ deniedDomains: ['localhost'] })).toBe('deny');
});

test('the matcher agrees with the URL parser about the host', () => {
  const exact = filtered({ allowedDomains: ['a.test'] });
  const wide = filtered({ allowedDomains: ['*.a.test'] });
  const piece = fc.constantFrom(
    ...[
      'a.test',
      'A.TEST',
      '.a.test',
      'ａ.test',
      'b.test',
      'x',
      '_',
      '-',
      '.',
      '。',
      '%2e',
      '%40',
      '\u00ad',
      '\t',
      ' ',
    ],
    ...['@', ':', ':80', '/', '\\', '#', '?', '*', '!', '(', '{', ',', '$', '+', '[', ']'],
  );
  const address = fc.tuple(fc.constantFrom('http://', 'HTTPS:', 'ws:\\\\'), fc.array(piece, { maxLength: 5 }));
  let allowed = 0;
  fc.assert(
    fc.property(address, ([scheme, pieces]) => {
      const url = scheme + pieces.join('');
      const host = URL.parse(url)?.hostname.replace(/\.+$/, '') ?? '';
      expect(exact.decideHost(url).effect).toBe(host === 'a.test' ? 'allow' : 'deny');
      expect(wide.decideHost(url).effect).toBe(`.${host}`.endsWith('.a.test') ? 'allow' : 'deny');
      if (host === 'a.test') allowed++;
    }),
    { seed: 3, numRuns: 10_000 },
  );
  expect(allowed).toBeGreaterThan(200);
});

test('a host with a Latin-1 letter gets the same decision however often it is asked about', () => {
  const policy = filtered({ allowedDomains: ['münchen.test'] });
  const effects = Array.from({ length: 100_000 }, () => policy.decideHost('http://münchen.test/').effect);
  expect(new Set(effects)).toEqual(new Set(['allow']));
});

test('every spelling of an IPv4 address is that address', () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => {
      const bytes = address.split('.').map(Number);
      const number = Buffer.from(bytes).readUInt32BE();
      const spellings = [number, `0x${number.toString(16)}`, bytes.map((byte) => `0${byte.toString(8)}`).join('.')];
      for (const spelling of [...spellings, `[::ffff:${address}]`]) {
        expect([matches(address, `http://${spelling}/`), matches(`${spelling}`, `http://${address}/`)]).toEqual([
          true,
          true,
        ]);
      }
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('any text is refused by name, or is a pattern whose normal spelling means the same', () => {
  const piece = fc.constantFrom(
    ...['a', 'B', 'test', 'пример', 'ß', '1', '0x7f', '127.0.0.1', '[::1]', '::', 'https://', ':443', ':0', '*.', '*'],
    ...'.-_ \t,;:/\\@#?%!(){}[]|+$^。\u00ad\0',
  );
  const text = fc.oneof(
    fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join('')),
    fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join('')),
    fc.string({ unit: 'binary' }),
  );
  let accepted = 0;
  fc.assert(
    fc.property(text, (pattern) => {
      let policy: PolicyEngine;
      try {
        policy = filtered({ deniedDomains: [pattern] });
      } catch (error) {
        expect(String(error)).toContain(`${JSON.stringify(pattern)} is not a domain pattern`);
        return;
      }
      accepted++;
      const { deniedDomains } = policy.config.network;
      expect(filtered({ deniedDomains }).config.network.deniedDomains).toEqual(deniedDomains);
      // An entry that is accepted shuts some door, and only `*` shuts those of strangers.
      const [normal] = deniedDomains;
      expect(policy.decideHost(`http://${normal.replace('*', 'sub')}/`).effect).toBe('deny');
      expect(policy.decideHost('http://stranger.example/').effect).toBe(/^\*(:80)?$/.test(normal) ? 'deny' : 'allow');
    }),
    { seed: 3, numRuns: 3000 },
  );
  expect(accepted).toBeGreaterThan(200);
});

test.each(['a.', '.', '/', '@', ':', '1', '*.', ' '])(
  'a megabyte of %j as a pattern or host gets an answer',
  (unit) => {
    const long = unit.repeat(1_000_000);
    expect(() => filtered({ deniedDomains: [`${long}^`] })).toThrow('is not a domain pattern');
    expect(filtered({ allowedDomains: ['*.a.test'] }).decideHost(`http://a${long}b.example/`).effect).toBe('deny');
  },
);
