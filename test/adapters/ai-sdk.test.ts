import { createAnthropic } from '@ai-sdk/anthropic';
import { convertToModelMessages, generateText, simulateReadableStream, stepCountIs, ToolLoopAgent } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { browserTools, stopRequested } from 'tabwarden/ai-sdk';
import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { keepsTheContract } from './contract.js';
import { SHOP } from './harness.js';

keepsTheContract(({ session, api, signal }) =>
  generateText({
    model: createAnthropic(api)('claude-sonnet-4-5'),
    system: session.instructions(),
    tools: browserTools(session),
    stopWhen: [stopRequested, stepCountIs(10)],
    prompt: 'Order the lamp.',
    abortSignal: signal,
  }),
);

test('a streaming agent follows the policy from step to step, and stops at a no', async () => {
  const shop = await serve({ '/': SHOP });
  const session = await launch({ confirm: () => ({ allow: false }) });
  const calls = [
    { toolName: 'list_browser_pages', input: '{}' },
    { toolName: 'open_browser_page', input: JSON.stringify({ url: shop.url }) },
  ];
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  const model = new MockLanguageModelV3({
    async doStream() {
      session.policy.update({ browserAccess: 'view' });
      const call = calls.shift() ?? expect.unreachable();
      return {
        stream: simulateReadableStream({
          chunks: [
            { type: 'tool-call', toolCallId: call.toolName, ...call },
            { type: 'finish', finishReason: { unified: 'tool-calls', raw: undefined }, usage },
          ],
        }),
      };
    },
  });
  const agent = new ToolLoopAgent({ model, tools: browserTools(session), stopWhen: [stopRequested, stepCountIs(9)] });

  const steps = await (await agent.stream({ prompt: 'Order the lamp.' })).steps;

  expect(steps.map(({ toolResults }) => toolResults[0]?.output)).toMatchObject([
    { status: 'ok' },
    { status: 'declined' },
  ]);
  const mayClick = model.doStreamCalls.map(({ tools }) => tools?.some(({ name }) => name === 'click_element'));
  expect(mayClick).toEqual([true, false]);
});

test('a stored chat keeps its screenshot as an image after the tool is withdrawn', async () => {
  const session = await launch();
  const tools = browserTools(session);
  const { pageId } = await session.openBrowserPage({ url: (await serve({ '/': SHOP })).url });
  const output = JSON.parse(JSON.stringify(await session.call('screenshot_page', { pageId })));
  session.policy.update({ mode: 'ask' });

  const part = { type: 'tool-screenshot_page', toolCallId: '1', state: 'output-available', input: {}, output } as const;
  const messages = await convertToModelMessages([{ role: 'assistant', parts: [part] }], { tools });

  expect(Object.keys(tools)).toEqual([]);
  expect(messages[1]?.content[0]).toMatchObject({
    output: { type: 'content', value: [{ type: 'text' }, { type: 'image-data', data: output.image.data }] },
  });
});

test('adding a tool to the live set says how to do it', async () => {
  const tools = browserTools(await launch());
  expect(() => Object.assign(tools, { mine: {} })).toThrow('{ ...browserTools(session) }');
  expect({ ...tools }).toHaveProperty('read_page.execute');
});

test("another tool's `stop` field does not end the loop", () => {
  expect(stopRequested({ steps: [{ toolResults: [{ output: { stop: true } }, { output: null }] }] })).toBe(false);
});
