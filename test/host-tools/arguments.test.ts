import fc from 'fast-check';
import { defineTool } from 'tabwarden';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { workspace } from '../workspace/workspace.js';
import { host } from './host.js';

const STATUSES = ['ok', 'failed', 'invalid_call', 'denied_by_rule', 'denied_by_policy', 'declined', 'interrupted'];
/** The codes of an exception that no one foresaw. */
const ACCIDENTS = ['tool_error', 'browser_error'];

const awkward = fc.constantFrom(
  ...[
    '',
    ' ',
    '\0',
    '\n',
    '\ud83d',
    '🦊',
    '.',
    '..',
    '/',
    '\\',
    '*',
    '[',
    '{a,',
    '(',
    '%',
    '-1',
    '1e999',
    'true',
    '{}',
  ],
  ...['a.txt', 'a.txt/b', 'folder', 'x'.repeat(300), '__proto__', 'e1', 'p1', '["a"]', '{"ref":', 'http://', 'file:'],
);
const text = fc.oneof(
  awkward,
  fc.tuple(awkward, awkward).map((parts) => parts.join('')),
  fc.string({ unit: 'binary' }),
);
const anything = fc.anything({ withBigInt: true, withMap: true, withNullPrototype: true, withTypedArray: true });

/** Mostly of the right type, so that the values get past the schema and into the guards and the tool. */
function near({ type, properties = {}, required = [], items, enum: choices }): fc.Arbitrary<unknown> {
  const fields = Object.entries(properties).map(([name, schema]) => [name, near(schema)]);
  const fitting = {
    object: () => fc.record(Object.fromEntries(fields), { requiredKeys: required }),
    array: () => fc.array(near(items), { maxLength: 3 }),
    string: () => (choices ? fc.constantFrom(...choices) : text),
    boolean: () => fc.boolean(),
  };
  const number = fc.oneof(fc.nat(5), fc.double());
  return fc.oneof({ weight: 12, arbitrary: fitting[type]?.() ?? number }, text, anything, fc.constant(null));
}

test('whatever arguments any tool gets, the call ends with a listed status and words that a model can read', async () => {
  // The person says no and there is no browser, so no address is opened and no command runs.
  const options = { answer: () => ({ allow: false }), browser: { executablePath: '/no/browser' } };
  const { session } = await workspace({ 'a.txt': 'a\n', 'folder/b.txt': '' }, options);
  const [tried, statuses] = [new Set(), new Set()];
  for (const mode of ['agent', 'builder', 'plan']) {
    session.policy.update({ mode });
    for (const { name, inputSchema } of session.tools().filter(({ name }) => !tried.has(name))) {
      tried.add(name);
      const inJson = fc.json().map((json) => json.slice(0, 200));
      const property = fc.asyncProperty(fc.oneof({ weight: 9, arbitrary: near(inputSchema) }, inJson), async (args) => {
        const result = await session.call(name, args);
        statuses.add(result.status);
        expect(STATUSES).toContain(result.status);
        expect(ACCIDENTS, `${name}: ${result.text}`).not.toContain(result.code);
        expect(result.text !== '' && result.text.isWellFormed()).toBe(true);
        expect(result.stop).toBe(result.status === 'declined');
      });
      await fc.assert(property, { seed: 10, numRuns: name.endsWith('_worktree') ? 20 : 100 });
    }
  }
  expect(tried.size).toBeGreaterThanOrEqual(25);
  expect([...statuses]).toEqual(
    expect.arrayContaining(['ok', 'failed', 'invalid_call', 'denied_by_policy', 'declined']),
  );
});

const take = defineTool({
  name: 'take',
  description: '',
  input: z.looseObject({ value: z.any(), list: z.array(z.any()).optional() }),
  effect: 'read',
  touches: { outbound: ['value'] },
  run: () => 'taken',
});
const nested = (depth: number, wrap: (inner: unknown) => unknown) => Array(depth).fill(0).reduce(wrap, 'x');
const cycle: unknown[] = [];
cycle.push(cycle);

test.each([
  ['a long text', () => ({ value: 'x'.repeat(5_000_000) }), '5000000 characters'],
  ['many texts', () => ({ value: Array(5_001).fill('x'.repeat(1_000)) }), '5000000 characters'],
  ['a long key', () => ({ value: { ['x'.repeat(5_000_000)]: 1 } }), '5000000 characters'],
  ['a long list', () => ({ value: Array(2 ** 31) }), '100000 values'],
  ['one list, shared a trillion times', () => ({ value: nested(40, (inner) => [inner, inner]) }), '100000 values'],
  ['deep nesting', () => ({ value: nested(50_000, (inner) => [inner]) }), '64 levels'],
  ['deep nesting in a string', () => ({ value: 1, list: '['.repeat(50_000) + ']'.repeat(50_000) }), '64 levels'],
  ['a cycle', () => ({ value: cycle }), '64 levels'],
])('%s is refused, naming the limit', async (_, args, limit) => {
  const { session } = await host({ tools: [take] });
  const text = expect.stringContaining(`over the limit of ${limit}`);
  expect(await session.call('take', args())).toMatchObject({ status: 'invalid_call', text });
});

test('arguments at the limit pass, and the host can set it', async () => {
  const { session } = await host({ tools: [take], limits: { argumentChars: 100 } });
  expect((await session.call('take', { value: 'x'.repeat(95) })).status).toBe('ok');
  expect((await session.call('take', { value: 'x'.repeat(96) })).text).toContain('limit of 100 characters');
});
