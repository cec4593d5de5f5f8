import Anthropic, { APIUserAbortError } from '@anthropic-ai/sdk';
import type { BrowserSession } from 'tabwarden';
import { BrowserToolset } from 'tabwarden/anthropic-browser';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { launch, refOf } from '../support/session.js';
import { scriptedModel } from './harness.js';
import { AT, nativeSite } from './native-site.js';

const use = (name: string, args: object = {}) => ({ native: 'browser' as const, name, args });
const at = (place: keyof typeof AT) => ({ target: { type: 'coordinate', ...AT[place] } });
const on = (text: string | undefined, control: string) => ({
  target: { type: 'ref', ref: refOf(text ?? '', control) },
});

async function run(session: BrowserSession, api: object, signal?: AbortSignal) {
  const toolset = new BrowserToolset(session);
  const messages = [{ role: 'user' as const, content: 'Order the lamp.' }];
  const request = { model: 'stand-in', max_tokens: 1024, system: toolset.instructions, tools: [toolset], messages };
  const runner = new Anthropic(api).beta.messages.toolRunner(request, { signal });
  for await (const _message of runner) {
    await runner.generateToolResponse();
    if (toolset.stopRequested) break;
  }
}

/** Calls one member as a hand-written loop does. */
function members(session: BrowserSession) {
  const toolset = new BrowserToolset(session);
  return async (name: string, input: object = {}) => {
    const result = await toolset.toolResult({ type: 'tool_use', id: '1', toolset_name: 'browser', name, input });
    const blocks = Array.isArray(result.content) ? result.content : [];
    return {
      isError: result.is_error ?? false,
      text: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n'),
      state: blocks.find((block) => block.type === 'browser_state'),
      image: blocks.find((block) => block.type === 'image')?.source,
    };
  };
}

test("the SDK's runner completes a task, and meets a password field and a denied domain", async () => {
  const { session, url, denied } = await nativeSite();
  const { api, requests } = await scriptedModel(
    [use('navigate', { url }), use('read_page')],
    ({ results }) => [
      use('left_click', at('name')),
      use('type', { text: 'Ann' }),
      use('left_click', on(results[1], 'button "Order"')),
    ],
    [use('screenshot'), use('left_click', at('password')), use('type', { text: 'guess' })],
    [use('navigate', { url: denied.url })],
    [use('left_click', at('away'))],
    [use('list_tabs')],
  );
  await run(session, api);

  const { results = [], images, body } = requests.at(-1) ?? {};
  expect(results[0]).toContain(`Navigated to ${url}/ — Shop`);
  expect(results[4]).toMatch(/<page_data>.*Ordered for Ann.*<\/page_data>/);
  expect(images).toEqual([expect.stringMatching(/^data:image\/png;base64,iVBOR/)]);
  expect(results[7]).toMatch(/password|protected/i);
  expect(results[8]).toContain('network.deniedDomains');
  expect(results[9]).toContain('network.deniedDomains');
  expect(denied.requests).toEqual([]);
  expect(JSON.stringify(body)).not.toContain('dummy-pin');
  expect(body?.messages?.at(-1)?.content).toMatchObject([
    { content: [{ type: 'browser_state', tabs: [{ tab_id: 'p1', title: '', url: '', active: true }] }] },
  ]);
});

test('an abort interrupts the running member, and a refusal ends the loop', async () => {
  const { session, url } = await nativeSite({ confirm: (request) => ({ allow: request.code === undefined }) });
  const abort = new AbortController();
  const statuses: string[] = [];
  session.on('activity', ({ tool, status }) => {
    if (tool !== 'native_hold_key') return;
    statuses.push(status);
    abort.abort();
  });
  const held = await scriptedModel([use('navigate', { url }), use('hold_key', { text: 'a', duration: 30 })]);
  await expect(run(session, held.api, abort.signal)).rejects.toThrow(APIUserAbortError);
  expect(statuses).toEqual(['running', 'interrupted']);

  const refused = await scriptedModel([use('javascript_exec', { text: '1' })]);
  await run(session, refused.api);
  expect(refused.requests).toHaveLength(1);
});

test('every member does its work', async () => {
  const { session, url } = await nativeSite({ workspace: { root: await folder({ 'me.png': '', '.env': 'K=1' }) } });
  const call = members(session);
  const text = async (name: string, input?: object) => (await call(name, input)).text;
  expect((await call('new_tab')).state).toMatchObject({ state_changes: [{ type: 'tab_opened', tab_id: 'p1' }] });
  await call('navigate', { url });
  const page = session.page('p1');
  const snapshot = await text('read_page', { filter: 'interactive' });
  const logOf = async (name: string, input: object) => {
    expect(await call(name, input)).toMatchObject({ isError: false });
    return page.evaluate('log.splice(0).join()');
  };

  expect(await logOf('left_click', { ...at('pad'), modifiers: 'shift' })).toContain('mousedown 0 shift');
  expect(await logOf('right_click', at('pad'))).toContain('mousedown 2');
  expect(await logOf('middle_click', at('pad'))).toContain('mousedown 1');
  expect(await logOf('double_click', on(snapshot, 'button "Pad"'))).toContain('dblclick');
  expect(await logOf('triple_click', on(snapshot, 'button "Pad"'))).toContain('mouseup 0 x3');
  expect(await logOf('left_mouse_down', at('pad'))).toBe('mousedown 0');
  expect(await logOf('left_mouse_up', at('pad'))).toBe('mouseup 0');
  const target = { type: 'coordinate', x: 150, y: 260 };
  expect(await logOf('left_click_drag', { from: at('pad').target, target })).toBe('mousedown 0,mouseup 0');
  expect(await logOf('key', { text: 'Return a', repeat: 2 })).toMatch(
    /^(keydown Enter,keyup Enter,keydown a,keyup a,?){2}$/,
  );
  expect(await logOf('hold_key', { text: 'shift', duration: 0.05 })).toBe('keydown Shift shift,keyup Shift');
  expect(await text('mouse_move', at('order'))).toContain('hit button "Order"');
  await call('hover', on(snapshot, 'button "Pad"'));
  expect(await page.evaluate('pad.matches(":hover")')).toBe(true);

  expect(await text('form_input', { ...on(snapshot, 'checkbox "Gift"'), value: true })).toContain('checked');
  expect((await call('form_input', { ...on(snapshot, 'textbox "Password"'), value: 'x' })).isError).toBe(true);
  const photo = { target: { type: 'ref', ref: /"Photo" \[(e\d+)/.exec(snapshot)?.[1] } };
  expect(await text('file_upload', { ...photo, paths: ['.env'] })).toContain('protected file');
  expect(await text('file_upload', { ...photo, paths: ['me.png'] })).toContain('me.png');
  expect(await text('left_click', at('clear'))).toContain('Press Enter to accept');
  await call('type', { text: 'too dear' });
  expect(await text('key', { text: 'Return' })).toContain('Reason: too dear');
  expect((await call('left_click', on(snapshot, 'link "Receipt"'))).state?.state_changes).toMatchObject([
    { type: 'download_completed', url: `${url}/receipt`, path: expect.stringContaining('receipt') },
  ]);

  await call('left_click', at('order'));
  expect(await text('read_console')).toContain('Low stock');
  expect(await text('read_network')).toContain('/receipt');
  expect(await text('find', { query: 'the name field' })).toMatch(/^<page_data>\ntextbox "Name"/);
  expect(await text('get_page_text')).toMatch(/^(?![\s\S]*\[e\d)[\s\S]*Ordered for/);
  expect(await text('javascript_exec', { text: 'pin.value' })).toContain('code cannot run here');
  await page.evaluate('pin.value = ""');
  expect(await text('javascript_exec', { text: 'const sum = 40 + 2; sum' })).toContain('42');
  const { image } = await call('zoom', { region: [0, 0, 200, 100] });
  const png = Buffer.from(image?.type === 'base64' ? image.data : '', 'base64');
  expect(png.readUInt32BE(16)).toBeGreaterThan(200);
  expect(png.readUInt32BE(16) / png.readUInt32BE(20)).toBe(2);
  expect(await text('wait', { duration: 0 })).toBe('Waited 0s.');
  expect(await text('wait', { duration: 31 })).toContain('from 0 to 30');

  const { state } = await call('left_click', at('popup'));
  expect(state).toMatchObject({ tabs: [{ active: true }, { active: false }], state_changes: [{ tab_id: 'p2' }] });
  await call('switch_tab', { tab_id: 'p2' });
  expect(await text('get_page_text')).toContain('Thank');
  await call('scroll', { ...at('pad'), scroll_direction: 'down', scroll_amount: 2, tab_id: 'p1' });
  expect(await page.evaluate('scrollY')).toBe(200);
  expect((await call('close_tab', { tab_id: 'p2' })).state?.tabs).toMatchObject([{ tab_id: 'p1', active: true }]);
  await call('scroll_to', on(snapshot, 'button "Last"'));
  expect(await page.evaluate('scrollY')).toBeGreaterThan(1500);
});

test('a long change is cut inside the fence, and private tabs are not listed', async () => {
  const { session, url } = await nativeSite();
  const call = members(session);
  await call('navigate', { url });
  await session.openUserPage(`${url}/help`);
  await session.page('p1').evaluate('pad.onclick = () => out.append("word ".repeat(2000)); 0');
  const { text, state } = await call('left_click', at('pad'));
  expect(text).toMatch(/… <\/page_data> That was cut/);
  expect(state?.tabs).toHaveLength(1);
  expect((await call('switch_tab', { tab_id: 'p2' })).isError).toBe(true);
});

test('members that the policy forbids are off, whatever the configs say', async () => {
  const enabledUnder = async (policy: object) => {
    const configs = { left_click: { enabled: true }, zoom: { enabled: false } };
    const entries = Object.entries(new BrowserToolset(await launch({ policy }), { configs }).configs ?? {});
    return entries.flatMap(([name, { enabled }]) => (enabled ? name : []));
  };
  expect(await enabledUnder({})).toHaveLength(30);
  expect(await enabledUnder({ mode: 'builder' })).toEqual(['screenshot']);
  expect(await enabledUnder({ mode: 'ask' })).toEqual([]);
  const viewing = await enabledUnder({ browserAccess: 'view' });
  expect(viewing).toContain('read_page');
  expect(viewing.join()).not.toMatch(/click|mouse|type|key|form|upload|javascript/);
});
