import { BrowserToolset } from 'tabwarden/anthropic-browser';
import { runComputerCalls } from 'tabwarden/openai';
import { expect, test } from 'vitest';
import type { Route } from '../support/server.js';
import { open } from '../support/session.js';

async function toolsetOn(site: string | Record<string, Route>) {
  const opened = await open(site);
  const toolset = new BrowserToolset(opened.session);
  const use = async (name: string, input: object = {}) => {
    const { content } = await toolset.toolResult({ type: 'tool_use', id: '1', toolset_name: 'browser', name, input });
    return [content]
      .flat()
      .map((block) => (typeof block === 'string' ? block : block?.type === 'text' ? block.text : ''))
      .join('\n');
  };
  return { ...opened, use };
}

const FORM = '<form action=/find><input name=q autofocus><input name=city><button>Find</button></form>';

test('navigate gives the status of the page that it reached', async () => {
  const { use, server } = await toolsetOn({
    '/': 'Home',
    '/moved': (_request, response) => response.writeHead(302, { location: '/broken' }).end(),
    '/broken': (_request, response) => response.writeHead(500, { 'content-type': 'text/html' }).end('Sorry'),
  });
  expect(await use('navigate', { url: `${server.url}/moved` })).toMatch(/\/broken.*\(HTTP 500\)/);
  expect(await use('navigate', { url: 'back' })).toContain('(HTTP 200)');
});

test.each([
  ['lamp\n', '/find?q=lamp&city='],
  ['lamp\tOslo\r\n', '/find?q=lamp&city=Oslo'],
])('type %j submits the form', async (text, request) => {
  const { use, server } = await toolsetOn({ '*': FORM });
  await use('type', { text });
  expect(server.requests).toContain(request);
});

test("so does OpenAI's type", async () => {
  const { session, server } = await open({ '*': FORM });
  const call = { type: 'computer_call', call_id: '1', actions: [{ type: 'type', text: 'lamp\n' }] };
  await runComputerCalls(session, [call]);
  expect(server.requests).toContain('/find?q=lamp&city=');
});

test('in a text area, line breaks and tabs are text', async () => {
  const { use, page } = await toolsetOn('<textarea autofocus></textarea><input>');
  await use('type', { text: 'a\n\tb\n' });
  expect(await page.inputValue('textarea')).toBe('a\n\tb\n');
});

test('the logs give what is new since the last read', async () => {
  const { use, page } = await toolsetOn({ '*': 'Page' });
  const log = (word: string) => page.evaluate(`console.log('${word}'); fetch('/${word}').then((r) => r.text())`);
  await log('first');
  await expect.poll(() => use('read_network')).toMatch(/\/first 200.* ms/);
  expect(await use('read_console')).toContain('first');
  await log('second');
  for (const name of ['read_console', 'read_network']) {
    const text = await use(name);
    expect([name, text.includes('first'), text.includes('second')]).toEqual([name, false, true]);
  }
  await log('second');
  expect(await use('read_console')).toMatch(/^1 message.*second/s);
  expect(await use('read_console')).toContain('0 messages');
});

test('read_page keeps to its cap and depth, and finds controls past the cap; find says what it left out', async () => {
  const text = Array.from({ length: 700 }, (_, at) => `<p>${`${at * 7919} lorem ${at} `.repeat(7)}</p>`).join('');
  const buttons = Array.from({ length: 25 }, (_, at) => `<p>Item ${at} <button>Buy ${at}</button></p>`).join('');
  const { use } = await toolsetOn(`<main><nav><h2>Inner</h2><a href=/a>A</a></nav></main>${text}${buttons}`);
  const whole = await use('read_page');
  expect(whole.length).toBeLessThanOrEqual(50_000);
  expect(whole).toContain('The page is longer than this');
  expect(await use('read_page', { filter: 'interactive' })).toContain('Buy 24');
  expect(await use('read_page', { depth: 1 })).not.toContain('Inner');
  expect(await use('find', { query: 'buy' })).toContain('the best 20 of 25');
});

test("form_input takes an option's value, and javascript_exec gives the last expression", async () => {
  const { use, ref } = await toolsetOn('<select aria-label=Size><option value=s>Small<option value=l>Large</select>');
  await use('form_input', { target: { type: 'ref', ref: ref('combobox "Size"') }, value: 'l' });
  expect(
    await use('javascript_exec', { text: 'const { value } = document.querySelector("select"); value + value' }),
  ).toContain('ll');
});
