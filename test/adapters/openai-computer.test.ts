import { Agent, OpenAIProvider, Runner } from '@openai/agents';
import OpenAI from 'openai';
import type { BrowserSession } from 'tabwarden';
import { runComputerCalls } from 'tabwarden/openai';
import { browserComputer } from 'tabwarden/openai-agents';
import { describe, expect, test } from 'vitest';
import { scriptedModel } from './harness.js';
import { AT, nativeSite } from './native-site.js';

type Loop = (session: BrowserSession, api: object, signal?: AbortSignal) => Promise<unknown>;

const turn = (actions: object[], more = {}) => [{ native: 'computer' as const, name: '', args: { actions, ...more } }];
const click = (place: keyof typeof AT) => ({ type: 'click', button: 'left', ...AT[place] });
const type = (text: string) => ({ type: 'type', text });
const press = (...keys: string[]) => ({ type: 'keypress', keys });

const agents: Loop = (session, api, signal) => {
  const { tool, explainFailures } = browserComputer(session, { signal });
  const runner = new Runner({ modelProvider: new OpenAIProvider(api), tracingDisabled: true });
  const agent = new Agent({ name: 'Browser', model: 'gpt-5.4', tools: [tool] });
  return runner.run(agent, 'Order the lamp.', { signal, maxTurns: 20, callModelInputFilter: explainFailures });
};

const responses: Loop = async (session, api, signal) => {
  const input: OpenAI.Responses.ResponseInput = [{ role: 'user', content: 'Order the lamp.' }];
  for (;;) {
    const { output } = await new OpenAI(api).responses.create({
      model: 'stand-in',
      tools: [{ type: 'computer' }],
      input,
    });
    const { results, stop } = await runComputerCalls(session, output, { signal });
    if (results.length === 0 || stop) return;
    input.push(...(output as OpenAI.Responses.ResponseInput), ...results);
  }
};

describe.each([
  { name: 'OpenAI Agents', loop: agents },
  { name: 'Responses', loop: responses },
])('$name', ({ loop }) => {
  test('completes a task, and is told of a password field, a dialog and a denied domain', async () => {
    const { session, url, denied } = await nativeSite();
    const page = session.page((await session.openBrowserPage({ url })).pageId);
    const first = await scriptedModel(
      turn([click('name'), type('Bob'), press('CTRL', 'A'), type('Ann'), click('order')]),
      turn([click('password'), type('guess'), click('pad')]),
      turn([
        { type: 'drag', path: [AT.pad, { x: 150, y: 260 }] },
        { type: 'double_click', ...AT.pad },
      ]),
    );
    await loop(session, first.api);
    const sent = JSON.stringify(first.requests.at(-1)?.body.input);
    expect(await page.evaluate('[out.textContent, pin.value]')).toEqual(['Ordered for Ann', 'dummy-pin-4711']);
    expect(await page.evaluate('log.join()')).toMatch(/^(mousedown 0,mouseup 0,){3}dblclick 0$/);
    expect(sent.match(/data:image\/png;base64,iVBOR[^"]{1000}/g)).toHaveLength(3);
    expect(sent).toMatch(/An action failed[^}]*(password|protected)/);
    expect(sent).not.toContain('dummy-pin');

    const second = await scriptedModel(
      turn([click('clear')]),
      turn([type('too dear'), press('ENTER'), { type: 'scroll', ...AT.pad, scroll_x: 0, scroll_y: 120 }]),
      turn([{ type: 'click', button: 'left', x: 100, y: 20 }]),
      turn([{ type: 'click', button: 'back', x: 0, y: 0 }]),
    );
    await loop(session, second.api);
    const lastItems = second.requests.map(({ body }) => JSON.stringify(body.input?.at(-1)));
    expect(lastItems[1]).toMatch(/Why\?.*Press Enter to accept/);
    expect(lastItems[3]).toContain('network.deniedDomains');
    expect(denied.requests).toEqual([]);
    expect(page.url()).toBe(`${url}/`);
  });

  test('puts safety checks to the person, follows a new tab, and is aborted', async () => {
    const questions: string[] = [];
    const { session, url } = await nativeSite({
      confirm: ({ message }) => ({ allow: questions.push(message) > 0 && !message.includes('Injection') }),
    });
    const page = session.page((await session.openBrowserPage({ url })).pageId);
    const warned = (message: string) => ({ pending_safety_checks: [{ id: message, code: 'risk', message }] });

    await loop(session, (await scriptedModel(turn([click('order')], warned('Injection')))).api);
    expect(await page.evaluate('out.textContent')).toBe('');
    const accepted = await scriptedModel(turn([click('popup')], warned('New site')), turn([click('name')]));
    await loop(session, accepted.api);
    expect(questions.slice(1)).toEqual([expect.stringContaining('Injection'), expect.stringContaining('New site')]);
    expect(JSON.stringify(accepted.requests[1]?.body.input)).toContain(
      '"acknowledged_safety_checks":[{"id":"New site"',
    );
    expect(await session.page('p2').title()).toBe('Thanks');

    const abort = new AbortController();
    const statuses: string[] = [];
    session.on('activity', ({ tool, status }) => {
      if (tool !== 'native_mouse') return;
      statuses.push(status);
      abort.abort();
    });
    const aborted = await scriptedModel(turn([click('order'), click('order')]));
    await Promise.allSettled([loop(session, aborted.api, abort.signal)]);
    expect(statuses).toEqual(['running', 'interrupted']);
    expect(aborted.requests).toHaveLength(1);
  });
});
