import { byteGlobals } from './bytes.js';
import { formatLog } from './format.js';
import { ask, native } from './outside.js';
import { decode, encode } from './remote.js';
import { GuestUrl, SearchParams } from './url.js';

type Task = (...args: unknown[]) => unknown;

const timers = new Map<number, () => unknown>();
let lastTimer = 0;

function schedule(repeats: boolean): (task: Task, ms?: number, ...args: unknown[]) => number {
  return (task, ms = 0, ...args) => {
    if (typeof task !== 'function') throw new TypeError('A timer needs a function.');
    const id = ++lastTimer;
    timers.set(id, () => {
      if (repeats) native('startTimer', id, Number(ms));
      else timers.delete(id);
      return task(...args);
    });
    native('startTimer', id, Number(ms));
    return id;
  };
}

function cancel(id: number): void {
  if (timers.delete(id)) native('stopTimer', id);
}

export async function fireTimer(id: number): Promise<unknown> {
  return timers.get(id)?.();
}

function logger(prefix: string): Task {
  return (...args) => void ask({ op: 'log', text: prefix + (args.length > 0 ? formatLog(args) : '') });
}

export function installGlobals(): void {
  const log = logger('');
  const quiet = (): void => undefined;
  Object.assign(globalThis, byteGlobals, {
    console: {
      ...Object.fromEntries(['log', 'info', 'debug', 'dir', 'table', 'trace', 'group'].map((name) => [name, log])),
      ...Object.fromEntries(['groupEnd', 'time', 'timeEnd'].map((name) => [name, quiet])),
      warn: logger('warning: '),
      error: logger('error: '),
      assert: (holds: unknown, ...args: unknown[]): unknown => (holds ? undefined : log('Assertion failed:', ...args)),
    },
    setTimeout: schedule(false),
    setInterval: schedule(true),
    clearTimeout: cancel,
    clearInterval: cancel,
    queueMicrotask: (task: Task): void => void Promise.resolve().then(() => task()),
    structuredClone: (value: unknown): unknown => decode(encode(value)),
    performance: { now: Date.now },
    URL: GuestUrl,
    URLSearchParams: SearchParams,
  });
}
