import { setTimeout as pause } from 'node:timers/promises';
import type { Tab } from '../../browser/tab/tab.js';
import { type DevServer, ERROR_REPORTED } from '../dev/dev-server.js';
import type { PreviewProblem } from '../types.js';
import type { TabSaves } from './tab-saves.js';

/** Many servers log an exception only after they have sent their answer. */
const LOG_DELAY_MS = 600;
const TICK_MS = 20;

/** Puts a dev server's errors among one tab's events, but not those of an edit that was not yet complete. */
export class ServerProblems {
  readonly #tab: Tab;
  readonly #saves: TabSaves;
  #heardAt = 0;

  constructor(tab: Tab, saves: TabSaves) {
    this.#tab = tab;
    this.#saves = saves;
  }

  note({ kind, message, logTail }: PreviewProblem): void {
    this.#heardAt = Date.now();
    const text = `${message}\n${logTail}`.trimEnd();
    if (kind === 'compile-error' && this.#saves.isMidEdit) this.#saves.updates.builds.hold(text);
    else this.#tab.report({ kind: 'preview', text });
  }

  /** Reports all that is known, with the exception behind a request that has just failed. */
  async report(server: DevServer, signal: AbortSignal): Promise<void> {
    const { failedAt, builds } = this.#saves.updates;
    const isLogDue = (): boolean => this.#heardAt < failedAt && Date.now() < failedAt + LOG_DELAY_MS;
    while (server.source.command && isLogDue()) await pause(TICK_MS, undefined, { signal });
    server.check();
    for (const error of builds.takeErrors()) {
      this.#tab.report({
        kind: 'preview',
        text: error.startsWith('The dev server') ? error : `${ERROR_REPORTED}\n${error}`,
      });
    }
  }
}
