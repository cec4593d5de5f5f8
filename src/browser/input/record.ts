import type { Point } from '../../page/protocol.js';
import type { Operation } from '../tab/operation.js';
import type { RecordedInput, RecordedPlace } from '../tab/recorded-input.js';
import type { Target } from './targets.js';

/** Notes an input just before it is sent, since a call can be aborted before the page answers. */
export function record(operation: Operation, input: RecordedInput): void {
  operation.signal.throwIfAborted();
  operation.trace.inputs.push(input);
}

/** Takes back the last input, which turned out to have no effect. */
export function unrecord(operation: Operation): void {
  operation.trace.inputs.pop();
}

export function placeOf({ traced }: Target, position?: Point, isCovered?: boolean): RecordedPlace {
  return { locator: traced?.locator, revealedBy: traced?.revealedBy, position, isCovered };
}
