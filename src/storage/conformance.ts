import { randomUUID } from 'node:crypto';
import { messageOf } from '../common/failure.js';
import { ignore, withTimeout } from '../common/waiting.js';
import type { StorageAdapter } from './adapter.js';

const RULE_TIMEOUT_MS = 30_000;
const WRITERS = 20;

type Rule = (one: StorageAdapter, other: StorageAdapter, key: (name?: string) => string) => Promise<boolean>;

const RULES: Record<string, Rule> = {
  'a key that was never written reads as undefined, in get and in update': async (one, _other, key) => {
    let seen: unknown = 'not called';
    await one.update(key(), (current) => {
      seen = current;
      return undefined;
    });
    return seen === undefined && (await one.get(key())) === undefined;
  },
  'a value can be read by everyone as soon as its update resolves': async (one, other, key) => {
    await other.get(key());
    await one.update(key(), () => 'a');
    const first = await other.get(key());
    await other.update(key(), (current) => `${current}b`);
    return first === 'a' && (await one.get(key())) === 'ab';
  },
  'text comes back unchanged, whether empty, international or a megabyte long': async (one, other, key) => {
    for (const text of ['', ' {"a": "ключ 🔑"}\r\n', 'x'.repeat(1_000_000)]) {
      await one.update(key(), () => text);
      if ((await other.get(key())) !== text) return false;
    }
    return true;
  },
  'returning undefined deletes the value': async (one, other, key) => {
    await one.update(key(), () => 'a');
    await one.update(key(), () => undefined);
    return (await other.get(key())) === undefined;
  },
  'keys that differ in any way hold separate values': async (one, other, key) => {
    const names = ['a', 'A', 'a/b', 'a-b', 'a:b', 'a/b/c'];
    for (const name of names) await one.update(key(name), () => name);
    return (await Promise.all(names.map((name) => other.get(key(name))))).join() === names.join();
  },
  'when change throws, the update rejects, the value stays and later updates work': async (one, other, key) => {
    await one.update(key(), () => 'a');
    const refusal = one.update(key(), () => {
      throw new Error('Refused on purpose.');
    });
    const rejected = await refusal.then(ignore, () => true);
    await other.update(key(), (current) => `${current}b`);
    return rejected === true && (await one.get(key())) === 'ab';
  },
  'updates at the same time lose nothing': async (one, other, key) => {
    const writers = Array.from({ length: WRITERS }, (_, index) => (index % 2 ? one : other));
    await Promise.all(writers.map((writer) => writer.update(key(), (current = '') => `${current}x`)));
    return (await one.get(key()))?.length === WRITERS;
  },
};

/**
 * Checks a host's own {@link StorageAdapter}, and rejects with a list of the rules that it breaks. Give it a function
 * that opens the store, and it opens two connections, to check them against each other as two processes would be.
 * It writes only under keys that start with `conformance/`, and deletes them.
 */
export async function checkStorageAdapter(
  adapter: StorageAdapter | (() => StorageAdapter | Promise<StorageAdapter>),
): Promise<void> {
  const [one, other] = typeof adapter === 'function' ? [await adapter(), await adapter()] : [adapter, adapter];
  const broken: string[] = [];
  for (const [rule, holds] of Object.entries(RULES)) {
    const prefix = `conformance/${randomUUID()}`;
    const used = new Set<string>();
    const key = (name = 'value'): string => {
      used.add(`${prefix}/${name}`);
      return `${prefix}/${name}`;
    };
    const verdict = holds(one, other, key)
      .then((held) => (held ? undefined : rule))
      .catch((error: unknown) => `${rule} (${messageOf(error)})`)
      .finally(() => Promise.allSettled([...used].map(async (name) => one.update(name, () => undefined))));
    const outcome = await withTimeout(verdict, RULE_TIMEOUT_MS, () => null);
    if (outcome !== undefined) broken.push(outcome ?? `${rule} (no answer in ${RULE_TIMEOUT_MS / 1000} s)`);
    if (outcome === null) break;
  }
  if (broken.length > 0) throw new Error(`The storage adapter breaks these rules:\n- ${broken.join('\n- ')}`);
}
