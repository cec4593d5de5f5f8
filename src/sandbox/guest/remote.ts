import { PAGE_PROPERTIES, type Settled } from '../shared/protocol.js';
import { fromWire, toWire, type Wire, type WireEnd } from '../shared/wire.js';
import { Bytes } from './bytes.js';
import { lineOf, raiseAt } from './errors.js';
import { ask } from './outside.js';
import { callOnDocument, type Remote } from './shorthands.js';
import { GuestUrl, SearchParams } from './url.js';

type Callback = (...args: unknown[]) => unknown;

const remotes = new Map<number, Remote>();
const remoteIds = new WeakMap<object, number>();
const callbacks: Callback[] = [];
const callbackIds = new Map<object, number>();
const waiting = new Map<number, (settled: Settled) => void>();

const end: WireEnd = {
  references: 'accept',
  buffer: Bytes.fromLatin1,
  text: (text) => text,
  decode: (_tag, [id, className]) => remote(id as number, className as string),
  encode(value) {
    if (remoteIds.has(value)) return ['handle', remoteIds.get(value)];
    if (value instanceof GuestUrl || value instanceof SearchParams) return value.toString();
    if (value instanceof Promise) throw new TypeError('An argument is a Promise. Put await before it.');
    if (typeof value !== 'function') return undefined;
    if (!callbackIds.has(value)) callbackIds.set(value, callbacks.push(value as Callback) - 1);
    return ['function', callbackIds.get(value), String(value)];
  },
};

export const encode = (value: unknown): Wire => toWire(value, end);
export const decode = (wire: Wire): unknown => fromWire(wire, end);
export const isRemote = (value: unknown): boolean => remoteIds.has(value as object);

export function settle(id: number, settled: Settled): void {
  waiting.get(id)?.(settled);
  waiting.delete(id);
}

export async function runCallback(fn: number, args: Wire[]): Promise<unknown> {
  return callbacks[fn]?.(...args.map(decode));
}

function send(target: number, member: string, args: unknown[]): unknown {
  const site = new Error();
  const reply = ask({ op: 'call', target, member, args: args.map(encode), line: lineOf(site) });
  if ('error' in reply) throw raiseAt(site, reply.error);
  if ('value' in reply) return decode(reply.value);
  return new Promise((resolve, reject) => {
    waiting.set(reply.pending, (settled) =>
      'error' in settled ? reject(raiseAt(site, settled.error)) : resolve(decode(settled.value)),
    );
  });
}

/** Names that the language or a careless test looks up, which must not look like methods. */
const NOT_A_METHOD = /^(then|catch|finally|length|_.*)$/;

/** Stands for one of the host's objects. Any name is passed on, so that the host can say why it is refused. */
function remote(id: number, className: string): Remote {
  const known = remotes.get(id);
  if (known) return known;
  const forward = (member: string, args: unknown[]): unknown => send(id, member, args);
  const describe = (): unknown => forward('toString', []);
  const own: Record<string | symbol, unknown> = {
    toString: describe,
    toJSON: describe,
  };
  const proxy = new Proxy(own, {
    get(_own, member): unknown {
      if (typeof member === 'symbol' || member in own || NOT_A_METHOD.test(member)) return own[member];
      if (className === 'Page' && PAGE_PROPERTIES.includes(member)) {
        own[member] = forward(member, []);
        return own[member];
      }
      // `async ({ page }) => …` is a habit from Playwright's test runner.
      if (className === 'Page' && member === 'page') return proxy;
      if (className !== 'Page' && className !== 'Frame') return (...args: unknown[]): unknown => forward(member, args);
      const page = (): unknown => (className === 'Page' ? proxy : forward('page', []));
      return (...args: unknown[]): unknown => callOnDocument({ target: proxy, page, send: forward }, member, args);
    },
  }) as Remote;
  remotes.set(id, proxy);
  remoteIds.set(proxy, id);
  return proxy;
}
