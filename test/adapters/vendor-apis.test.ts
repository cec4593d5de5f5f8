import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { browserTools, runToolUses, toToolResult } from 'tabwarden/anthropic';
import { chatTools, responsesTools, runChatCalls, runResponsesCalls } from 'tabwarden/openai';
import { describe, expect, test } from 'vitest';
import { launch } from '../support/session.js';
import { keepsTheContract } from './contract.js';

// These loops are also type-checked, which holds our shapes against the vendors' own types.

describe('Anthropic Messages', () => {
  keepsTheContract(async ({ session, api, signal }) => {
    const messages: Anthropic.MessageParam[] = [{ role: 'user', content: 'Order the lamp.' }];
    for (;;) {
      const { content } = await new Anthropic(api).messages.create({
        model: 'stand-in',
        max_tokens: 1024,
        system: session.instructions(),
        tools: browserTools(session),
        messages,
      });
      const { results, stop } = await runToolUses(session, content, { signal });
      if (results.length === 0 || stop) return;
      messages.push({ role: 'assistant', content }, { role: 'user', content: results });
    }
  });

  test('marks errors, and leaves out blocks that the API would refuse', () => {
    expect(toToolResult('1', { status: 'failed', text: 'No.', stop: false }).is_error).toBe(true);
    const image = { data: 'PHN2Zy8+', mediaType: 'image/svg+xml', width: 1, height: 1 };
    expect(toToolResult('1', { status: 'ok', text: ' ', stop: false, image })).toMatchObject({
      is_error: false,
      content: [{ type: 'text', text: expect.stringContaining('image/svg+xml') }],
    });
  });
});

describe('OpenAI Responses', () => {
  keepsTheContract(async ({ session, api, signal }) => {
    const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: 'Order the lamp.' }];
    for (;;) {
      const { output } = await new OpenAI(api).responses.create({
        model: 'stand-in',
        instructions: session.instructions(),
        tools: responsesTools(session),
        input,
      });
      const { results, stop } = await runResponsesCalls(session, output, { signal });
      if (results.length === 0 || stop) return;
      input.push(...output.filter((item) => item.type === 'function_call'), ...results);
    }
  });

  test('broken JSON is an error for the model, and no arguments are none', async () => {
    const session = await launch();
    const calls = ['{"pageId": ', ''].map((text, index) => ({
      type: 'function_call',
      call_id: `${index}`,
      name: 'list_browser_pages',
      arguments: text,
    }));

    const { results } = await runResponsesCalls(session, calls);

    expect(results[0]?.output).toMatch(/JSON|object/);
    expect(results[1]?.output).toBe((await session.call('list_browser_pages', {})).text);
  });
});

describe('OpenAI Chat Completions', () => {
  keepsTheContract(async ({ session, api, signal }) => {
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: 'system', content: session.instructions() },
      { role: 'user', content: 'Order the lamp.' },
    ];
    for (;;) {
      const { choices } = await new OpenAI(api).chat.completions.create({
        model: 'stand-in',
        tools: chatTools(session),
        messages,
      });
      const message = choices[0]?.message ?? expect.unreachable();
      const { results, stop } = await runChatCalls(session, message, { signal });
      if (results.length === 0 || stop) return;
      messages.push(message, ...results);
    }
  });
});
