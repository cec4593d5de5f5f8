import { defineTool } from 'tabwarden';
import { PolicyEngine, parseSettings } from 'tabwarden/policy';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Redactor } from '../../src/redaction/redactor.js';
import { serve } from '../support/server.js';
import { guarded } from './session.js';

test('a card field named by aria-labelledby is protected in a browser that does not resolve the attribute', async () => {
  const { url } = await serve({
    '/': '<b id=a>Card</b><b id=b>number</b><hr><p>Pay<p><input aria-labelledby="a b" value=4111111111111111>',
  });
  const args = ['--disable-blink-features=AOMAriaRelationshipProperties,AOMAriaRelationshipPropertiesAriaOwns'];
  const { open, everything } = await guarded(
    {},
    { browser: { executablePath: process.env.TESTS_SHARED_BROWSER || undefined, args } },
  );
  const { text, page } = await open(url);
  expect(await page.evaluate(`'ariaLabelledByElements' in document.body`)).toBe(false);
  expect(text).toMatch(/textbox "Card number" \[e\d+\] protected filled/);
  expect(everything()).not.toContain('4111');
});

test('a common password and a short code are hidden as values on their site, and garble nothing else', async () => {
  const prose = '<p>Forgot your password? Only $100, or 100 points.</p><p>Total: 100</p>';
  const echo = '<p>CVC: 100</p><p>You entered: password</p>';
  const form =
    '<form action=/sent><input name=word type=password value=password><input name=n autocomplete=cc-csc value=100><button>Pay</button></form>';
  const [shop, other] = [await serve({ '/': form + prose + echo, '*': 'Thanks' }), await serve({ '/': prose + echo })];
  const { open } = await guarded();
  const { text, on } = await open(shop.url);

  expect(text).toContain(
    'Forgot your password? Only $100, or 100 points.\nTotal: 100\nCVC: [redacted]\nYou entered: [redacted]',
  );
  expect((await on('type_in_page', { selector: '[name=word]', text: 'x' })).text).toContain(
    'a password or payment-card field',
  );
  expect((await on('click_element', { selector: 'button' })).text).toContain('/sent?word=[redacted]&n=[redacted]');
  expect(JSON.stringify(await (await open(other.url)).on('read_page', { full: true }))).not.toContain('redacted');
});

test("a secret that is a word is hidden in pages and a host's results, and not in our own sentences", async () => {
  const { url } = await serve({ '/': '<input type=password><p>Sign in with password today</p>' });
  const tell = defineTool({
    name: 'tell',
    description: 'Tells.',
    input: z.object({}),
    effect: 'read',
    run: () => ({ text: 'Used password today' }),
  });
  const { open, call } = await guarded(
    {},
    { secrets: { LOGIN: { value: 'password', domains: ['127.0.0.1'] } }, tools: [tell] },
  );
  const { text, on } = await open(url);
  expect(text).toContain('Sign in with [redacted] today');
  expect((await call('tell')).text).toBe('Used [redacted] today');
  expect((await on('type_in_page', { selector: 'input', text: 'x' })).text).toContain(
    'a password or payment-card field',
  );
});

function afterTyping(...values: string[]) {
  const redactor = new Redactor();
  for (const value of values) redactor.track(value, value, 'https://login.shop.test/');
  return redactor;
}

test.each([
  '100',
  'Code\n  100\nNext',
  'textbox "Note" [e1] value="100"',
  '{"a":"password","b":100}',
  'Your password is password, keep it',
  'cvc 100 was refused',
  '| CVC | 100 |',
  '/next?to=%2Fpay%3Fn%3D100%26a',
])('%j holds a value', (text) => {
  expect(afterTyping('password', '100').text(text, 'https://www.shop.test/')).toContain('[redacted]');
});

test.each([
  'textbox "password" [e1] protected filled',
  '<input type="password" name="password">',
  '{"password": true}',
  '/reset-password?passwords=1',
  'button "100" [e2]\n| Socks | 100 |\nPrice: 100\nLeft: 100 items\n100% cotton',
])('%j holds none', (text) => {
  expect(afterTyping('password', '100').text(text, 'https://www.shop.test/')).toBe(text);
});

test('on other sites, other values stay hidden, and so do encoded ones and those that a form sent there', () => {
  const text = `a swordfish, ${btoa('password')}, /pay?cvc=100&limit=100`;
  expect(afterTyping('swordfish', 'password', '100').text(text, 'https://other.test/')).toBe(
    'a [redacted], [redacted], /pay?cvc=[redacted]&limit=100',
  );
});

test('.env.example is protected until the host exempts it, and an exemption opens nothing else', () => {
  expect(new PolicyEngine().isProtectedFile('.env.example')).toBe(true);
  const policy = new PolicyEngine({
    files: { exempt: ['.env.example', 'certs/test.pem', 'keys'], protected: ['private'] },
  });
  const open = ['.env.example', 'web/.env.example', 'certs/test.pem', '.tabwarden/worktrees/t1/certs/test.pem'];
  const closed = [
    '.env',
    '.env.example.bak',
    'web/certs/test.pem',
    'keys/a.pem',
    '.git/.env.example',
    'private/.env.example',
  ];
  expect([...open, ...closed].filter((path) => policy.decide({ tool: 'read_file', path }).effect === 'allow')).toEqual(
    open,
  );
});

test("a denied domain in an editor's settings covers every port, and an allowed one keeps its own", () => {
  const { policy } = parseSettings(`{
    "chat.agent.networkFilter": true,
    "chat.agent.allowedNetworkDomains": ["*.evil.test", "localhost:3000"],
    "chat.agent.deniedNetworkDomains": ["https://evil.test:443", "[::1]:80", "*:22"]
  }`);
  const urls = [
    'https://evil.test/',
    'http://evil.test:8080/',
    'http://a.evil.test/',
    'http://localhost:3000/',
    'http://localhost:3001/',
  ];
  expect(policy.network.deniedDomains).toEqual(['evil.test', '[::1]', '*:22']);
  expect(urls.map((url) => new PolicyEngine(policy).decideHost(url).effect)).toEqual([
    'deny',
    'deny',
    'allow',
    'allow',
    'deny',
  ]);
});
