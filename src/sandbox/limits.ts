import { ToolFailure } from '../common/failure.js';

const MEGABYTE = 2 ** 20;

export const LIMITS = {
  /** Time spent computing. Waiting for the page or a timer does not count. */
  cpuMs: 4_000,
  totalMs: 300_000,
  /** The interpreter's heap; and, counted apart, what the code has made the host hold. */
  memoryBytes: 128 * MEGABYTE,
  resultChars: 1_000_000,
  /** One call's arguments, or its result. */
  messageChars: 16 * MEGABYTE,
  logChars: 20_000,
  /** All are cancelled in one turn of the host's event loop when the run ends. */
  pendingCalls: 2_000,
};

export function overLimit(limit: 'cpu' | 'time' | 'memory' | 'result' | 'message'): ToolFailure {
  switch (limit) {
    case 'cpu':
      return new ToolFailure(
        'cpu_limit',
        `The code was stopped at the CPU limit of ${LIMITS.cpuMs / 1000} s. Look for an endless loop, and wait with await, not by spinning.`,
      );
    case 'time':
      return new ToolFailure(
        'time_limit',
        `The code was stopped at the total time limit of ${LIMITS.totalMs / 1000} s. Split the work into shorter runs.`,
      );
    case 'memory':
      return new ToolFailure(
        'memory_limit',
        `The code was stopped at the memory limit of ${LIMITS.memoryBytes / MEGABYTE} MB. Keep less data, or reduce it inside page.evaluate.`,
      );
    case 'result':
      return new ToolFailure(
        'result_too_large',
        `The code ran, but its result is too large: the limit is ${LIMITS.resultChars} characters of JSON. Return only what you need.`,
      );
    case 'message':
      return new ToolFailure(
        'result_too_large',
        `A value is too large to pass between the code and the page: the limit is ${LIMITS.messageChars / MEGABYTE} MB. Pass less at a time.`,
      );
  }
}
