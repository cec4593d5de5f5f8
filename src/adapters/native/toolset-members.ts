import {
  type BetaBrowserMemberResult,
  type BetaBrowserNavigateResult,
  type BetaScreenshotResult,
  ToolError,
} from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type * as Beta from '@anthropic-ai/sdk/resources/beta';
import type { ToolResult } from '../../common/result.js';
import { count } from '../../common/text.js';
import type { BrowserSession } from '../../session/browser-session.js';
import { fence } from '../../snapshot/escape.js';
import { unreadParts } from '../../snapshot/unread.js';
import { chordOf, keysIn, modifiersOf } from './keys.js';
import { type NativeBrowser, pageDataOf, type Scope } from './native-browser.js';
import type { ToolsetDriver } from './toolset-driver.js';
import { asLine, bestMatches, controlsOnly, toDepth, withoutRefs } from './toolset-text.js';

const MAX_SECONDS = 30;
const MAX_PRESSES = 100;
const NOTCH_PX = 100;
const MAX_MATCHES = 20;
/** The toolset promises at most 50,000, and the fence needs some. */
const MAX_READ_CHARS = 49_800;
/** No member takes a cursor. */
const CURSOR_ADVICE = /\nFor earlier ones, .*$/;
/** How many parts of a long page are read. */
const MAX_PARTS = 20;
const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
const CUT = 'The page is longer than this. Use find, or read_page with a ref.';

export type MemberName = keyof Beta.BetaBrowserToolsetConfigs;

type DataOf<Method extends 'readConsole' | 'readNetwork'> = Awaited<ReturnType<BrowserSession[Method]>>['data'];

interface Member<Input> {
  /** The member is on when the policy offers this tool. */
  tool: string;
  run(input: Input, driver: ToolsetDriver, scope: Scope): Promise<BetaBrowserMemberResult> | BetaBrowserMemberResult;
}

function member<Input>(tool: string, run: Member<Input>['run']): Member<Input> {
  return { tool, run };
}

/** A member that acts on the page, and answers with what changed. */
function action<Input>(
  tool: string,
  act: (input: Input, browser: NativeBrowser, scope: Scope) => Promise<ToolResult>,
): Member<Input> {
  return member(tool, async (input, driver, scope) => asLine(await driver.text(act(input, driver.browser, scope))));
}

function mouse(name: string): Member<Beta.BetaBrowserMouseMoveInput> {
  return action('native_mouse', ({ target }, browser, scope) => browser.mouse(name, [target], {}, scope));
}

function click(button: string, clickCount = 1): Member<Beta.BetaBrowserLeftClickInput> {
  return action('click_element', ({ target, modifiers }, browser, scope) => {
    const options = { button, modifiers: modifiersOf(modifiers ? keysIn(modifiers) : []) };
    if (target.type !== 'ref') return browser.mouse('click', [target], { ...options, clickCount }, scope);
    const args = { ref: refOf(target.ref), ...options };
    if (clickCount < 3) return browser.call('click_element', { ...args, dblClick: clickCount === 2 }, scope);
    return browser.call('native_mouse', { ...args, action: 'click', clickCount }, scope);
  });
}

/** Each member of the toolset, as calls of the session's tools. */
export const MEMBERS: Record<MemberName, Member<never>> = {
  navigate: member('navigate_page', navigate),
  screenshot: member('screenshot_page', (_input, driver, scope) => imageOf(driver, driver.browser.screenshot(scope))),
  zoom: member<Beta.BetaBrowserZoomInput>(
    'native_zoom',
    ({ region: [x0 = 0, y0 = 0, x1 = 0, y1 = 0] }, driver, scope) => {
      const { x, y } = driver.browser.toViewport({ x: x0, y: y0 }, scope);
      const { x: width, y: height } = driver.browser.toViewport({ x: x1 - x0, y: y1 - y0 }, scope);
      return imageOf(driver, driver.browser.call('native_zoom', { x, y, width, height }, scope));
    },
  ),

  left_click: click('left'),
  right_click: click('right'),
  middle_click: click('middle'),
  double_click: click('left', 2),
  triple_click: click('left', 3),
  hover: action<Beta.BetaBrowserHoverInput>('hover_element', ({ target }, browser, scope) => {
    const args = target.type === 'ref' ? { ref: refOf(target.ref) } : browser.toViewport(target, scope);
    return browser.call('hover_element', args, scope);
  }),
  left_click_drag: action<Beta.BetaBrowserLeftClickDragInput>('drag_element', ({ from, target }, browser, scope) =>
    browser.mouse('drag', [from, target], {}, scope),
  ),
  left_mouse_down: mouse('down'),
  left_mouse_up: mouse('up'),
  mouse_move: mouse('move'),
  scroll: action<Beta.BetaBrowserScrollInput>('native_mouse', (input, browser, scope) => {
    const distance = (input.scroll_amount ?? 3) * NOTCH_PX;
    const [deltaX, deltaY] = DIRECTIONS[input.scroll_direction].map((sign) => sign * distance);
    return browser.mouse('wheel', [input.target], { deltaX, deltaY }, scope);
  }),
  scroll_to: action<Beta.BetaBrowserScrollToInput>('native_scroll_to', ({ target }, browser, scope) =>
    browser.call('native_scroll_to', { ref: refOf(target.ref) }, scope),
  ),

  type: action<Beta.BetaBrowserTypeInput>('type_in_page', ({ text }, browser, scope) => browser.type(text, scope)),
  key: member('type_in_page', pressKeys),
  hold_key: action<Beta.BetaBrowserHoldKeyInput>('native_hold_key', ({ text, duration }, browser, scope) =>
    browser.call('native_hold_key', { key: chordOf(keysIn(text)), ms: millisecondsOf(duration) }, scope),
  ),
  form_input: action<Beta.BetaBrowserFormInputInput>('fill_form', ({ target, value }, browser, scope) => {
    const field = { ref: refOf(target.ref), value: typeof value === 'object' ? undefined : value?.toString() };
    return browser.call('fill_form', { fields: [field] }, scope);
  }),
  file_upload: member('handle_dialog', upload),
  wait: member<Beta.BetaBrowserWaitInput>('read_page', async ({ duration }, driver, scope) => {
    await driver.silent(driver.browser.wait(millisecondsOf(duration), scope));
  }),

  read_page: member<Beta.BetaBrowserReadPageInput>('read_page', ({ ref, filter, depth }, driver, scope) =>
    read(driver, { ref: ref && refOf(ref) }, scope, (snapshot) =>
      toDepth(filter === 'interactive' ? controlsOnly(snapshot) : snapshot, depth),
    ),
  ),
  get_page_text: member('read_page', (_input, driver, scope) => read(driver, {}, scope, withoutRefs)),
  find: member('read_page', find),
  read_console: member('read_console', readConsole),
  read_network: member('read_network', readNetwork),
  javascript_exec: member<Beta.BetaBrowserJavascriptExecInput>('run_playwright_code', ({ text }, driver, scope) => {
    const args = { code: `return page.evaluate(${JSON.stringify(text)})`, timeoutMs: MAX_SECONDS * 1000 };
    return driver.text(driver.browser.call('run_playwright_code', args, scope));
  }),

  new_tab: member('open_browser_page', async (_input, driver, scope) =>
    driver.tab((await driver.silent(driver.browser.open('about:blank', scope))).pageId),
  ),
  list_tabs: member('list_browser_pages', (_input, driver) => driver.tabs()),
  switch_tab: member('list_browser_pages', (_input, driver, { pageId }) => {
    driver.browser.activate(driver.tab(pageId).tab_id);
    return driver.tab(pageId);
  }),
  close_tab: member('close_page', async (_input, driver, scope) => {
    await driver.silent(driver.browser.call('close_page', {}, { ...scope, pageId: driver.tab(scope.pageId).tab_id }));
  }),
};

/** The SDK does not check the input. What the session's own schemas do not catch throws here, and the model reads that. */
export async function runMember(
  name: MemberName,
  input: object,
  driver: ToolsetDriver,
  scope: Scope,
): Promise<BetaBrowserMemberResult> {
  driver.stopRequested = false;
  // A popup must not take the place of the tab in which the model is working.
  driver.browser.activate(driver.browser.activeId);
  return MEMBERS[name].run(input as never, driver, scope);
}

async function navigate(
  { url }: Beta.BetaBrowserNavigateInput,
  driver: ToolsetDriver,
  scope: Scope,
): Promise<BetaBrowserNavigateResult> {
  const { browser } = driver;
  const isHistory = ['back', 'forward', 'reload'].includes(url);
  const needsTab = !isHistory && (scope.pageId ?? browser.activeId) === undefined;
  const call = needsTab
    ? browser.open(url, scope)
    : browser.call('navigate_page', isHistory ? { type: url } : { url }, scope);
  const result = await driver.silent(call);
  const { url: landed = '', title, dialog } = pageDataOf(result);
  // This member's answer has no room for text, and would say that the page is ready.
  if (dialog) throw new ToolError(asLine(result.text));
  return { url: landed, title: title || undefined, status: driver.session.statusOf(result.pageId ?? '') };
}

async function pressKeys(
  { text, repeat }: Beta.BetaBrowserKeyInput,
  driver: ToolsetDriver,
  scope: Scope,
): Promise<string> {
  const chords = text.trim().split(/\s+/);
  const rounds = repeat ?? 1;
  if (!(rounds >= 1 && chords.length * rounds <= MAX_PRESSES)) {
    throw new ToolError(`One call presses from 1 to ${MAX_PRESSES} keys. None was pressed.`);
  }
  const texts: string[] = [];
  for (const chord of Array.from({ length: rounds }, () => chords).flat()) {
    const pressing = driver.browser.press(keysIn(chord), scope).then((result) => {
      if (result.status === 'ok' || texts.length === 0) return result;
      return { ...result, text: `The first ${texts.length} of the keys were pressed, and then: ${result.text}` };
    });
    texts.push(await driver.text(pressing));
  }
  return asLine([...new Set(texts)].join('\n'));
}

/** Clicking a file input, or the button that stands for one, opens a chooser. Anything else gets a drop. */
async function upload(
  { target, paths }: Beta.BetaBrowserFileUploadInput,
  driver: ToolsetDriver,
  scope: Scope,
): Promise<string> {
  if (!paths?.length) throw new ToolError('Give paths: files in the workspace.');
  const ref = refOf(target.ref);
  await driver.silent(driver.browser.call('click_element', { ref }, scope));
  return asLine(await driver.text(driver.browser.call('handle_dialog', { ref, selectFiles: paths }, scope)));
}

async function read(
  driver: ToolsetDriver,
  args: object,
  scope: Scope,
  reshape: (snapshot: string) => string,
): Promise<string> {
  const { snapshot, isCut, blocked } = await readParts(
    driver,
    args,
    scope,
    (text) => reshape(text).length > MAX_READ_CHARS,
  );
  if (blocked) return blocked;
  const whole = reshape(snapshot);
  const shown =
    whole.length > MAX_READ_CHARS
      ? whole.slice(0, whole.lastIndexOf('\n', MAX_READ_CHARS) + 1 || MAX_READ_CHARS)
      : whole;
  return driver.withPendingEvents(`${fence(shown.trimEnd())}${isCut || shown !== whole ? `\n${CUT}` : ''}`);
}

/** `blocked` is what to say when a dialog keeps the page from being read. */
async function readParts(
  driver: ToolsetDriver,
  args: object,
  scope: Scope,
  isEnough: (snapshot: string) => boolean = () => false,
): Promise<{ snapshot: string; isCut: boolean; blocked?: string }> {
  const parts: string[] = [];
  let cursor: string | undefined;
  do {
    const result = await driver.silent(driver.browser.call('read_page', { ...args, full: true, cursor }, scope));
    const page = pageDataOf(result);
    if (page.dialog && !page.snapshot) return { snapshot: '', isCut: true, blocked: result.text };
    parts.push(page.snapshot ?? '');
    cursor = page.cursor;
  } while (cursor && parts.length < MAX_PARTS && !isEnough(parts.join('\n')));
  return { snapshot: parts.join('\n'), isCut: cursor !== undefined };
}

/** Controls by the words that they share with the description, or else the text that holds those words. */
async function find({ query }: Beta.BetaBrowserFindInput, driver: ToolsetDriver, scope: Scope): Promise<string> {
  const { snapshot, isCut } = await readParts(driver, {}, scope);
  const matches = bestMatches(snapshot, query);
  if (matches.length === 0) return driver.text(driver.browser.call('read_page', { query }, scope));
  const unread = unreadParts(snapshot);
  const notes = [
    matches.length > MAX_MATCHES && `These are the best ${MAX_MATCHES} of ${matches.length}.`,
    (isCut || unread.length > 0) && 'Only a part of the page was searched.',
  ];
  const shown = fence([...matches.slice(0, MAX_MATCHES), ...unread].join('\n'));
  return driver.withPendingEvents([shown, ...notes].filter(Boolean).join('\n'));
}

/** What has been logged since the last reading. */
async function readConsole(_input: object, driver: ToolsetDriver, scope: Scope): Promise<string> {
  const { pageId = driver.browser.activeId } = scope;
  const result = await driver.silent(
    driver.browser.call('read_console', { cursor: driver.consoleCursors.get(pageId) }, scope),
  );
  driver.consoleCursors.set(pageId, (result.data as DataOf<'readConsole'>).next);
  return driver.withPendingEvents(result.text.replace(CURSOR_ADVICE, ''));
}

/** The requests since the last reading, and those that were still under way then. */
async function readNetwork(_input: object, driver: ToolsetDriver, scope: Scope): Promise<string> {
  const { pageId = driver.browser.activeId } = scope;
  const read = driver.requestsRead.get(pageId) ?? new Set<string>();
  // Every line has an r in its id. Without a query, scripts and images are left out.
  const { text, data } = await driver.silent(driver.browser.call('read_network', { query: 'r' }, scope));
  const { requests, cursor } = data as DataOf<'readNetwork'>;
  const fresh = new Set(requests.flatMap(({ id }) => (read.has(id) ? [] : id)));
  driver.requestsRead.set(
    pageId,
    new Set(requests.flatMap(({ id, durationMs }) => (durationMs === undefined ? [] : id))),
  );
  const lines = text.split('\n').filter((line) => fresh.has(line.split(' ', 1)[0] ?? ''));
  const isCut = cursor !== undefined && fresh.size === requests.length;
  const said = `${count(lines.length, 'request')} since the last read.${isCut ? ' Earlier ones are left out.' : ''}`;
  return driver.withPendingEvents(lines.length > 0 ? `${said}\n${fence(lines.join('\n'))}` : said);
}

async function imageOf(driver: ToolsetDriver, call: Promise<ToolResult>): Promise<BetaScreenshotResult> {
  const { image, text } = await driver.silent(call);
  if (!image) throw new ToolError(text);
  return { data: image.data, mediaType: image.mediaType === 'image/jpeg' ? 'image/jpeg' : 'image/png' };
}

/** The toolset's own description shows refs as `ref_7`, and a model may write ours that way. */
function refOf(ref: string): string {
  return ref.replace(/^ref_e?/, 'e');
}

function millisecondsOf(seconds: number): number {
  if (!(seconds >= 0 && seconds <= MAX_SECONDS))
    throw new ToolError(`duration must be from 0 to ${MAX_SECONDS} seconds.`);
  return seconds * 1000;
}
