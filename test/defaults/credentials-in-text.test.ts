import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Redactor } from '../../src/redaction/redactor.js';

const TOKEN = 'q7Zk2Lw9Xv4Bn8Rt';
const withoutTags = (text: string) => text.replace(/\[redacted(?::\w{6})?\]/g, '■');
const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.ZHVtbXktc2lnbmF0dXJl';

describe('in any text', () => {
  test.each([
    'http://ann:■@127.0.0.1/a',
    'redis://:■@127.0.0.1:6379',
    'https://■■@git.test/a.git',
    '/a?api_key=■&page=2',
    '/a?apiKey=■#top',
    '/a?X-Amz-Signature=■&X-Amz-Expires=60',
    '/cb#access_token=■&token_type=bearer',
    '/cb?code=■&state=home',
    '/a?user%5Bpassword%5D=■',
    '/a?auth[token]=■',
    '/a;jsessionid=■',
    '/in?next=%2Fcb%3Ftoken%3D■%26a%3D1',
    'at go (http://a.test/a.js?token=■:12:3)',
    '[![Coverage](https://a.test/badge.svg?token=■)](https://a.test)',
    'Authorization: Bearer ■',
    "log: {accessToken: '■', user: 'ann'}",
    String.raw`"{\"client_secret\":\"■\"}"`,
    'STRIPE_SECRET_KEY=■',
    'x-api-key: ■',
    '<meta name="csrf-token" content="■">',
    'serve --api-key ■ --port 80',
  ])('%s', (template) => {
    const shown = new Redactor().text(template.replaceAll('■', TOKEN));
    expect(withoutTags(shown)).toBe(template.replace('■■', '■'));
  });

  test.each([JWT, `ghp_${'a1B2'.repeat(9)}`, `sk-ant-api03-${'a1B2'.repeat(9)}`, `AKIA${'DUMMY234'.repeat(2)}`])(
    'a known format needs no name: %s',
    (token) => expect(withoutTags(new Redactor().text(`got ${token}.`))).toBe('got ■.'),
  );

  test.each([
    'const token = await getAccessToken(user);',
    'password: req.body.password, secret: process.env.JWT_SECRET,',
    'interface Login { token: Uint8Array; apiKey: Base64String }',
    "const ACCESS_TOKEN = 'access_token', API_KEY = 'x-api-key';",
    "fetch(url, { credentials: 'same-origin' }); go('/a?token=' + token);",
    "{ password: 'input[name=password2]', resetPassword: '/auth/v2/reset' }",
    "type({ secret: 'SHOP_PASSWORD' })",
    'Authorization: Bearer YOUR_ACCESS_TOKEN',
    'postgres://user:<password>@host/db and git@github.com:a/b.git and http://localhost:3000/@ann',
    '/search?q=password&key=name&code=SUMMER20&sort_key=price&token=ETH',
    '/list?pageToken=CiAKGjBpNDd2Nmp2Zml2&key=photos/2f9a81c3d4e5f607.png',
    'Forgot your password? Token: expired. Secret: Santa',
    'commit 3f9a1c07d2e45b6a8c9d0e1f2a3b4c5d6e7f8091, sk-learn, task-1234567890abcdefghijklmno',
  ])('stays: %s', (text) => expect(new Redactor().text(text)).toBe(text));
});

describe('in a body', () => {
  const names = [
    'access_token',
    'refreshToken',
    'ID-TOKEN',
    'ClientSecret',
    'apikey',
    'X_API_KEY',
    'newPassword',
    'jwt',
  ];
  test.each([
    '{"NAME": "■", "user": "ann"}',
    'NAME=■&user=ann',
    'user=ann&NAME=■',
    '<auth><NAME>■</NAME></auth>',
    'Content-Disposition: form-data; name="NAME"\r\n\r\n■\r\n--end',
    '[{"name":"NAME","value":"■"}]',
    '{"NAME":{"value":"■"}}',
    '{"query":"mutation { signIn(NAME: \\"■\\") { id } }"}',
  ])('%s', (template) => {
    for (const named of names.map((name) => template.replaceAll('NAME', name))) {
      expect(withoutTags(new Redactor().body(named.replace('■', 'plain-words')))).toBe(named);
    }
  });

  test('ordinary data stays', () => {
    const body = JSON.stringify({
      id: '0b9f2a6e-3c1d-4e5f-8a7b-9c0d1e2f3a4b',
      key: '5f3a9c1e7b2d4f60a8c1',
      code: 'E_4F9A2B7C1D3E5F60',
      token_type: 'Bearer',
      expires_in: 3600,
      max_tokens: 4096,
      total_tokens: '1234567',
      nextPageToken: 'CiAKGjBpNDd2Nmp2Zml2',
      idempotency_key: 'a81c3d4e5f6072f9a81c',
      publicKey: 'MFkwEwYHKoZIzj0CAQYIKoZI',
      author: 'Ann1984abc',
      keyword: 'lamp',
      compass: 'north-north-east',
      hasPassword: true,
      secret: false,
      token: 'color.primary.500',
      session: 'Opening keynote',
      signature: 'Kind regards, Ann',
      authorization: 'pending',
      password_hint: 'first pet',
      errors: { password: 'must be at least 8 characters', api_key: ['This field is required.'] },
      labels: { password: 'Password', apiKey: 'API key' },
    });
    expect(new Redactor().body(body)).toBe(body);
  });
});

test('equal tokens have equal marks in any spelling, and others differ', () => {
  const redactor = new Redactor();
  const texts = ['/a?token=a1%2Bb2%2Fc3d4e5', '{"access_token":"a1+b2\\/c3d4e5"}', '/a?token=z9%2Bb2%2Fc3d4e5'];
  const [inUrl, inJson, other] = texts.map((text) => /\[redacted:\w+\]/.exec(redactor.body(text))?.[0]);
  expect(inUrl).toBeDefined();
  expect(inJson).toBe(inUrl);
  expect(other).not.toBe(inUrl);
});

test('redacting twice changes nothing more', () => {
  const parts = ['?token=', '&pwd=', '"secret":"', '"', TOKEN, JWT, ' ', 'Bearer ', 'a://b:', '@c', '%3D', '\n'];
  const redactor = new Redactor();
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 4 }), (chosen) => {
      const once = redactor.text(chosen.join(''));
      expect(redactor.text(once)).toBe(once);
    }),
    { seed: 24, numRuns: 500 },
  );
});
