import { setTimeout as sleep } from 'node:timers/promises';
import { failedResult, type ToolResult } from '../../common/result.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import type { BrowserSession } from '../../session/browser-session.js';
import type { PageData } from '../../tools/shared/report.js';
import { isOffered } from '../shared/tools.js';
import { chordOf } from './keys.js';

/** A tool that no model is shown is offered along with the listed one that does the same kind of thing. */
const LISTED_TOOLS: Record<string, string> = {
  native_mouse: 'click_element',
  native_scroll_to: 'hover_element',
  native_hold_key: 'type_in_page',
  native_zoom: 'screenshot_page',
};
const DIALOG_ANSWERS: Record<string, boolean> = { enter: true, return: true, escape: false, esc: false };
const KEY_IN_TEXT = /\r?\n|\t/;
const FOCUS_MS = 2000;
const DIALOG_ADVICE = 'Press Enter to accept it, or Escape to dismiss it. For a prompt, type the text first.';

/** A point in the pixels of the last screenshot. */
export interface Point {
  x: number;
  y: number;
}

/** Where one of a vendor's actions applies. With no `pageId`, that is the active tab. */
export interface Scope {
  pageId?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Whether the session offers a tool now, listed or not. */
export function allows(session: BrowserSession, tool: string): boolean {
  return isOffered(session, LISTED_TOOLS[tool] ?? tool);
}

export function pageDataOf({ data }: ToolResult): Partial<PageData> {
  return data ?? {};
}

/** The session as the vendors' own tools expect a browser: with an active tab, and dialogs that keys answer. */
export class NativeBrowser {
  readonly #session: BrowserSession;
  /** Of each tab's last screenshot, in pixels for each CSS pixel. */
  readonly #scales = new Map<string | undefined, number>();
  #chosenId: string | undefined;
  /** What has been typed for a prompt. It goes when that dialog does. */
  readonly #promptTexts = new WeakMap<object, string>();

  constructor(session: BrowserSession) {
    this.#session = session;
  }

  /** The tabs that the agent knows, oldest first. */
  get pageIds(): string[] {
    return this.#session.pages().flatMap(({ pageId, shared }) => (shared ? pageId : []));
  }

  /** The chosen tab while it is open, or else the newest. */
  get activeId(): string | undefined {
    const { pageIds } = this;
    return pageIds.find((id) => id === this.#chosenId) ?? pageIds.at(-1);
  }

  activate(pageId: string | undefined): void {
    this.#chosenId = pageId;
  }

  async open(url: string, { signal }: Scope): Promise<ToolResult> {
    const result = await this.#session.call('open_browser_page', { url, forceNew: true }, { signal, isBuiltIn: true });
    if (result.status === 'ok') this.activate(result.pageId);
    return result;
  }

  /** Calls one of the session's tools on a tab. */
  async call(tool: string, args: object, { pageId = this.activeId, signal }: Scope): Promise<ToolResult> {
    if (!allows(this.#session, tool)) {
      const { effect, reason } = this.#session.policy.decide({ tool: LISTED_TOOLS[tool] ?? tool });
      return failedResult('denied', effect === 'deny' ? reason : 'That action is turned off.', 'denied_by_policy');
    }
    if (pageId === undefined) return failedResult('unknown_page', 'No page is open. Go to a URL first.');
    const result = await this.#session.call(tool, { pageId, ...args }, { signal, isBuiltIn: true });
    const isBlocked = this.#session.dialogOn(pageId) !== undefined;
    return isBlocked ? { ...result, text: `${result.text}\n${DIALOG_ADVICE}` } : result;
  }

  async screenshot(scope: Scope): Promise<ToolResult> {
    const result = await this.call('screenshot_page', {}, scope);
    const { picture } = (result.data ?? {}) as { picture?: { scale: number } };
    if (picture) this.#scales.set(result.pageId, picture.scale);
    return result;
  }

  /** The screenshot of a very large viewport is scaled down, and the model points in what it saw. */
  toViewport({ x, y }: Point, { pageId = this.activeId }: Scope): Point {
    const scale = this.#scales.get(pageId) ?? 1;
    return { x: x / scale, y: y / scale };
  }

  mouse(action: string, path: readonly Point[], options: object, scope: Scope): Promise<ToolResult> {
    const points = path.map((point) => this.toViewport(point, scope));
    return this.call('native_mouse', { action, path: points, ...options }, scope);
  }

  /**
   * As a keyboard types: in a field of one line, a line break is Enter and a tab is Tab. Where they can be text they are,
   * since an editor would indent after each Enter. A last line break is Enter everywhere.
   */
  async type(text: string, scope: Scope): Promise<ToolResult> {
    const results: ToolResult[] = [];
    for (let rest = text; rest || results.length === 0; ) {
      const takesKeys = KEY_IN_TEXT.test(rest) && (await this.#isInOneLineField(scope));
      const { index = rest.length, 0: key = '' } = (takesKeys ? KEY_IN_TEXT : /\r?\n$/).exec(rest) ?? {};
      const isKey = index === 0 && key !== '';
      const result = await (isKey
        ? this.press([key === '\t' ? 'Tab' : 'Enter'], scope)
        : this.#typeText(rest.slice(0, index), scope));
      results.push(result);
      if (result.status !== 'ok') break;
      rest = rest.slice(isKey ? key.length : index);
    }
    const last = results.at(-1) as ToolResult;
    const events = results.flatMap((result) => pageDataOf(result).events ?? []);
    return { ...last, text: results.map((result) => result.text).join('\n'), data: { ...pageDataOf(last), events } };
  }

  async #isInOneLineField({ pageId = this.activeId }: Scope): Promise<boolean> {
    if (pageId === undefined || !this.pageIds.includes(pageId) || this.#session.dialogOn(pageId)) return false;
    const counts = this.#session
      .page(pageId)
      .frames()
      .map((frame) => frame.locator('input:focus').count().catch(ignore));
    return (await withTimeout(Promise.all(counts), FOCUS_MS, () => [])).some(Boolean);
  }

  async #typeText(text: string, scope: Scope): Promise<ToolResult> {
    const dialog = this.#dialogIn(scope);
    const result = await this.call('type_in_page', { text }, scope);
    if (result.code !== 'dialog_open' || dialog?.type() !== 'prompt') return result;
    this.#promptTexts.set(dialog, (this.#promptTexts.get(dialog) ?? '') + text);
    return { status: 'ok', stop: false, text: `The text is kept for the dialog that is waiting. ${DIALOG_ADVICE}` };
  }

  /** Presses these keys together. */
  async press(keys: readonly string[], scope: Scope): Promise<ToolResult> {
    const dialog = this.#dialogIn(scope);
    const result = await this.call('type_in_page', { key: chordOf(keys) }, scope);
    const acceptModal = DIALOG_ANSWERS[keys.join('+').toLowerCase()];
    if (result.code !== 'dialog_open' || !dialog || acceptModal === undefined) return result;
    const promptText = this.#promptTexts.get(dialog);
    return this.call('handle_dialog', { acceptModal, promptText }, scope);
  }

  async wait(ms: number, { signal }: Scope): Promise<ToolResult> {
    await sleep(ms, undefined, { signal }).catch(ignore);
    if (!signal?.aborted) return { status: 'ok', stop: false, text: '' };
    return failedResult('interrupted', 'The wait was interrupted.', 'interrupted');
  }

  #dialogIn({ pageId = this.activeId }: Scope): { type(): string } | undefined {
    return pageId === undefined ? undefined : this.#session.dialogOn(pageId);
  }
}
