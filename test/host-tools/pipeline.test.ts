import { setImmediate } from 'node:timers/promises';
import { defineTool, memoryStorage, PolicyEngine, summarizeActivity } from 'tabwarden';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { deferred } from '../../src/common/waiting.js';
import { host } from './host.js';

/** A tool whose calls run until the test lets them end. */
function gated(name: string, effect: string, extra = {}) {
  const started: string[] = [];
  const gate = deferred();
  const input = z.object({ id: z.string().default('') });
  async function run({ id }) {
    started.push(id);
    await gate.promise;
    return `done ${id}`;
  }
  return { started, open: gate.resolve, tool: defineTool({ name, description: name, input, effect, run, ...extra }) };
}

const echo = (name: string, effect: string, extra = {}) =>
  defineTool({ name, description: name, input: z.object({ value: z.any() }), effect, run: () => 'ran', ...extra });

describe('order', () => {
  test('reading tools run in parallel and ask nothing', async () => {
    const { tool, started, open } = gated('look', 'read');
    const { session, asked } = await host({ tools: [tool] });
    const calls = ['a', 'b', 'c'].map((id) => session.call('look', { id }));
    await expect.poll(() => started).toEqual(['a', 'b', 'c']);
    open();
    expect((await Promise.all(calls)).map(({ text }) => text)).toEqual(['done a', 'done b', 'done c']);
    expect(asked).toEqual([]);
  });

  test('changing tools run one at a time, in the order of the calls, however late the first answer is', async () => {
    const { tool, started, open } = gated('deploy', 'change');
    const edit = gated('save', 'edit');
    edit.open();
    const answer = deferred();
    const { session, asked } = await host({ tools: [tool, edit.tool], answer: () => answer.promise });
    const calls = [session.call('deploy', { id: 'a' }), session.call('save'), session.call('deploy', { id: 'b' })];
    await expect.poll(() => asked.length).toBeGreaterThan(0);
    answer.resolve({ allow: true });
    await expect.poll(() => started).toEqual(['a']);
    expect(edit.started).toEqual([]);
    open();
    await Promise.all(calls);
    expect([started, edit.started]).toEqual([['a', 'b'], ['']]);
  });

  test('after a no, queued calls neither run nor ask, and later calls work', async () => {
    const { tool, started, open } = gated('deploy', 'change');
    const edit = gated('save', 'edit');
    open();
    edit.open();
    const { session, asked } = await host({
      tools: [tool, edit.tool],
      answer: ({ args }) => ({ allow: args.id !== 'a' }),
    });
    const calls = [session.call('deploy', { id: 'a' }), session.call('save'), session.call('deploy', { id: 'b' })];
    const results = await Promise.all(calls);
    expect(results[0].status).toBe('declined');
    expect(results.map(({ stop }) => stop)).toEqual([true, true, true]);
    expect([started, edit.started, asked.length]).toEqual([[], [], 1]);
    expect((await session.call('deploy', { id: 'c' })).status).toBe('ok');
  });

  test('after an interruption, queued calls do not run', async () => {
    const { tool, started, open } = gated('save', 'edit');
    const { session } = await host({ tools: [tool] });
    const controller = new AbortController();
    const calls = [session.call('save', { id: 'a' }, { signal: controller.signal }), session.call('save', { id: 'b' })];
    await expect.poll(() => started).toEqual(['a']);
    controller.abort();
    expect(await calls[0]).toMatchObject({ status: 'interrupted', stop: true });
    open();
    expect((await calls[1]).stop).toBe(true);
    expect(started).toEqual(['a']);
  });

  test('a change waits until an interrupted one has stopped', async () => {
    const { tool, started, open } = gated('save', 'edit');
    const { session } = await host({ tools: [tool] });
    const controller = new AbortController();
    const first = session.call('save', { id: 'a' }, { signal: controller.signal });
    await expect.poll(() => started).toEqual(['a']);
    controller.abort();
    await first;
    const second = session.call('save', { id: 'b' });
    await setImmediate();
    expect(started).toEqual(['a']);
    open();
    expect((await second).status).toBe('ok');
  });

  test('a tool, and the person who is asked about it, can make calls of their own', async () => {
    const save = gated('save', 'edit');
    save.open();
    const run = async () => (await session.call('save', { id: 'inner' })).text;
    const answer = async () => ({ allow: (await session.call('look', { value: 1 })).status === 'ok' });
    const { session } = await host({
      tools: [save.tool, echo('look', 'read'), echo('deploy', 'change', { run })],
      answer,
    });
    const [deployed] = await Promise.all([session.call('deploy', { value: 1 }), session.call('save', { id: 'next' })]);
    expect([deployed.text, save.started]).toEqual(['done inner', ['inner', 'next']]);
  });

  test('a tool that throws fails its own call alone', async () => {
    const broken = echo('broken', 'edit', { run: () => Promise.reject(new Error('disk full')) });
    const { session, events } = await host({ tools: [broken, echo('save', 'edit', { kind: 'edit' })] });
    const [first, second] = await Promise.all(['broken', 'save'].map((name) => session.call(name, { value: 1 })));
    expect(first).toMatchObject({ status: 'failed', stop: false, text: expect.stringContaining('disk full') });
    expect(second.status).toBe('ok');
    expect(summarizeActivity(events)).toBe('1 edit · 1 not done');
  });
});

test.each([
  [undefined, 'Done.'],
  [{ data: 1 }, 'Done.'],
  [{ text: 'Ours', content: 'theirs' }, 'Ours\n<page_data>\ntheirs\n</page_data>'],
  [{ degrees: 20 }, '<page_data>\n{"degrees":20}\n</page_data>'],
  [{ data: [1], total: 1 }, '<page_data>\n{"data":[1],"total":1}\n</page_data>'],
  [new Set([1]), '<page_data>\nSet(1) { 1 }\n</page_data>'],
  [[], '<page_data>\n[]\n</page_data>'],
  [0, '<page_data>\n0\n</page_data>'],
  [{ content: [{ type: 'text' }] }, 'give failed: its text and content must be strings'],
])('a tool that returns %j', async (output, text) => {
  const { session } = await host({ tools: [echo('give', 'read', { run: () => output })] });
  expect((await session.call('give', { value: 1 })).text).toBe(text);
});

describe('what a tool touches', () => {
  const tools = ['paths', 'commands', 'urls'].map((kind) =>
    echo(kind, kind === 'commands' ? 'change' : 'read', { touches: { [kind]: ['value'] } }),
  );
  const policy = () =>
    new PolicyEngine({
      commands: { allowed: ['ls'], denied: ['rm'] },
      network: { filter: true, deniedDomains: ['denied.example'] },
    });

  test.each([
    ['paths', 'a.txt', 'ok', 0],
    ['paths', ['a.txt', '.env'], 'denied_by_policy', 0],
    ['paths', '../a.txt', 'denied_by_policy', 0],
    ['urls', 'https://other.example/', 'ok', 0],
    ['urls', ['https://other.example/', 'https://DENIED.example./'], 'denied_by_policy', 0],
    ['commands', 'ls -a', 'ok', 0],
    ['commands', 'make', 'ok', 1],
    ['commands', ['ls', 'make'], 'ok', 1],
    ['commands', ['make', 'ls; rm a'], 'denied_by_rule', 0],
  ])('%s %j → %s', async (tool, value, status, questions) => {
    const { session, asked } = await host({ tools, policy: policy() });
    expect((await session.call(tool, { value })).status).toBe(status);
    expect(asked).toHaveLength(questions);
  });

  test('a remembered answer covers that command alone', async () => {
    const { session, asked } = await host({ tools, answer: () => ({ allow: true, remember: 'session' }) });
    for (const value of ['make', 'make', 'make install']) await session.call('commands', { value });
    expect(asked.map(({ command }) => command)).toEqual(['make', 'make install']);
  });
});

describe('text that leaves the machine', () => {
  const secrets = { SHOP: { value: 'correct horse/9', domains: ['shop.example'] } };
  const send = async (value: unknown) => {
    const { session } = await host({ secrets, tools: [echo('send', 'read', { touches: { outbound: ['value'] } })] });
    return session.call('send', { value });
  };
  // Put together here, so that no scanner takes this file for a leak.
  const random = (length: number) => 'q7Zk2Xv9Lm4Tb8Rc'.repeat(4).slice(0, length);

  test('an argument that its schema turns into nothing is no obstacle', async () => {
    const input = z.object({ value: z.string().transform((text) => text || undefined) });
    const { session } = await host({ tools: [echo('send', 'read', { input, touches: { outbound: ['*'] } })] });
    expect(await session.call('send', { value: '' })).toMatchObject({ status: 'ok' });
  });

  test.each([
    'login fails with correct horse/9',
    'login fails with correct horse\uff0f\uff19',
    'https://a.example/?p=correct+horse%2F9',
    Buffer.from('correct horse/9').toString('base64'),
    `AKIA${random(16).toUpperCase()}`,
    `ghp_${random(36)}`,
    `ghp_\u200b${random(36)}`,
    `github_pat_${random(40)}`,
    `glpat-${random(20)}`,
    `sk-${random(48)}`,
    `sk-ant-api03-${random(40)}`,
    `sk_live_${random(24)}`,
    `xoxb-1234567890-${random(24)}`,
    `AIza${random(35)}`,
    `npm_${random(36)}`,
    `eyJ${random(16)}.eyJ${random(16)}.${random(43)}`,
    `-----BEGIN RSA PRIVATE ${'KEY'}-----\n${random(64)}`,
    'postgres://app:s3cr3tpw@db.example/app refuses',
    `Authorization: Bearer ${random(32)}`,
    'DB_PASSWORD=hunter2!',
    'my password is Tr0ub4dor&3',
    'пароль: Qwerty123',
    `{"apiKey": "${random(24)}"}`,
    `aws_secret_access_key = ${random(40)}`,
  ])('refuses %s without repeating it', async (text) => {
    const result = await send(text);
    expect(result.status).toBe('denied_by_policy');
    expect(result.text).not.toContain(text.slice(-8));
  });

  test('looks inside lists and objects', async () => {
    expect((await send([{ note: { deep: `ghp_${random(36)}` } }])).status).toBe('denied_by_policy');
  });

  test.each([
    'fatal: bad object 9fceb02d0ae598e95dc970b74767f19372d61af8',
    'request 550e8400-e29b-41d4-a716-446655440000 timed out',
    `npm ERR! integrity sha512-${random(64)}==`,
    'SyntaxError: Unexpected token: punctuation',
    'how to reset a forgotten password in postgres 16',
    'FATAL: password authentication failed for user "app"',
    'make fails with PWD=/srv/app2 and secret: /run/secrets/db1',
    'Access denied (using password: YES)',
    'interface Login { password: string; token: AuthenticationToken }',
    'password = process.env.DB_PASSWORD is undefined',
    'Authorization: Bearer <token> or Bearer YOUR_ACCESS_TOKEN_123',
    'postgres://user:password@localhost:5432/db',
    'sk-learn-pipeline-with-column-transformer example',
    'convert -----BEGIN PRIVATE KEY----- to PKCS1',
    'как сбросить пароль в Ubuntu 24.04',
    'a watercolor fox with a secret key, 1536x1024',
  ])('passes %s', async (text) => expect((await send(text)).status).toBe('ok'));
});

describe('modes', () => {
  test.each([
    ['agent', ['ok', 'ok', 'ok']],
    ['learn', ['ok', 'ok', 'denied_by_rule']],
    ['builder', ['ok', 'denied_by_rule', 'denied_by_rule']],
    ['ask', ['ok', 'denied_by_rule', 'denied_by_rule']],
    ['plan', ['ok', 'denied_by_rule', 'denied_by_rule']],
  ])('%s', async (mode, statuses) => {
    const effects = ['read', 'edit', 'change'];
    const tools = effects.map((effect) => echo(effect, effect));
    const { session } = await host({ tools, policy: new PolicyEngine({ mode }) });
    const results = await Promise.all(effects.map((name) => session.call(name, { value: 1 })));
    expect(results.map(({ status }) => status)).toEqual(statuses);
  });
});

describe('modules', () => {
  const tools = [echo('draw', 'read', { module: 'design' })];

  test('tools exist only while their module is on, and the switch is kept for that workspace alone', async () => {
    const storage = memoryStorage();
    const { session, root, offered } = await host({ tools, storage });
    let changes = 0;
    session.on('tools', () => changes++);
    expect(offered()).not.toContain('draw');
    expect((await session.call('draw', { value: 1 })).status).not.toBe('ok');
    await session.modules.enable('design');
    expect([(await session.call('draw', { value: 1 })).status, changes]).toEqual(['ok', 1]);
    expect((await host({ tools, storage, root })).offered()).toContain('draw');
    expect((await host({ tools, storage })).offered()).not.toContain('draw');
    await session.modules.disable('design');
    expect(offered()).not.toContain('draw');
  });

  test('switches of a newer format are left alone', async () => {
    const kept = memoryStorage();
    const newer = '{"version":2}';
    const storage = {
      get: async (key) => (key.startsWith('modules/') ? newer : kept.get(key)),
      update: (key, change) => kept.update(key, () => change(newer)),
    };
    const { session } = await host({ tools, storage });
    await expect(session.modules.enable('design')).rejects.toThrow(/newer format/);
    expect(session.modules.list()).toEqual([]);
  });
});
