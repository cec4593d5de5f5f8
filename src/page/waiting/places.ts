import { hash } from '../hash.js';
import { TUNING } from './decide.js';
import type { Fact } from './facts.js';

type Began = Extract<Fact, { type: 'began' }>;

/** Where in the app's code work was started. */
export interface Origin {
  /** A hash of its whole stack. */
  stack: string;
  /** Its callback, or else the innermost frame of its stack. Work that starts work of its own site is a loop. */
  site: string;
  /** Set for work that does the same whatever led to it. */
  fixedPlace?: string;
}

export function isLongTimer({ kind, delay = 0 }: Pick<Began, 'kind' | 'delay'>): boolean {
  return kind === 'timer' && delay > TUNING.soonMs;
}

export function originOf(fact: Began): Origin {
  const { kind, delay, subject, code, by } = fact;
  const stack = hash(`${kind} ${delay} ${subject} ${fact.stack}`);
  const callback = code?.includes('[native code]') ? undefined : code;
  const innermost = /.*:\/\/.*/.exec(fact.stack) ?? stack;
  const site = `${kind} ${delay} ${subject} ${callback || innermost}`;
  // Such as a request's deadline, which a helper sets for all its callers.
  if (callback && isLongTimer(fact)) return { stack, site, fixedPlace: hash(`${callback} ${innermost}`) };
  return { stack, site, fixedPlace: by !== 'work' || kind === 'interval' ? stack : undefined };
}

/** The key of a lesson. A helper that serves many callers is a place of its own for each, by what the chain began with. */
export function placeOf(
  { stack, site, fixedPlace }: Origin,
  parent: { site: string; place: string; lineage: Map<string, unknown> } | undefined,
): string {
  if (fixedPlace || !parent) return fixedPlace ?? stack;
  const [root] = parent.lineage.keys();
  return parent.site === site ? parent.place : hash(stack + root);
}
