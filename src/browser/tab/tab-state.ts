import type { TabLogs } from '../collectors/tab-logs.js';
import type { TabEnvironment } from './environment.js';
import type { NewEvent } from './event-log.js';

/** What the parts of a connection need of their tab. They cannot import `Tab`, which imports them. */
export interface TabState {
  readonly environment: TabEnvironment;
  readonly logs: TabLogs;
  /** Whether the agent knows of this tab. */
  readonly isVisible: boolean;
  /** Whether the agent has the tab, and no person is at it. */
  readonly isAgentInControl: boolean;
  /** Puts an event into the next result on this page. It does nothing while the tab is private. */
  readonly report: (event: NewEvent) => void;
}
