import { type BetaBrowserState, ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BetaBrowserStateChange, BetaBrowserStateTabEntry } from '@anthropic-ai/sdk/resources/beta';
import type { ToolResult } from '../../common/result.js';
import type { BrowserSession } from '../../session/browser-session.js';
import { fence } from '../../snapshot/escape.js';
import type { PageData } from '../../tools/shared/report.js';
import { NativeBrowser, pageDataOf } from './native-browser.js';
import { fitted } from './toolset-text.js';

/** The API's limit. */
const MAX_TABS = 100;
const MAX_PENDING_EVENTS = 30;

/** Turns the session's results into what the toolset's members return, and keeps what goes into `browser_state`. */
export class ToolsetDriver {
  readonly session: BrowserSession;
  readonly browser: NativeBrowser;
  stopRequested = false;
  /** By tab, where the last reading of each log ended. */
  readonly consoleCursors = new Map<string | undefined, string | undefined>();
  readonly requestsRead = new Map<string | undefined, Set<string>>();
  #knownIds: string[];
  #downloads: BetaBrowserStateChange[] = [];
  #downloadCount = 0;
  /** Lines on what happened during calls whose results have no room for text, such as a screenshot. */
  #pendingEvents: string[] = [];

  constructor(session: BrowserSession) {
    this.session = session;
    this.browser = new NativeBrowser(session);
    this.#knownIds = this.browser.pageIds;
  }

  /** A result whose text the model does not get. Throws it as a `ToolError` unless it is `ok`. */
  async silent(call: Promise<ToolResult>): Promise<ToolResult> {
    const result = await this.#check(call);
    const lines = (pageDataOf(result).events ?? []).map(({ text }) => `! ${text}`);
    this.#pendingEvents = [...this.#pendingEvents, ...lines].slice(-MAX_PENDING_EVENTS);
    return result;
  }

  async text(call: Promise<ToolResult>): Promise<string> {
    return this.withPendingEvents((await this.#check(call)).text);
  }

  withPendingEvents(text: string): string {
    const lines = this.#pendingEvents.splice(0);
    return lines.length > 0 ? `${text}\nEvents:\n${fence(lines.join('\n'))}` : text;
  }

  /** A tab whose page the rules hide has no title or URL, and stays listed so that the model can leave it. */
  tabs(): BetaBrowserStateTabEntry[] {
    const { activeId, pageIds } = this.browser;
    const pages = this.session.agentPages();
    const tabs = pageIds.map((id) => {
      const { title = '', url = '' } = pages.find(({ pageId }) => pageId === id) ?? {};
      return { tab_id: id, title, url, active: id === activeId };
    });
    return tabs.filter(({ active }, index) => active || index < MAX_TABS - 1);
  }

  tab(pageId: string | undefined): BetaBrowserStateTabEntry {
    const tab = this.tabs().find(({ tab_id }) => tab_id === pageId);
    if (!tab) throw new ToolError('There is no tab with that tab_id. Call list_tabs.');
    return tab;
  }

  takeState(): BetaBrowserState {
    const { pageIds } = this.browser;
    const opened = pageIds.filter((id) => !this.#knownIds.includes(id));
    this.#knownIds = pageIds;
    const changes = opened.map((tab_id): BetaBrowserStateChange => ({ type: 'tab_opened', tab_id }));
    return { tabs: this.tabs(), state_changes: [...changes, ...this.#downloads.splice(0)] };
  }

  async #check(call: Promise<ToolResult>): Promise<ToolResult> {
    const result = await call;
    this.stopRequested = result.stop;
    if (result.status !== 'ok') throw new ToolError(fitted(result.text));
    for (const event of pageDataOf(result).events ?? []) if (event.kind === 'download') this.#noteDownload(event);
    return result;
  }

  #noteDownload({ text, path, url = '' }: PageData['events'][number]): void {
    const common = { download_id: `d${++this.#downloadCount}`, url };
    this.#downloads.push(
      path ? { type: 'download_completed', ...common, path } : { type: 'download_failed', ...common, error: text },
    );
  }
}
