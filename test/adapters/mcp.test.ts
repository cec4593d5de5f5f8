import {
  Client,
  type ElicitRequest,
  type ElicitResult,
  InMemoryTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { type BrowserSession, defineTool } from 'tabwarden';
import { askMcpClient, createMcpServer } from 'tabwarden/mcp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { isImage, SHOP } from './harness.js';

type Answer = (form: ElicitRequest['params'], signal: AbortSignal) => ElicitResult | Promise<ElicitResult>;

const YES: ElicitResult = { action: 'accept', content: {} };
const open = (url: string) => ({ name: 'open_browser_page', arguments: { url, forceNew: true } });
const textOf = ({ content }: { content: { type: string; text?: string }[] }) => content[0]?.text;
const outcomeOf = (result: { _meta?: Record<string, unknown> }) =>
  result._meta?.['tabwarden/result'] as { status: string; stop: boolean; pageId: string };

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', { pin: '2026-07-28' }],
] as const)('protocol %s', (version, mode) => {
  async function connect(session: BrowserSession, answer?: Answer, onToolsChanged?: (names: string[]) => void) {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    serveStdio(() => createMcpServer(session), { transport: ours });
    const client = new Client(
      { name: 'test', version: '1' },
      {
        versionNegotiation: { mode },
        capabilities: answer ? { elicitation: {} } : {},
        listChanged: onToolsChanged && {
          tools: { debounceMs: 0, onChanged: (_error, tools) => onToolsChanged((tools ?? []).map(({ name }) => name)) },
        },
      },
    );
    if (answer)
      client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => answer(params, mcpReq.signal));
    await client.connect(theirs);
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    return client;
  }

  test('gives the instructions, the schemas and annotations', async () => {
    const session = await launch();
    const client = await connect(session);
    const { tools } = await client.listTools();
    const annotations = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));

    expect(client.getInstructions()).toBe(session.instructions());
    expect(tools).toMatchObject(session.tools().map(({ name, inputSchema }) => ({ name, inputSchema })));
    expect(annotations.read_page).toMatchObject({ readOnlyHint: true, destructiveHint: false });
    // A client may skip its own approval for a read-only tool, and these send requests or run scripts.
    for (const name of ['click_element', 'run_playwright_code', 'open_browser_page', 'open_local_preview']) {
      expect(annotations[name], name).toMatchObject({ readOnlyHint: false });
    }
  });

  test('returns text, images and errors, and forgives sloppy arguments', async () => {
    const shop = await serve({ '/': SHOP });
    const client = await connect(await launch());

    const opened = await client.callTool(open(`127.0.0.1:${shop.port}`));
    const { pageId } = outcomeOf(opened);
    const { content } = await client.callTool({
      name: 'screenshot_page',
      arguments: { pageId, fullPage: 'true', ref: null },
    });
    const unknown = await client.callTool({ name: 'scroll_page' });

    expect(textOf(opened)).toContain('button "Order"');
    const image = content.find((part) => part.type === 'image') ?? expect.unreachable();
    expect(isImage(Buffer.from(image.data, 'base64'), image.mimeType)).toBe(true);
    expect([opened.isError, unknown.isError, outcomeOf(unknown).status]).toEqual([false, true, 'invalid_call']);
  });

  test('announces a change of mode', async () => {
    const session = await launch();
    const changed = vi.fn();
    await connect(session, undefined, changed);

    session.policy.update({ mode: 'learn' });

    await expect.poll(() => changed.mock.lastCall).toEqual([['open_local_preview']]);
  });

  test.each(['decline', 'cancel'] as const)('%s is a no, and nothing is fetched', async (action) => {
    const shop = await serve({ '/': SHOP });
    const answer = vi.fn<Answer>(() => ({ action }));
    const client = await connect(await launch({ confirm: askMcpClient }), answer);

    const result = await client.callTool(open(shop.url));
    expect(outcomeOf(result)).toMatchObject({ status: 'declined', stop: true });
    expect(textOf(result)).toMatch(/If the user saw no question.*must be allowed/);
    expect(answer.mock.calls.map(([form]) => form.message)).toEqual([expect.stringContaining(shop.url)]);
    expect(shop.requests).toEqual([]);
  });

  test('a yes holds once, unless it is remembered, and then for that site only', async () => {
    const shop = await serve({ '/': SHOP });
    const session = await launch({ confirm: askMcpClient });
    const answer = vi
      .fn<Answer>(() => ({ action: 'accept', content: { remember: 'session' } }))
      .mockReturnValueOnce(YES);
    const client = await connect(session, answer);

    for (let call = 0; call < 3; call++) expect(outcomeOf(await client.callTool(open(shop.url))).status).toBe('ok');

    expect(answer).toHaveBeenCalledTimes(2);
    expect(await session.permissions.list()).toMatchObject([{ tool: 'open_browser_page', domain: '127.0.0.1' }]);
  });

  test('equal calls at once are all answered', async () => {
    const shop = await serve({ '/': SHOP });
    const client = await connect(await launch({ confirm: askMcpClient }), () => YES);

    const results = await Promise.all([1, 2, 3].map(() => client.callTool(open(shop.url))));

    expect(results.map((result) => outcomeOf(result).status)).toEqual(['ok', 'ok', 'ok']);
  });

  test('each client of one session gets its own questions', async () => {
    const shop = await serve({ '*': SHOP });
    const session = await launch({ confirm: askMcpClient });
    const [willing, unwilling] = [
      await connect(session, () => YES),
      await connect(session, () => ({ action: 'decline' })),
    ];

    const results = await Promise.all([
      willing.callTool(open(`${shop.url}/a`)),
      unwilling.callTool(open(`${shop.url}/b`)),
    ]);

    expect(results.map((result) => outcomeOf(result).status)).toEqual(['ok', 'declined']);
    expect(shop.requests).not.toContain('/b');
  });

  test('a question that is left open holds nothing up once its call is cancelled', async () => {
    const shop = await serve({ '/': SHOP });
    const abort = new AbortController();
    const answer = vi.fn<Answer>(() => YES);
    answer.mockImplementationOnce((_form, signal) => {
      const withdrawn = new Promise<ElicitResult>((resolve) => signal.addEventListener('abort', () => resolve(YES)));
      abort.abort();
      return withdrawn;
    });
    const client = await connect(await launch({ confirm: askMcpClient }), answer);

    await expect(client.callTool(open(shop.url), { signal: abort.signal })).rejects.toThrow();
    expect(shop.requests).toEqual([]);
    expect(outcomeOf(await client.callTool(open(shop.url))).status).toBe('ok');
  });

  test("a host's tool can ask twice, and shows its arguments and detail", async () => {
    const published: string[] = [];
    const publish = defineTool({
      name: 'publish',
      description: 'Publishes a post.',
      input: z.object({ post: z.string() }),
      effect: 'change',
      async run({ post }, { confirm }) {
        await confirm({ title: 'Publish?', message: 'Look it over.', detail: `+ ${post}\u202e` });
        published.push(post);
        return 'Published.';
      },
    });
    const answer = vi.fn<Answer>(() => YES);
    const client = await connect(await launch({ confirm: askMcpClient, tools: [publish] }), answer);

    await client.callTool({ name: 'publish', arguments: { post: 'Hello' } });

    expect(published).toEqual(['Hello']);
    expect(answer.mock.calls.map(([form]) => form.message)).toEqual([
      expect.stringContaining('"post": "Hello"'),
      'Publish?\n\nLook it over.\n\n+ Hello\\u{202e}',
    ]);
  });

  test('a client with no elicitation is declined, and told why', async () => {
    const shop = await serve({ '/': SHOP });
    const client = await connect(await launch({ confirm: askMcpClient }));

    const result = await client.callTool(open(shop.url));

    expect(outcomeOf(result).status).toBe('declined');
    expect(textOf(result)).toContain('no elicitation');
  });

  test('reports progress, and a cancellation interrupts the call', async () => {
    const build = defineTool({
      name: 'build',
      description: 'Builds for ever.',
      input: z.object({}),
      effect: 'read',
      run(_args, { progress }) {
        progress('step 1');
        return new Promise<string>(() => {});
      },
    });
    const session = await launch({ tools: [build] });
    const statuses: string[] = [];
    session.on('activity', ({ status }) => statuses.push(status));
    const abort = new AbortController();
    const onprogress = vi.fn(() => abort.abort());

    const call = (await connect(session)).callTool({ name: 'build' }, { signal: abort.signal, onprogress });

    await expect(call).rejects.toThrow();
    expect(onprogress).toHaveBeenCalledWith({ progress: 1, message: 'step 1' });
    await expect.poll(() => statuses.at(-1)).toBe('interrupted');
  });
});

test.each([
  ['2026-07-28', { pin: '2026-07-28' }, 'ok'],
  // The handler keeps nothing between requests, so it cannot know that an older client has elicitation.
  ['2025-11-25', 'legacy', 'declined'],
] as const)('over HTTP on protocol %s, a call that needs a yes', async (_version, mode, status) => {
  const shop = await serve({ '/': SHOP });
  const session = await launch({ confirm: askMcpClient });
  const handler = createMcpHandler(() => createMcpServer(session));
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode }, capabilities: { elicitation: {} } },
  );
  client.setRequestHandler('elicitation/create', () => YES);
  const fetch = (url: string | URL, init?: RequestInit) => handler.fetch(new Request(url, init));
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', shop.url), { fetch }));
  onTestFinished(() => client.close());

  expect(outcomeOf(await client.callTool(open(shop.url))).status).toBe(status);
});

test('a question from outside any MCP call is declined', async () => {
  const shop = await serve({ '/': SHOP });
  const session = await launch({ confirm: askMcpClient });
  expect(await session.call('open_browser_page', { url: shop.url })).toMatchObject({ status: 'declined' });
});
