import { createAnthropic } from '@ai-sdk/anthropic';
import { convertToModelMessages, generateText, stepCountIs } from 'ai';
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
