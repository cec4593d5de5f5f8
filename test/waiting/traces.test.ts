import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { decide } from '../../src/page/waiting/decide.js';
import type { Fact, Lesson, Scene } from '../../src/page/waiting/facts.js';
import { Ledger } from '../../src/page/waiting/ledger.js';

/** Recorded by test/apps/traces.check.ts: for each app, the facts of each of its documents. */
const FOLDER = join(import.meta.dirname, 'traces');
const TRACES = readdirSync(FOLDER).map(
  (file) =>
    [file.replace('.json.gz', ''), JSON.parse(String(gunzipSync(readFileSync(join(FOLDER, file)))))] as [
      string,
      Fact[][],
    ],
);

/** Asks for a decision at each recorded frame, and says of each action how long it was waited for and what it brought. */
function replay(documents: Fact[][], lessons = new Map<string, Lesson>()) {
  const actions: { waitedMs: number; isPending: boolean; unannounced: number[] }[] = [];
  for (const facts of documents) {
    const ledger = Object.assign(new Ledger(), { lessons });
    let action: (typeof actions)[number] | undefined;
    let scene: Scene | undefined;
    let isOver = false;
    let cause: Fact | undefined;
    const begun = new Map<number, number>();
    for (const fact of facts) {
      const isEdge = fact.type === 'action' || fact.type === 'rest';
      if (isEdge && scene)
        ledger.learnHarmless(decide(ledger, { ...scene, now: fact.at, isPatient: true }).pending, fact.at);
      ledger.add(fact);
      if (fact.type === 'action') {
        action = { waitedMs: 0, isPending: false, unannounced: [] };
        actions.push(action);
        isOver = false;
      } else if (fact.type === 'began') {
        // Worked out here, apart from the ledger: the action's work is what its input started, and what that started.
        const isOwn =
          fact.by === 'input' ||
          (fact.by === 'work' && cause?.type === 'ran' && begun.get(cause.id) === actions.length);
        if (isOwn) begun.set(fact.id, actions.length);
        if (fact.by === 'input') isOver = false;
      } else if (fact.type === 'ran') cause = fact;
      else if (fact.type === 'changed' && fact.effect === 'adds' && fact.by === 'work' && cause?.type === 'ran') {
        if (isOver && !action?.isPending && begun.get(cause.id) === actions.length) action?.unannounced.push(fact.at);
      } else if (fact.type === 'frame') {
        ({ scene } = fact);
        const { waitsFor, pending } = decide(ledger, scene);
        if (!action || isOver || scene.isPatient) continue;
        if (waitsFor) action.waitedMs += scene.now - scene.lastFrameAt;
        action.isPending = pending.length > 0;
        isOver = !waitsFor || scene.now >= scene.deadline;
      }
    }
  }
  return actions;
}

const waited = (actions: ReturnType<typeof replay>) => actions.reduce((sum, { waitedMs }) => sum + waitedMs, 0);

describe.for(TRACES)('%s', ([, documents]) => {
  test('no action brings news after a decision that named nothing, on a first visit or a later one', () => {
    const lessons = new Map();
    const actions = [...replay(documents, lessons), ...replay(documents, lessons)];
    expect(actions.length).toBeGreaterThan(4);
    expect(actions.flatMap(({ unannounced }) => unannounced)).toEqual([]);
  });
});

test('a later visit waits less than the first', () => {
  const visits = TRACES.map(([, documents]) => {
    const lessons = new Map();
    return [replay(documents, lessons), replay(documents, lessons)];
  });
  const [first, later] = [0, 1].map((visit) => visits.flatMap((both) => both[visit]));
  expect(waited(later)).toBeLessThan(waited(first));
});
