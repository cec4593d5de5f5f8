import { STATES } from '../../snapshot/escape.js';
import type { Shown } from '../identity.js';

const REF = /\[e(\d+)\]/g;
const REF_AND_STATES = new RegExp(`\\[e\\d+\\](?: (?:${STATES})\\b)*`, 'g');

/** A control as a reading showed it, with the toolbar, menu bar or tab list that it is in. */
export interface ShownControl extends Shown {
  ref: number;
  bar: Element | undefined;
}

/** A whole reading. */
export interface Reading {
  text: string;
  shown: ShownControl[];
}

/** A control that has been drawn again, and its new element. */
export type Succession = [old: ShownControl, fresh: ShownControl];

/**
 * Finds the controls that a page has thrown away and built again just as they were. Either a whole run of them reads
 * as before, along with all the text that leads up to it, or they have the same name in the same toolbar.
 */
export function findSuccessions(before: Reading, now: Reading, firstFresh: number): Succession[] {
  const byRef = (controls: ShownControl[]): Map<number, ShownControl> =>
    new Map(controls.map((control) => [control.ref, control]));
  const fresh = byRef(now.shown.filter(({ ref }) => ref >= firstFresh));
  const gone = byRef(fresh.size > 0 ? before.shown.filter(({ element }) => !element.isConnected) : []);
  if (gone.size === 0) return [];

  const found: Succession[] = [];
  const pair = (oldRef: number, freshRef = 0): void => {
    const [old, successor] = [gone.get(oldRef), fresh.get(freshRef)];
    if (!old || !successor || old.element.getAttribute('href') !== successor.element.getAttribute('href')) return;
    found.push([old, successor]);
    gone.delete(oldRef);
    fresh.delete(freshRef);
  };
  const oldRuns = runsOf(before.text, gone);
  for (const [anchor, run] of runsOf(now.text, fresh)) {
    const old = oldRuns.get(anchor);
    if (old?.text === run.text) for (const [at, ref] of old.refs.entries()) pair(ref, run.refs[at]);
  }
  const bars = new Map<Element, number>();
  const successors = byNameInBar(fresh, bars);
  for (const [key, ref] of byNameInBar(gone, bars)) pair(ref, successors.get(key));
  return found;
}

export function withRefsReplaced(text: string, successions: Succession[]): string {
  const olds = new Map(successions.map(([old, fresh]) => [fresh.ref, old.ref]));
  return text.replace(REF, (_, ref) => `[e${olds.get(Number(ref)) ?? ref}]`);
}

/** Each run of these refs, by the ref before it. Its text reaches back to the end of that ref's line. */
function runsOf(text: string, members: Map<number, unknown>): Map<number, { refs: number[]; text: string }> {
  const lineEnd = (from: number): number => (text.indexOf('\n', from) + 1 || text.length + 1) - 1;
  const runs = new Map<number, { refs: number[]; start: number; end: number }>();
  let anchor = { ref: 0, index: 0 };
  for (const { 1: digits, index } of text.matchAll(REF)) {
    const ref = Number(digits);
    if (!members.has(ref)) {
      anchor = { ref, index };
      continue;
    }
    const anchorEnd = anchor.ref && !runs.has(anchor.ref) ? lineEnd(anchor.index) : 0;
    const start = anchorEnd > index ? text.lastIndexOf('\n', index) + 1 : anchorEnd;
    const run = runs.get(anchor.ref) ?? { refs: [], start, end: 0 };
    run.refs.push(ref);
    run.end = index;
    runs.set(anchor.ref, run);
  }
  const plain = (start: number, end: number): string => text.slice(start, lineEnd(end)).replace(REF_AND_STATES, '');
  return new Map([...runs].map(([ref, { refs, start, end }]) => [ref, { refs, text: plain(start, end) }]));
}

/** A name that occurs twice in a bar gives zero, which is no ref. */
function byNameInBar(controls: Map<number, ShownControl>, bars: Map<Element, number>): Map<string, number> {
  const named = new Map<string, number>();
  for (const { ref, bar, role, name } of controls.values()) {
    if (!bar || !name) continue;
    if (!bars.has(bar)) bars.set(bar, bars.size);
    const key = `${bars.get(bar)} ${role} ${name}`;
    named.set(key, named.has(key) ? 0 : ref);
  }
  return named;
}
