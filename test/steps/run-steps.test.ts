import { type ActivityEvent, type ConfirmRequest, defineTool } from 'tabwarden';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { launch, open } from '../support/session.js';

const TODO = `<h1>Things to do today, and some more words so that a diff is shorter than the page</h1>
  <p>${'A long introduction. '.repeat(20)}</p>
  <form onsubmit="event.preventDefault(); console.error('added ' + item.value);
    list.insertAdjacentHTML('beforeend', '<li>' + item.value + ' <button onclick=this.parentNode.remove()>Remove</button>'); item.value = ''">
  <input id=item aria-label=Item></form><ul id=list></ul>
  <button id=clear onclick="if (confirm('Clear?')) list.replaceChildren('Cleared')">Clear</button>
  <button id=off disabled>Off</button><input type=password id=pin aria-label=PIN>`;
const add = (text: string) => ({ tool: 'type_in_page', args: { selector: '#item', text, submit: true } });
const click = (selector: string) => ({ tool: 'click_element', args: { selector } });

test('each step is a call of its own, and the result is one diff with every event', async () => {
  const { session, pageId, ref } = await open(TODO);
  const feed: ActivityEvent[] = [];
  session.on('activity', (event) => event.status !== 'running' && feed.push(event));
  const byRef = (text: string) => ({ tool: 'type_in_page', args: { ref: ref('textbox "Item"'), text, submit: true } });
  const { text, data } = await session.runSteps({
    pageId,
    steps: [{ ...byRef('Milk'), expect: 'Milk' }, byRef('Bread'), click('li:has-text("Milk") button')],
  });
  expect(text).toMatch(/^Ran 3 steps\.\n<page_data>/);
  expect(data.kind).toBe('diff');
  expect(data.snapshot).toContain('Bread');
  expect(data.snapshot).not.toContain('Milk');
  expect(data.events.map((event) => event.text).join()).toMatch(/added Milk.*added Bread/s);
  expect(data.steps.map(({ locator }) => locator)).toEqual([
    "getByRole('textbox', { name: 'Item' })",
    "getByRole('textbox', { name: 'Item' })",
    "getByRole('listitem').filter({ hasText: 'Milk' }).getByRole('button', { name: 'Remove' })",
  ]);
  expect(feed.map(({ tool }) => tool)).toEqual(['type_in_page', 'type_in_page', 'click_element', 'run_steps']);
});

test('every step is validated before the first runs', async () => {
  const { call, page } = await open(TODO);
  const bad = [
    [{ tool: 'click_element', args: {} }, /give ref/],
    [{ tool: 'type_in_page', args: { key: 'NoSuchKey' } }, /key/],
    [{ tool: 'click_element', args: { ref: 'Save' } }, /ref/],
    [{ tool: 'tap' }, /no tool named "tap"/],
    [{ tool: 'run_steps', args: { steps: [add('x')] } }, /nested/],
    [{ tool: 'open_browser_page', args: { url: 'about:blank' } }, /cannot be a step/],
    [{ tool: 'read_page', args: { pageId: 'p9' } }, /one page/],
  ] as const;
  for (const [step, why] of bad) {
    const { status, text } = await call('run_steps', { steps: [add('Milk'), step] });
    expect([status, text]).toEqual(['invalid_call', expect.stringMatching(why)]);
    expect(text).toContain('Step 2 is at fault, so no step was run.');
  }
  expect((await call('run_steps', { steps: Array(101).fill(add('x')) })).status).toBe('invalid_call');
  expect(await page.textContent('#list')).toBe('');
});

test('it stops at a failure, a refusal or a missed expectation, and says which steps were done', async () => {
  const { call, page } = await open(TODO, { limits: { actionTimeoutMs: 3000 } });
  const failed = await call('run_steps', { steps: [add('One'), click('#off'), add('Never'), add('Never')] });
  expect(failed).toMatchObject({ status: 'failed', code: 'disabled' });
  expect(failed.text).toContain('Stopped at step 2 of 4 (click_element). Step 1 was done. Steps 3 to 4 were not run.');
  expect(failed.text).toMatch(/\+.*One/);

  const pin = { tool: 'type_in_page', args: { selector: '#pin', text: '1234' } };
  expect(await call('run_steps', { steps: [pin, add('Never')] })).toMatchObject({
    status: 'denied_by_policy',
    text: expect.stringContaining('No step was completed.'),
  });
  expect(await call('run_steps', { steps: [{ ...add('Two'), expect: 'Three' }, add('Never')] })).toMatchObject({
    code: 'expectation_failed',
    text: expect.stringContaining('Stopped after step 1 of 2 (type_in_page). Step 1 was done. Step 2 was not run.'),
  });
  expect(await page.textContent('#list')).toBe('One RemoveTwo Remove');
});

test('a dialog stops it, unless the next step answers it', async () => {
  const { call } = await open(TODO);
  const stopped = await call('run_steps', { steps: [click('#clear'), add('Never')] });
  expect(stopped).toMatchObject({ code: 'dialog_open', text: expect.stringContaining('confirm dialog: "Clear?"') });
  const answer = (acceptModal: boolean) => ({ tool: 'handle_dialog', args: { acceptModal } });
  const { status, text } = await call('run_steps', { steps: [answer(false), click('#clear'), answer(true)] });
  expect([status, text]).toEqual(['ok', expect.stringContaining('Cleared')]);
  expect(text).not.toContain('is waiting');
});

test('a step has its own question, and a refusal ends the rest', async () => {
  const asked: ConfirmRequest[] = [];
  const { call, server, page } = await open(TODO, { confirm: (request) => ({ allow: asked.push(request) === 1 }) });
  const go = { tool: 'navigate_page', args: { url: `${server.url}/other` } };
  expect(await call('run_steps', { steps: [add('One'), go, add('Never')] })).toMatchObject({
    status: 'declined',
    stop: true,
  });
  expect(asked.map(({ tool }) => tool)).toEqual(['open_browser_page', 'navigate_page']);
  expect([server.requests.includes('/other'), await page.textContent('#list')]).toEqual([false, 'One Remove']);
});

test.each(['takeover', 'abort'])('a %s between two steps ends it', async (kind) => {
  const { session, pageId, page } = await open(TODO);
  const abort = new AbortController();
  const stopListening = session.on('activity', ({ tool, status }) => {
    if (tool !== 'type_in_page' || status !== 'ok') return;
    stopListening();
    return kind === 'abort' ? abort.abort() : session.takeOver();
  });
  const result = await session.call(
    'run_steps',
    { pageId, steps: [add('One'), add('Never')] },
    { signal: abort.signal },
  );
  expect(result.code).toBe(kind === 'abort' ? 'interrupted' : 'taken_over');
  expect(result.text).toMatch(/Step 1 (?:was done|may be partly done)/);
  session.handBack();
  expect((await session.readPage({ pageId, full: true })).text).toContain('One');
  expect(await page.textContent('#list')).toBe('One Remove');
});

test("a host's own tool of that name takes its place", async () => {
  const mine = defineTool({
    name: 'run_steps',
    description: 'Mine.',
    input: z.object({}),
    effect: 'read',
    run: () => 'Mine ran.',
  });
  const session = await launch({ tools: [mine], policy: { mode: 'ask' } });
  expect((await session.call('run_steps')).text).toBe('Mine ran.');
  session.policy.update({ mode: 'agent' });
  expect(session.tools().filter(({ name }) => name === 'run_steps')).toMatchObject([{ description: 'Mine.' }]);
  expect(session.instructions()).not.toContain('run_steps');
});

test('what the steps read stays within the limit, and no step reaches a tool that the model is not shown', async () => {
  const { call } = await open(`<p>${'A line of the page.<br>'.repeat(500)}`, { limits: { resultChars: 4000 } });
  const { status, text } = await call('run_steps', {
    steps: Array(10).fill({ tool: 'read_page', args: { query: 'line' } }),
  });
  expect([status, text.length < 4000]).toEqual(['ok', true]);
  const args = { action: 'click', path: [{ x: 1, y: 1 }] };
  expect((await call('run_steps', { steps: [{ tool: 'native_mouse', args }] })).code).toBe('unknown_tool');
  expect((await call('native_mouse', args)).code).toBe('unknown_tool');
});
