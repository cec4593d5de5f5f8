import type { GuestRequest } from '../guest-request.js';
import type { HostReply, Natives } from '../shared/protocol.js';

/** The one function that leads out of the interpreter. */
export type Outside = (name: string, json: string) => string;

// Taken now, since the code may replace them.
const { parse, stringify } = JSON;
let outside: Outside;

export function useOutside(given: Outside): void {
  outside = given;
}

export function ask(request: GuestRequest): HostReply {
  return parse(outside(request.op === 'finish' ? 'finish' : 'request', stringify(request)));
}

export function native<Name extends keyof Natives>(
  name: Name,
  ...args: Parameters<Natives[Name]>
): ReturnType<Natives[Name]> {
  return parse(outside(name, stringify(args)));
}
