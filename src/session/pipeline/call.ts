import type { ToolFailure } from '../../common/failure.js';
import type { Caller } from '../tool-contexts.js';
import type { Ticket } from './call-queue.js';
import type { Arguments, RegisteredTool } from './registered-tool.js';

/** A call that has been parsed and queued. */
export interface Call extends Caller {
  tool: RegisteredTool;
  args: Arguments;
  ticket: Ticket;
  /** Aborts `signal`, and ends the call with this failure. */
  cancel(reason: ToolFailure): void;
  onStart(): void;
}
