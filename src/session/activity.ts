import type { ActionRecord } from '../browser/tab/action-record.js';
import type { ToolResult, ToolStatus } from '../common/result.js';
import type { ActivityKind } from '../tools/tool.js';

/** One step in a feed. A call emits it as `running`, again for each line of progress, and last with its status. */
export interface ActivityEvent {
  /** The same in all of one call's events. */
  id: number;
  tool: string;
  kind: ActivityKind;
  /** For people, in the session's language. Show it as plain text. */
  label: string;
  status: 'running' | ToolStatus;
  /** The kind of failure. `taken_over` is the person's own doing, and no fault. */
  code?: ToolResult['code'];
  /** Milliseconds since the epoch. */
  start: number;
  durationMs?: number;
  /** What the model read. */
  output?: string;
  /** What a call that acted on a page caused. */
  record?: ActionRecord;
  progress?: string;
  pageId?: string;
}
