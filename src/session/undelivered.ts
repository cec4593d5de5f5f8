import { KeptPictures } from '../browser/screenshot/compare.js';
import type { PageEvent } from '../browser/tab/event-log.js';
import type { Tab } from '../browser/tab/tab.js';
import type { ToolResult } from '../common/result.js';
import { clip } from '../common/text.js';

const MAX_NOTICES = 3;
const NOTICE_CHARS = 1000;

/** The model cannot be taken to know anything of this tab: its next result holds the whole page. */
export function forgetSeen(tab: Tab): void {
  tab.snapshots.forget();
  tab.feature(KeptPictures).clear();
}

/** What the model must still be told of results that never reached it. */
export class Undelivered {
  #notices: string[] = [];

  /** `didAct` is false for a call that only read, of which nothing need be said. */
  note(tool: string, { text, data }: ToolResult, tab: Tab | undefined, didAct: boolean): void {
    if (tab) {
      forgetSeen(tab);
      for (const event of (data as { events?: PageEvent[] } | undefined)?.events ?? []) tab.report(event);
    }
    if (!didAct) return;
    const [ownWords = ''] = text
      .replaceAll(" Wait for the user's next message.", '')
      .split(/^<(?:page_data|unchanged)>/m);
    const notice = `The result of an earlier ${tool} call did not reach you. It was: [${clip(ownWords.trim(), NOTICE_CHARS)}]`;
    this.#notices = [...this.#notices, notice].slice(-MAX_NOTICES);
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }
}
