import type { GuestEvent, Settled } from '../shared/protocol.js';
import { compile } from './compile.js';
import { describeThrown } from './errors.js';
import { toJson } from './format.js';
import { fireTimer, installGlobals } from './globals.js';
import { ask, type Outside, useOutside } from './outside.js';
import { decode, encode, runCallback, settle } from './remote.js';

const { parse } = JSON;

/**
 * The entry of what runs inside QuickJS beside the model's code. That code can tamper with all of it, so nothing
 * here is a guard: the host checks every request. Returns the function that takes the host's events.
 */
export function connect(outside: Outside): (json: string) => void {
  useOutside(outside);
  installGlobals();
  return (json) => void receive(parse(json)).catch((error) => ask({ op: 'finish', error: describeThrown(error) }));
}

async function receive(event: GuestEvent): Promise<unknown> {
  switch (event.kind) {
    case 'start': {
      // A global, not a parameter, so that the code may declare its own `page`.
      const page = decode(event.page);
      Object.assign(globalThis, { page });
      return ask({ op: 'finish', json: toJson(await compile(event.code, page)()) });
    }
    case 'settle':
      return settle(event.id, event.settled);
    case 'timer':
      return fireTimer(event.id);
    case 'callback': {
      const outcome = runCallback(event.fn, event.args);
      if (event.id === undefined) return outcome;
      const settled = await outcome
        .then((value): Settled => ({ value: encode(value) }))
        .catch((error): Settled => ({ error: describeThrown(error) }));
      return ask({ op: 'answer', id: event.id, settled });
    }
  }
}
