import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, HumanMessage, tool } from 'langchain';
import { browserMiddleware, browserTools } from 'tabwarden/langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';
import { keepsTheContract } from './contract.js';
import { SHOP, scriptedModel } from './harness.js';

type Api = { apiKey: string; baseURL: string };

const openAi = ({ apiKey, baseURL }: Api, useResponsesApi: boolean) =>
  new ChatOpenAI({ model: 'gpt-4o', apiKey, configuration: { baseURL }, useResponsesApi });
const MODELS = {
  ChatAnthropic: ({ apiKey, baseURL }: Api) =>
    new ChatAnthropic({ model: 'claude-sonnet-4-5', apiKey, anthropicApiUrl: baseURL }),
  'ChatOpenAI on Chat Completions': (api: Api) => openAi(api, false),
  'ChatOpenAI on Responses': (api: Api) => openAi(api, true),
};

describe.each(Object.entries(MODELS))('%s', (_name, model) => {
  keepsTheContract(({ session, api, signal }) =>
    createAgent({ model: model(api), middleware: [browserMiddleware(session)] }).invoke(
      { messages: 'Order the lamp.' },
      { signal, recursionLimit: 100 },
    ),
  );
});

test("works beside the host's own prompt and tools, and goes on after the person's next message", async () => {
  const shop = await serve({ '/': SHOP });
  const session = await launch({ confirm: () => ({ allow: false }) });
  const model = await scriptedModel(
    [{ name: 'open_browser_page', args: { url: shop.url } }],
    [{ name: 'price', args: {} }],
  );
  const agent = createAgent({
    model: MODELS.ChatAnthropic(model.api),
    systemPrompt: 'Be brief.',
    tools: [tool(() => '12 euros', { name: 'price', description: 'The price.', schema: z.object({}) })],
    middleware: [browserMiddleware(session)],
  });

  const first = await agent.invoke({ messages: 'Order the lamp.' });
  expect(first.messages.at(-1)).toMatchObject({ status: 'error', artifact: { status: 'declined', stop: true } });
  const second = await agent.invoke({ messages: [...first.messages, new HumanMessage('Only the price, then.')] });

  expect(second.messages.at(-1)?.text).toBe('Done');
  expect(model.requests[2]?.system).toBe(`Be brief.\n\n${session.instructions()}`);
  expect(model.requests[2]?.results[1]).toBe('12 euros');
});

test('a tool can be invoked with bare arguments, or with a call', async () => {
  const session = await launch();
  const list = browserTools(session).find(({ name }) => name === 'list_browser_pages');
  const { text } = await session.call('list_browser_pages', {});

  expect(await list?.invoke({})).toBe(text);
  expect(await list?.invoke({ type: 'tool_call', id: 'c1', name: list.name, args: {} })).toMatchObject({
    tool_call_id: 'c1',
    status: 'success',
    content: text,
  });
});
