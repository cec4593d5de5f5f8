import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import fc from 'fast-check';
import {
  BrowserSession,
  type ConfirmAnswer,
  type ConfirmRequest,
  defineTool,
  fileStorage,
  memoryStorage,
  PolicyEngine,
} from 'tabwarden';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { deferred } from '../../src/common/waiting.js';
import { folder } from '../support/folder.js';
import { anyAccess, anyMode, BROWSER_TOOLS } from './arbitraries.js';
import { countingServer } from './servers.js';

type Options = NonNullable<Parameters<typeof BrowserSession.launch>[0]>;

/** A session with two tools that ask and need no browser. */
async function asking(
  answer: (request: ConfirmRequest) => ConfirmAnswer | Promise<ConfirmAnswer>,
  options: Options = {},
) {
  const run = vi.fn(() => 'done');
  const confirm = vi.fn(answer);
  const shared = { description: 'For a test.', effect: 'change', run } as const;
  const tools = [
    defineTool({
      ...shared,
      name: 'post',
      input: z.object({ url: z.string().optional() }),
      touches: { urls: ['url'] },
    }),
    defineTool({
      ...shared,
      name: 'shell',
      input: z.object({ command: z.string() }),
      touches: { commands: ['command'] },
    }),
  ];
  const session = await BrowserSession.launch({ storage: memoryStorage(), confirm, tools, ...options });
  onTestFinished(() => session.close());
  const post = async (url?: string, signal?: AbortSignal) => (await session.call('post', { url }, { signal })).status;
  return { session, confirm, run, post };
}

async function otherProcess(store: string) {
  const child = fork(new URL('other-process.mjs', import.meta.url), [store], { execArgv: [] });
  onTestFinished(() => void child.kill());
  await once(child, 'message');
  return async (message: string) => {
    child.send(message);
    return (await once(child, 'message'))[0];
  };
}

const no = () => ({ allow: false });

describe('what counts as a yes', () => {
  test.each<[string, () => unknown]>([
    ['a no', no],
    ['a no that is to be remembered', () => ({ allow: false, remember: 'global' })],
    ['nothing', () => undefined],
    ['a truthy value', () => ({ allow: 'no' })],
    ['an error', () => Promise.reject(new Error('the window closed'))],
  ])('%s does not', async (_name, answer) => {
    const { session, run } = await asking(answer as () => ConfirmAnswer);
    expect(await session.call('post', {})).toMatchObject({ status: 'declined', stop: true });
    expect(run).not.toHaveBeenCalled();
    expect(await session.permissions.list()).toEqual([]);
  });

  test('with no confirm adapter, the result says so', async () => {
    const { session } = await asking(no, { confirm: undefined });
    expect(await session.call('post', {})).toMatchObject({
      status: 'declined',
      text: expect.stringContaining('confirm'),
    });
  });

  test('an abort withdraws the question, and a late yes is neither used nor remembered', async () => {
    const answer = deferred<ConfirmAnswer>();
    const { confirm, run, post } = await asking(() => answer.promise);
    const controller = new AbortController();
    const call = post(undefined, controller.signal);
    await expect.poll(() => confirm.mock.calls).toHaveLength(1);
    controller.abort();
    expect(await call).toBe('interrupted');
    expect(confirm.mock.calls[0][0].signal.aborted).toBe(true);
    answer.resolve({ allow: true, remember: 'session' });
    confirm.mockImplementation(no);
    expect(await post()).toBe('declined');
    expect(run).not.toHaveBeenCalled();
  });

  test('the rules are checked again after the answer', async () => {
    const policy = new PolicyEngine();
    const { run, post } = await asking(
      () => {
        policy.update({ network: { filter: true, deniedDomains: ['a.test'] } });
        return { allow: true };
      },
      { policy },
    );
    expect(await post('https://a.test/')).toBe('denied_by_policy');
    expect(run).not.toHaveBeenCalled();
  });
});

describe('the question', () => {
  test.each([
    ['en', 'Open Browser Page?'],
    ['ru', 'Открыть страницу в браузере?'],
  ] as const)('in %s comes before anything is fetched, and shows where the address leads', async (locale, title) => {
    const site = await countingServer();
    const { session, confirm } = await asking(no, { locale });
    await session.call('open_browser_page', { url: `http://bank.test@127.0.0.1:${site.port}/` });
    const message = expect.stringContaining(` http://127.0.0.1:${site.port}/ `);
    expect(confirm.mock.calls).toMatchObject([[{ tool: 'open_browser_page', title, message }]]);
    expect(site.connections()).toBe(0);
  });

  test('shows characters that would hide part of a command', async () => {
    const { session, confirm } = await asking(no);
    await session.call('shell', { command: 'make\u001b[2K\u202e' });
    expect(confirm.mock.calls[0][0].message).toContain('make\\u{1b}[2K\\u{202e}');
  });

  test('is put once for parallel calls, and outlives the one that put it', async () => {
    const answer = deferred<ConfirmAnswer>();
    const { session, confirm } = await asking(() => answer.promise);
    const open = async (signal?: AbortSignal) =>
      (await session.call('open_browser_page', { url: 'http://a.localhost/', forceNew: true }, { signal })).code;
    const controller = new AbortController();
    const calls = [open(controller.signal), open(), open()];
    await expect.poll(() => confirm.mock.calls).toHaveLength(1);
    controller.abort();
    expect(await calls[0]).toBe('interrupted');
    expect(confirm.mock.calls[0][0].signal.aborted).toBe(false);
    answer.resolve({ allow: false });
    expect(await Promise.all(calls.slice(1))).toEqual(['declined', 'declined']);
    expect(confirm).toHaveBeenCalledTimes(1);
    await open();
    expect(confirm).toHaveBeenCalledTimes(2);
  });

  test('is not put for a parallel call that the last answer covers', async () => {
    const { confirm, post } = await asking(() => ({ allow: true, remember: 'session', domainOnly: true }));
    await Promise.all(
      ['https://a.test/1', 'https://A.test./2', 'https://b.test/', 'https://sub.a.test/'].map((url) => post(url)),
    );
    expect(confirm.mock.calls.map(([{ url }]) => url)).toEqual([
      'https://a.test/1',
      'https://b.test/',
      'https://sub.a.test/',
    ]);
  });
});

describe('grants', () => {
  test.each([
    ['session', ['declined', 'declined']],
    ['workspace', ['ok', 'declined']],
    ['global', ['ok', 'ok']],
  ] as const)('a %s grant gives %j later, here and in another workspace', async (remember, expected) => {
    const [store, here, elsewhere] = [await folder(), await folder(), await folder()];
    const at = (root: string) => ({ storage: fileStorage(store), workspace: { root } });
    const first = await asking(() => ({ allow: true, remember }), at(here));
    expect([await first.post('https://a.test/'), await first.post('https://b.test/')]).toEqual(['ok', 'ok']);
    expect(first.confirm).toHaveBeenCalledTimes(1);
    const later = [await asking(no, at(here)), await asking(no, at(elsewhere))];
    expect(await Promise.all(later.map(({ post }) => post()))).toEqual(expected);
  });

  test('a yes for a command covers that command line alone', async () => {
    const { session, confirm } = await asking(() => ({ allow: true, remember: 'session' }));
    for (const command of ['npm test', 'npm test', 'npm publish', 'npm test; make'])
      await session.call('shell', { command });
    expect(confirm.mock.calls.map(([{ command }]) => command)).toEqual(['npm test', 'npm publish', 'npm test; make']);
  });

  test.each([undefined, 'https://*.test/', 'https://a,b.test/'])(
    'a yes for the domain of %j is not widened',
    async (url) => {
      const { session, post } = await asking(() => ({ allow: true, remember: 'global', domainOnly: true }));
      expect(await post(url)).toBe('ok');
      expect(await session.permissions.list()).toEqual([]);
    },
  );

  test('a revocation reaches another session on the same files', async () => {
    const store = await folder();
    const [one, other] = [
      await asking(no, { storage: fileStorage(store) }),
      await asking(no, { storage: fileStorage(store) }),
    ];
    const wanted = { tool: 'post', scope: 'global', domain: '*.A.test' } as const;
    const [grant, again] = await Promise.all([one, other].map(({ session }) => session.permissions.grant(wanted)));
    expect(again).toEqual(grant);
    expect(await other.session.permissions.list()).toEqual([{ ...wanted, id: grant.id, domain: '*.a.test' }]);
    expect(await other.post('https://www.a.test/')).toBe('ok');
    expect([await one.session.permissions.revoke(grant.id), await one.session.permissions.revoke(grant.id)]).toEqual([
      true,
      false,
    ]);
    expect(await other.post('https://www.a.test/')).toBe('declined');
  });

  test('a revocation reaches another running process, and one made there comes back', async () => {
    const store = await folder();
    const { session, post } = await asking(no, { storage: fileStorage(store) });
    const other = await otherProcess(store);
    for (const scope of ['workspace', 'global'] as const) {
      const { id } = await session.permissions.grant({ tool: 'post', scope });
      expect(await other('post')).toBe('ok');
      await session.permissions.revoke(id);
      expect(await other('post')).toBe('declined');
    }
    const { id } = await session.permissions.grant({ tool: 'post', scope: 'global' });
    expect([await post(), await other(id), await post()]).toEqual(['ok', true, 'declined']);
  });

  test('a misspelt limit is an error, not a wider grant', async () => {
    const { session } = await asking(no);
    await expect(session.permissions.grant({ tool: 'post', domian: 'a.test' } as never)).rejects.toThrow('"domian"');
  });

  test('format 1 still opens', async () => {
    const storage = memoryStorage();
    const sample = await readFile(new URL('samples/permissions-v1.json', import.meta.url), 'utf8');
    await storage.update('permissions.global', () => sample);
    const { session } = await asking(no, { storage });
    expect(await session.permissions.list()).toEqual(
      JSON.parse(sample).grants.map((grant) => ({ ...grant, scope: 'global' })),
    );
  });

  test.each([
    ['{"version":1,"grants":[{"id":"1","tool":"po', /damaged/],
    ['{"version":1,"grants":[{"id":"1","tool":"post","until":1}]}', /damaged/],
    ['{"version":2,"grants":[{"id":"1","tool":"post"}]}', /newer format/],
  ])('the store %s grants nothing, is reported, and is left alone', async (stored, message) => {
    const storage = memoryStorage();
    await storage.update('permissions.global', () => stored);
    const { session, confirm, post } = await asking(() => ({ allow: true, remember: 'global' }), { storage });
    const errors: unknown[] = [];
    session.on('error', (error) => errors.push(error));
    expect([await post(), await post()]).toEqual(['ok', 'ok']);
    expect(confirm).toHaveBeenCalledTimes(1);
    expect(String(errors[0])).toMatch(message);
    await expect(session.permissions.grant({ tool: 'post', scope: 'global' })).rejects.toThrow(message);
    expect(await storage.get('permissions.global')).toBe(stored);
  });

  test('no grant widens a mode or an access level', async () => {
    const scope = fc.constantFrom('session', 'workspace', 'global');
    const calls = { post: {}, shell: { command: 'make' }, open_browser_page: { url: 'about:blank' } };
    await fc.assert(
      fc.asyncProperty(anyMode, anyAccess, fc.boolean(), scope, async (mode, browserAccess, allowEverything, scope) => {
        const { session, run } = await asking(no, { policy: new PolicyEngine({ mode, browserAccess }) });
        const offered = session.tools().map(({ name }) => name);
        for (const tool of [...BROWSER_TOOLS, 'post', 'shell']) await session.permissions.grant({ tool, scope });
        session.policy.update({ allowEverything });
        expect(session.tools().map(({ name }) => name)).toEqual(offered);
        for (const [tool, args] of Object.entries(calls).filter(([name]) => !offered.includes(name))) {
          expect((await session.call(tool, args)).status).toBe(
            mode === 'agent' ? 'denied_by_policy' : 'denied_by_rule',
          );
        }
        expect(run).not.toHaveBeenCalled();
      }),
      { seed: 3, numRuns: 40 },
    );
  });
});
