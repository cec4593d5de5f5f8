import { ConsoleLog } from './console-log.js';
import { NetworkLog } from './network-log.js';

/** What a tab has logged and requested while the agent could see it. It outlasts reloads and crashes. */
export class TabLogs {
  readonly console = new ConsoleLog();
  readonly network = new NetworkLog();
  /** Messages whose nested values are still being read from the page. */
  readonly expansions = new Set<Promise<void>>();
  /** Rises with each document of the tab. */
  document = 0;

  clear(): void {
    this.console.clear();
    this.network.clear();
  }
}
