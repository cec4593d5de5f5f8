import { createAnthropic } from '@ai-sdk/anthropic';
import { ChatAnthropic } from '@langchain/anthropic';
import { generateText, stepCountIs } from 'ai';
import { createAgent } from 'langchain';
import type { BrowserSession } from 'tabwarden';
import { browserTools } from 'tabwarden/ai-sdk';
import { browserMiddleware } from 'tabwarden/langchain';
import { expect, test } from 'vitest';
import { scriptedModel } from '../adapters/harness.js';
import { open } from '../support/session.js';

type Api = { apiKey: string; baseURL: string };

const CHATS = {
  'the AI SDK': (session: BrowserSession, api: Api) =>
    generateText({
      model: createAnthropic(api)('claude-sonnet-4-5'),
      tools: browserTools(session),
      stopWhen: stepCountIs(10),
      prompt: 'Read it.',
    }),
  LangChain: (session: BrowserSession, { apiKey, baseURL }: Api) =>
    createAgent({
      model: new ChatAnthropic({ model: 'claude-sonnet-4-5', apiKey, anthropicApiUrl: baseURL }),
      middleware: [browserMiddleware(session)],
    }).invoke({ messages: 'Read it.' }),
};

test.each(Object.entries(CHATS))('in %s, a new chat is not told that a page is unchanged', async (_name, chat) => {
  const { session, pageId } = await open('<h1>Desk lamp</h1>');
  const read = [{ name: 'read_page', args: { pageId } }];
  for (let chats = 0; chats < 2; chats++) {
    const { api, requests } = await scriptedModel(read, read);
    await chat(session, api);
    expect(requests.at(-1)?.results).toEqual([expect.stringContaining('# Desk lamp'), '<unchanged>']);
  }
});
