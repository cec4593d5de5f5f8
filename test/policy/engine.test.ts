import fc from 'fast-check';
import { type Mode, PolicyEngine, type PolicyOptions } from 'tabwarden/policy';
import { describe, expect, test } from 'vitest';
import { ALL_TOOLS, anyOptions, anyRequest, BROWSER_TOOLS, VIEW_TOOLS } from './arbitraries.js';

const offered = (options: PolicyOptions) => {
  const policy = new PolicyEngine(options);
  return ALL_TOOLS.filter((tool) => policy.decide({ tool }).effect !== 'deny').sort();
};
const READING = ['read_file', 'search_files'];
const EDITING = ['create_file', 'edit_file'];
const HOST = [...READING, ...EDITING, 'run_in_terminal'];
const url = 'https://example.com/';

describe('modes and access levels', () => {
  test.each<[Mode, string[]]>([
    ['agent', [...BROWSER_TOOLS, ...HOST]],
    ['builder', ['open_local_preview', 'screenshot_page', ...HOST, 'create_worktree', 'merge_worktree']],
    ['learn', ['open_local_preview', ...READING, ...EDITING]],
    ['ask', READING],
    ['plan', [...READING, 'submit_plan']],
  ])('%s mode offers its tools and no others', (mode, tools) => {
    expect(offered({ mode })).toEqual(tools.toSorted());
  });

  test('view only looks, and off has no preview either', () => {
    expect(offered({ browserAccess: 'view' })).toEqual([...VIEW_TOOLS, ...HOST].sort());
    expect(offered({ browserAccess: 'off' })).toEqual(HOST.toSorted());
  });

  test('a denial names its setting', () => {
    const rule = (options: PolicyOptions) => new PolicyEngine(options).decide({ tool: 'click_element' }).rule;
    expect(rule({ mode: 'plan' })).toBe('mode: plan');
    expect(rule({ browserAccess: 'view' })).toBe('browserAccess: view');
  });

  test('builder mode changes things in a worktree only', () => {
    const policy = new PolicyEngine({ mode: 'builder', commands: { allowed: ['npm test'] } });
    const effect = (request: object) => policy.decide({ tool: 'edit_file', ...request }).effect;
    expect(effect({ path: 'src/a.ts' })).toBe('deny');
    expect(effect({ path: 'src/a.ts', inWorktree: true })).toBe('allow');
    expect(effect({ path: '.tabwarden/worktrees/t1/src/a.ts' })).toBe('allow');
    expect(effect({ path: '.tabwarden/worktrees/t1/../../../src/a.ts' })).toBe('deny');
    expect(effect({ tool: 'run_in_terminal', command: 'npm test' })).toBe('deny');
    expect(effect({ tool: 'run_in_terminal', command: 'npm test', inWorktree: true })).toBe('allow');
    expect(effect({ tool: 'create_worktree', inWorktree: false })).toBe('allow');
    expect(effect({ tool: 'create_worktree', effect: 'edit', inWorktree: false })).toBe('deny');
    expect(effect({ tool: 'mine', effect: 'edit', managesWorktree: true, inWorktree: false })).toBe('allow');
  });

  test('an unknown tool counts as changing things, whatever its name', () => {
    for (const tool of ['deploy', 'constructor', '__proto__']) {
      expect(new PolicyEngine().decide({ tool }).effect).toBe('ask');
      expect(new PolicyEngine({ mode: 'learn' }).decide({ tool }).effect).toBe('deny');
    }
  });

  test('a tool that claims to read cannot run a command in a read-only mode', () => {
    const policy = new PolicyEngine({ mode: 'ask', commands: { allowed: ['ls'] } });
    expect(policy.decide({ tool: 'peek', effect: 'read', command: 'ls' }).effect).toBe('deny');
  });
});

describe('questions', () => {
  test('opening, going to an address and code ask; no other browser tool does', () => {
    const policy = new PolicyEngine();
    const asking = BROWSER_TOOLS.filter((tool) => policy.decide({ tool, url }).effect === 'ask');
    expect(policy.decide({ tool: 'open_local_preview' }).effect).toBe('allow');
    expect(asking.sort()).toEqual(['navigate_page', 'open_browser_page', 'open_local_preview', 'run_playwright_code']);
    expect(policy.decide({ tool: 'navigate_page' }).effect).toBe('allow');
  });

  test('edits ask only when told to', () => {
    const edit = { tool: 'edit_file', path: 'a.ts' };
    expect(new PolicyEngine().decide(edit).effect).toBe('allow');
    expect(new PolicyEngine({ files: { confirmEdits: true } }).decide(edit)).toMatchObject({
      effect: 'ask',
      rule: 'files.confirmEdits',
    });
  });

  test('commands follow the command rules', () => {
    const policy = new PolicyEngine({ commands: { allowed: ['npm test', 'cat'], denied: ['git push'] } });
    const commands = ['npm test', 'make', 'npm test && git push', 'cat .env'];
    const effects = commands.map((command) => policy.decide({ tool: 'run_in_terminal', command }).effect);
    expect(effects).toEqual(['allow', 'ask', 'deny', 'ask']);
  });

  test("a preview's dev script is stopped by a denied command only", () => {
    const policy = new PolicyEngine({ mode: 'learn', commands: { denied: ['npm run serve'] } });
    expect(policy.decide({ tool: 'open_local_preview', command: 'npm run dev' }).effect).toBe('allow');
    expect(policy.decide({ tool: 'open_local_preview', command: 'npm run serve' }).effect).toBe('deny');
  });
});

describe('schemes', () => {
  const policy = new PolicyEngine({ allowEverything: true, network: { filter: true, deniedDomains: ['evil.test'] } });
  const usable = (url: string) => BROWSER_TOOLS.filter((tool) => policy.decide({ tool, url }).effect !== 'deny');

  test.each(['file:///tmp/a.html', ' FILE:/tmp/a.html', 'file://localhost/tmp/a.html'])('%s is show-only', (file) => {
    expect(usable(file).sort()).toEqual([
      'close_page',
      'list_browser_pages',
      'navigate_page',
      'open_browser_page',
      'open_local_preview',
    ]);
  });

  test.each([
    'chrome://settings',
    'view-source:https://example.com',
    'javascript:alert(1)',
    'java\nscript:alert(1)',
    'data:text/html,hi',
    'about:settings',
    'blob:https://example.com/1',
    'ws://example.com',
    'file://server/share/a.html',
    'file:////server/share/a.html',
    'file:///home/me/project/%2Eenv',
    'not an address',
  ])('%j cannot be opened', (url) => {
    expect(policy.decide({ tool: 'open_browser_page', url }).effect).toBe('deny');
    expect(policy.decide({ tool: 'navigate_page', url }).effect).toBe('deny');
  });

  test('a blob page is judged as the site that made it', () => {
    expect(usable('blob:https://example.com/1')).toContain('read_page');
    expect(usable('blob:https://evil.test/1')).toEqual([]);
    expect(usable('blob:file:///1')).toEqual([]);
    expect(usable('blob:null/1')).toEqual([]);
  });

  test("a host's tool gets web addresses only", () => {
    expect(policy.decide({ tool: 'fetch', effect: 'read', url: 'file:///etc/passwd' }).effect).toBe('deny');
  });
});

describe('configuration', () => {
  test.each<[object, RegExp]>([
    [{ mode: 'admin' }, /mode: .*"agent".*received "admin"/],
    [{ netwrok: {} }, /unknown key "netwrok" \(known: .*network/],
    [{ network: { deniedDomain: ['a.test'] } }, /network: unknown key "deniedDomain"/],
    [{ network: { filter: 'yes' } }, /network\.filter: /],
    [{ network: { deniedDomains: 'a.test' } }, /network\.deniedDomains: /],
    [{ network: { deniedDomains: ['a.test', '*a.test'] } }, /network\.deniedDomains\[1\]: "\*a\.test" is not a domain/],
    [{ commands: { denied: [' '] } }, /commands\.denied\[0\]: " " is not a command/],
    [{ files: { protected: ['!.env'] } }, /files\.protected\[0\]: /],
  ])('%j is refused by name', (options, message) => {
    expect(() => new PolicyEngine(options)).toThrow(message);
  });

  test('update merges groups, replaces lists, and tells listeners', () => {
    const policy = new PolicyEngine({
      mode: 'learn',
      network: { allowedDomains: ['a.test'], deniedDomains: ['b.test'] },
    });
    const seen: boolean[] = [];
    const stop = policy.onChange((config) => seen.push(config.network.filter));
    policy.update({ mode: undefined, network: { filter: true, deniedDomains: [' C.test '] } });
    stop();
    policy.update({});
    expect(policy.config).toMatchObject({
      mode: 'learn',
      network: { filter: true, allowedDomains: ['a.test'], deniedDomains: ['c.test'] },
    });
    expect(seen).toEqual([true]);
  });

  test('a bad update changes nothing', () => {
    const policy = new PolicyEngine({ mode: 'plan' });
    expect(() => policy.update({ mode: 'agent', network: { deniedDomains: [''] } })).toThrow();
    expect(policy.config.mode).toBe('plan');
  });

  test('neither the options nor the config can be changed from outside', () => {
    const denied = ['git push'];
    const policy = new PolicyEngine({ commands: { denied } });
    denied.pop();
    expect(() => (policy.config.commands.denied as string[]).pop()).toThrow(TypeError);
    expect(() => Object.assign(policy.config.network, { filter: true })).toThrow(TypeError);
    expect(new PolicyEngine(policy.config).config.commands.denied).toEqual(['git push']);
  });
});

describe('for any configuration', () => {
  const runs = { seed: 3, numRuns: 400 };

  test('a denied domain, command or file wins', () => {
    const forbidden = fc.constantFrom({ url: 'https://a.evil.test/' }, { command: 'ls; rm -r x' }, { path: 'a/.env' });
    fc.assert(
      fc.property(anyOptions, anyRequest, forbidden, (options, request, part) => {
        const policy = new PolicyEngine(options);
        policy.update({
          network: { filter: true, deniedDomains: [...policy.config.network.deniedDomains, '*.evil.test'] },
          commands: { denied: ['rm'] },
        });
        expect(policy.decide({ ...request, ...part }).effect).toBe('deny');
      }),
      runs,
    );
  });

  test('allowEverything turns questions into yes, and changes nothing else', () => {
    fc.assert(
      fc.property(anyOptions, anyRequest, (options, request) => {
        const plain = new PolicyEngine({ ...options, allowEverything: false }).decide(request);
        const lax = new PolicyEngine({ ...options, allowEverything: true }).decide(request);
        expect(lax).toEqual(plain.effect === 'ask' ? expect.objectContaining({ effect: 'allow' }) : plain);
      }),
      runs,
    );
  });

  test('no argument makes a tool available that is not offered', () => {
    fc.assert(
      fc.property(anyOptions, anyRequest, (options, request) => {
        const policy = new PolicyEngine(options);
        fc.pre(policy.decide({ tool: request.tool, effect: request.effect }).effect === 'deny');
        expect(policy.decide(request).effect).toBe('deny');
      }),
      runs,
    );
  });

  test('decide answers any text, the same way each time', () => {
    const policy = new PolicyEngine({ network: { filter: true, deniedDomains: ['*.evil.test'] } });
    const text = fc.string({ unit: 'binary' });
    const url = fc.tuple(fc.constantFrom('', 'http://', 'file:///%', 'blob:'), text).map((parts) => parts.join(''));
    const request = fc.record(
      { tool: fc.constantFrom(...ALL_TOOLS), url, path: text, command: text },
      { requiredKeys: ['tool'] },
    );
    fc.assert(
      fc.property(request, (each) => {
        expect(policy.decide(each)).toEqual({ ...policy.decide(each), reason: expect.stringMatching(/\w/) });
      }),
      runs,
    );
  });
});
