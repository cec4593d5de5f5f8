import { cp, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioClientTransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { pageIdIn, refIn } from '../../examples/agents/support/stand-in.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { checkout, expectReadmeExampleToRun, install } from './project.js';

let project: string;
const tarball = inject('tarball');

beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), 'tabwarden-package-'));
  await install(project, tarball);
});
afterAll(() => rm(project, { recursive: true, force: true }));

const node = async (type: string, code: string, cwd = project) =>
  (await execa('node', [`--input-type=${type}`, '--eval', code], { cwd, all: true })).all;
const tool = (name: string, ...args: string[]) =>
  execa(name, args, { cwd: checkout, preferLocal: true, reject: false });

test('publint and attw pass', async () => {
  const publint = await tool('publint', tarball, '--strict');
  expect(publint.exitCode, publint.stdout).toBe(0);
  const attw = await tool('attw', tarball, '--no-definitely-typed');
  expect(attw.exitCode, attw.stdout).toBe(0);
});

test("the README's first example runs", () => expectReadmeExampleToRun(project));

test.each([
  ['module', 'await import'],
  ['commonjs', 'require'],
])('as %s, it loads with no framework installed, silently, and shares its classes', async (type, load) => {
  const output = await node(
    type,
    `const listeners = () => process.eventNames().map((name) => process.listenerCount(name)).join();
     const before = listeners();
     const [root, policy] = [${load}('tabwarden'), ${load}('tabwarden/policy')];
     ${['workspace', 'mcp', 'openai', 'anthropic'].map((name) => `${load}('tabwarden/${name}');`).join('')}
     const quiet = listeners() === before;
     console.log(typeof root.BrowserSession.launch, root.PolicyEngine === policy.PolicyEngine, quiet);`,
  );
  expect(output).toBe('function true true');
  expect(await readdir(join(project, 'node_modules'))).not.toEqual(
    expect.arrayContaining([expect.stringMatching(/^(ai|@?langchain|@?openai)$/)]),
  );
});

test('through require(), code runs, and the process ends by itself though some still loops', async () => {
  const site = await serve({ '/': '<title>Shop</title>' });
  const code = `const { BrowserSession, memoryStorage } = require('tabwarden');
    BrowserSession.launch({ storage: memoryStorage(), policy: { allowEverything: true } }).then(async (session) => {
      const { pageId } = await session.openBrowserPage({ url: '${site.url}' });
      const { data } = await session.runPlaywrightCode({ pageId, code: 'return page.title()', timeoutMs: 60000 });
      console.log(data.value);
      await session.runPlaywrightCode({ pageId, code: 'for (;;);', timeoutMs: 0 });
      await session.close();
    });`;
  expect(await node('commonjs', code)).toBe('Shop');
});

test('tabwarden/policy works with Playwright removed', async () => {
  const copy = await folder();
  await cp(project, copy, { recursive: true, filter: (path) => !path.endsWith('playwright-core') });
  const code = `import { PolicyEngine } from 'tabwarden/policy';
    console.log(new PolicyEngine({ mode: 'ask' }).decide({ tool: 'read_page' }).effect);`;
  expect(await node('module', code, copy)).toBe('deny');
});

test('the declarations compile in a strict project that checks its libraries', async () => {
  const imports = ['', '/policy', '/workspace', '/mcp', '/openai', '/anthropic'];
  await writeFile(
    join(project, 'use.ts'),
    imports.map((path, n) => `export * as m${n} from 'tabwarden${path}';`).join('\n'),
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    types: ['node'],
    typeRoots: [join(checkout, 'node_modules/@types')],
  };
  await writeFile(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['use.ts'] }));
  expect(await tool('tsc', '--project', project)).toMatchObject({ stdout: '', exitCode: 0 });
});

type Answer = (message: string) => { action: 'accept' | 'decline' };
type Launch = { command: string; args: string[]; cwd: string; env: Record<string, string> };

const identity = { name: 'test', version: '1' };
const capabilities = { elicitation: {} };
const version2 = (mode: 'legacy' | 'auto') => async (launch: Launch, answer: Answer) => {
  const client = new Client(identity, { capabilities, versionNegotiation: { mode } });
  client.setRequestHandler('elicitation/create', ({ params }) => answer(params.message));
  await client.connect(new StdioClientTransport(launch));
  expect(client.getNegotiatedProtocolVersion()).toBe(mode === 'auto' ? '2026-07-28' : '2025-11-25');
  return client;
};
const CLIENTS = {
  'version 1': async (launch: Launch, answer: Answer) => {
    const client = new ClientV1(identity, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => answer(params.message));
    await client.connect(new StdioClientTransportV1(launch));
    return client;
  },
  'version 2': version2('legacy'),
  'version 2 on the 2026 protocol': version2('auto'),
};

test.each(Object.entries(CLIENTS))('the MCP client, %s, drives the installed command', async (_name, connect) => {
  const shop = await serve({
    '/': `<button onclick="fetch('/order').then((r) => r.text()).then((text) => this.after(text))">Order</button>`,
    '/order': (_request, response) => response.end('Order 1042 is placed.'),
  });
  const questions: string[] = [];
  const launch = {
    command: join(project, 'node_modules/.bin/tabwarden'),
    args: ['mcp', '--data-dir', await folder()],
    cwd: project,
    env: process.env as Record<string, string>,
  };
  const client = await connect(launch, (message) => ({ action: questions.push(message) === 2 ? 'decline' : 'accept' }));
  onTestFinished(() => client.close());
  const call = async (name: string, args: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: args })) as {
      isError: boolean;
      content: { type: string; text?: string }[];
    };

  const opened = (await call('open_browser_page', { url: shop.url })).content[0]?.text;
  const pageId = pageIdIn(opened);
  const clicked = await call('click_element', { pageId, ref: refIn(opened, 'Order') });
  const screenshot = await call('screenshot_page', { pageId });
  const refused = await call('navigate_page', { pageId, type: 'url', url: `${shop.url}/admin` });
  // The code tool needs its WebAssembly file, which only an installed package can show to be in place.
  const ran = await call('run_playwright_code', { pageId, code: 'return 6 * 7 + 1000' });

  expect(clicked.content[0]?.text).toContain('Order 1042 is placed.');
  expect(screenshot.content.map(({ type }) => type)).toEqual(['text', 'image']);
  expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('declined') }] });
  expect(shop.requests).not.toContain('/admin');
  expect(ran.content[0]?.text).toContain('1042');
  expect(questions.map((message) => message.split('\n')[0])).toEqual([
    'Open Browser Page?',
    'Navigate Browser?',
    'Run Playwright Code?',
  ]);
});
