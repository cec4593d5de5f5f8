import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { PolicyEngine, parseSettings } from 'tabwarden/policy';
import { expect, test } from 'vitest';

const sample = readFileSync(new URL('samples/settings.jsonc.txt', import.meta.url), 'utf8');
const network = {
  filter: true,
  allowedDomains: ['*.example.com', '*.xn--e1afmkfd.xn--p1ai', 'localhost:3000'],
  deniedDomains: ['admin.example.com'],
};
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each<[string, string | Uint8Array]>([
  ['text', sample],
  ['a byte order mark', `\ufeff${sample}`],
  ['CRLF', sample.replaceAll('\n', '\r\n')],
  ['CR', sample.replaceAll('\n', '\r')],
  ['no-break spaces', sample.replaceAll('  ', '\u00a0\u00a0')],
  ['UTF-8 bytes', Buffer.from(`\ufeff${sample}`)],
  ['UTF-16LE', utf16(`\ufeff${sample}`)],
  ['UTF-16BE', utf16(`\ufeff${sample}`).swap16()],
  ['UTF-16LE with no mark', utf16(sample)],
  ['UTF-16BE with no mark', utf16(sample).swap16()],
  ['a .code-workspace file', `{ "folders": [], "settings": ${sample} }`],
])('reads settings saved as %s', (_form, contents) => {
  expect(parseSettings(contents)).toEqual({ policy: { network }, dataStorage: 'workspace' });
});

test('reads nested and half-nested keys, and values typed loosely', () => {
  const settings = parseSettings(`{
    "chat": { "agent": { "networkFilter": "True" }, "agent.deniedNetworkDomains": "a.test" },
    "chat.agent": { "allowedNetworkDomains": null, "networkFilter": true },
    "workbench": { "browser": { "dataStorage": " Ephemeral" } }
  }`);
  expect(settings).toEqual({
    policy: { network: { filter: true, allowedDomains: [], deniedDomains: ['a.test'] } },
    dataStorage: 'ephemeral',
  });
});

test.each(['', '// nothing yet', '{}'])('%j gives the defaults, so a reload undoes a removed setting', (text) => {
  const policy = new PolicyEngine(parseSettings(sample).policy);
  policy.update(parseSettings(text).policy);
  expect(policy.config).toEqual(new PolicyEngine().config);
  expect(parseSettings(text).dataStorage).toBe('default');
});

test('UTF-16 that was read as UTF-8 is repaired if nothing was lost', () => {
  const misread = (text: string) => parseSettings(utf16(`\ufeff${text}`).toString());
  expect(misread('{ "chat.agent.networkFilter": true }').policy.network.filter).toBe(true);
  expect(() => misread(sample)).toThrow(/UTF-16.*bytes/);
});

test.each<[string, RegExp]>([
  ['{\n"a": 1\n"chat.agent.networkFilter": true }', /line 3: .*comma expected/],
  ['{\r\n"chat.agent.networkFilter": true', /line 2: .*close brace expected/],
  ['{\n“chat.agent.networkFilter”: true }', /line 2: this is not valid JSON/],
  ['[]', /line 1: the settings must be an object/],
  ['{\n"chat.agent.networkFilter": "on" }', /line 2: chat.agent.networkFilter must be one of true, false/],
  ['{\n"chat.agent.networkfilter ": true }', /line 2: .* must be spelled "chat.agent.networkFilter"/],
  ['{ "chat.agent.networkFilter": true,\n"chat": { "agent": { "networkFilter": false } } }', /line 2: .* on line 1/],
  ['{ "chat.agent.deniedNetworkDomains": [\n"a.test",\n"b.test, c.test"] }', /line 3: .*"b.test, c.test" is not/],
  ['{ "chat.agent.deniedNetworkDomains": { "a.test": true } }', /line 1: .* must be a list of domains/],
  ['{ "workbench.browser.dataStorage": "local" }', /must be one of default, global, workspace, ephemeral/],
])('%j gets a message with its line', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message);
});

test('a damaged file gives usable settings or a message, never a crash', () => {
  const damage = fc.tuple(fc.nat(sample.length), fc.nat(6), fc.string({ unit: fc.constantFrom(...'{}[]",:/*\\ \na') }));
  fc.assert(
    fc.property(damage, ([at, length, inserted]) => {
      let outcome = 'usable';
      try {
        new PolicyEngine(parseSettings(sample.slice(0, at) + inserted + sample.slice(at + length)).policy);
      } catch (error) {
        outcome = String(error);
      }
      expect(outcome).toMatch(/^usable$|^SyntaxError: Invalid settings, line \d+: /);
    }),
    { seed: 3, numRuns: 500 },
  );
});
