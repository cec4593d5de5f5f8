import { Client, type ElicitResult, InMemoryTransport } from '@modelcontextprotocol/client';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { type BrowserSession, defineTool } from 'tabwarden';
import { askMcpClient, createMcpServer } from 'tabwarden/mcp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

const YES: ElicitResult = { action: 'accept', content: {} };
const MODERN = { pin: '2026-07-28' };

async function connect(session: BrowserSession, mode: unknown, answer: () => ElicitResult | Promise<ElicitResult>) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  serveStdio(() => createMcpServer(session), { transport: ours });
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode }, capabilities: { elicitation: {} } },
  );
  client.setRequestHandler('elicitation/create', answer);
  await client.connect(theirs);
  onTestFinished(() => client.close());
  return async (name: string, args: object, options?: object) =>
    (await client.callTool({ name, arguments: args }, options)).content[0].text as string;
}

async function shop(mode: unknown, answer: () => ElicitResult | Promise<ElicitResult>) {
  const site = await serve({
    '/order': (_request, response) => response.end(),
    '*': `<button onclick="fetch('/order', { method: 'POST' }).then(() => this.after('Placed. '))">Order</button>`,
  });
  const session = await launch({ confirm: askMcpClient });
  await session.permissions.grant({ tool: 'open_browser_page' });
  const call = await connect(session, mode, answer);
  await call('open_browser_page', { url: site.url });
  const steps = (...list: object[]) => call('run_steps', { pageId: 'p1', steps: list });
  return { call, steps, orders: () => site.requests.filter((path) => path === '/order').length };
}

const ORDER = { tool: 'click_element', args: { selector: 'button' } };
const GO = { tool: 'navigate_page', args: { url: '/next' } };
const CODE = { tool: 'run_playwright_code', args: { code: 'return 6 * 7' } };

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', MODERN],
])('protocol %s', (_version, mode) => {
  test('steps before each question run once, and an equal question is asked again', async () => {
    let questions = 0;
    const { steps, orders } = await shop(mode, () => {
      questions++;
      return YES;
    });
    expect(await steps(ORDER, GO, ORDER, GO, CODE)).toContain('Ran 5 steps.');
    expect([orders(), questions]).toEqual([2, 3]);
  });

  test('a refusal says which steps were done', async () => {
    const { steps, orders } = await shop(mode, () => ({ action: 'decline' }));
    expect(await steps(ORDER, GO, ORDER)).toContain('Step 1 was done. Step 3 was not run.');
    expect(orders()).toBe(1);
  });

  test("a host's tool does its work once, around questions in turn and at once", async () => {
    const work: string[] = [];
    const publish = defineTool({
      name: 'publish',
      description: 'Publishes.',
      input: z.object({}),
      effect: 'change',
      async run(_args, { confirm }) {
        work.push('upload');
        await confirm({ title: 'Publish?', message: '' });
        work.push('publish');
        await Promise.all(['Mail?', 'Post?'].map((title) => confirm({ title, message: '' })));
        return 'Announced.';
      },
    });
    const call = await connect(await launch({ confirm: askMcpClient, tools: [publish] }), mode, () => YES);
    expect(await call('publish', {})).toBe('Announced.');
    expect(work).toEqual(['upload', 'publish']);
  });
});

test('a question that its client has left holds up no later call, and a late answer runs nothing', async () => {
  let answerLate: ((result: ElicitResult) => void) | undefined;
  let askedAt = Number.POSITIVE_INFINITY;
  const { call, steps, orders } = await shop(MODERN, () => {
    askedAt = performance.now();
    return new Promise((resolve) => {
      answerLate = resolve;
    });
  });
  const left = steps(ORDER, GO, ORDER);
  // A call that comes at once is taken for one that was made together with it.
  await expect.poll(() => performance.now() - askedAt).toBeGreaterThan(1100);

  const next = await call('read_page', { pageId: 'p1' });
  expect(next).toMatch(/earlier run_steps call did not reach you.*Step 1 was done.*Placed\./s);
  answerLate?.(YES);
  expect(await left).toContain('left unanswered');
  expect(orders()).toBe(1);
});

test('a result that a host could not deliver does not count as seen', async () => {
  const site = await serve({
    '/': `<button onclick="this.after('Placed.'); console.error('Low stock')">Order</button>`,
  });
  const session = await launch();
  const { pageId } = await session.openBrowserPage({ url: site.url });
  session.noteUndelivered('click_element', await session.clickElement({ pageId, selector: 'button' }));
  expect((await session.hoverElement({ pageId, selector: 'button' })).text).toMatch(
    /did not reach you.*Clicked.*Low stock.*Placed\./s,
  );
});
