import { diffArrays } from 'diff';
import { areaOf, overlap, shifted, sizeOf } from '../../browser/screenshot/boxes.js';
import { changedRegions } from '../../browser/screenshot/changed-regions.js';
import { clip } from '../../common/text.js';
import type { Box } from '../../page/protocol.js';
import { FACT_KINDS, type FactKind } from '../flows/flow.js';
import { isNewRepeat, isRepeat } from '../flows/repeats.js';
import type { Appearance, Observation } from '../replay/observe.js';
import type { Replay } from '../replay/replay.js';
import type { Baseline } from './baseline.js';
import { type Hunk, hunksBetween, matches, wordsOf } from './varying.js';

const [ERRORS, ...LESSER_FACTS] = FACT_KINDS;
/** The worst first. An error is often why a later step cannot be made. */
export const DIFFERENCE_KINDS = [ERRORS, 'step', ...LESSER_FACTS, 'speed', 'pixels', 'fixed'] as const;

/** One way in which a step differs from its baseline. */
export interface Difference {
  kind: (typeof DIFFERENCE_KINDS)[number];
  step: number;
  /** They hold text from the page. */
  lines: string[];
  /** The same wherever one change shows. */
  key: string;
}

export const idOf = ({ kind, key }: Difference): string => `${kind} ${key}`;

/** A busy machine makes a script several times as slow, and paints states that a quick one skips. */
const SLOWER = { times: 4, plusMs: 500 };
const LARGE_SHIFT = 0.25;
/** The edge of a shape gets slightly other shades when only a part of it is painted again. */
const SPECK = { area: 200, threshold: 0.15 };
const CARET = { width: 2, height: 60 };
/** Shadows and focus rings lie this far outside an element's box. */
const MARGIN = 16;

export async function differencesBetween(baseline: Baseline, now: Replay): Promise<Difference[]> {
  const found: Difference[] = [];
  for (const [step, after] of now.steps.entries()) {
    const before = baseline.steps[step];
    if (!before) break;
    const differences = await differencesInStep(before, after, [baseline.steps, now.steps]);
    found.push(...differences.map((difference) => ({ ...difference, step })));
  }
  const { failure } = now;
  if (!failure || failure.step >= (baseline.failure?.step ?? Number.POSITIVE_INFINITY)) return found;
  const line = (failure.control && describeRename(failure.control, found)) || failure.reason;
  return [{ kind: 'step', step: failure.step, lines: [line], key: line }, ...found];
}

type Unplaced = Omit<Difference, 'step'>;

/** `runs` are all the steps of the baseline, and of the replay. */
async function differencesInStep(before: Observation, after: Observation, runs: Observation[][]): Promise<Unplaced[]> {
  const kinds = FACT_KINDS.filter((kind) => kind !== 'layout' || (before.appearance && after.appearance));
  const all = kinds.flatMap((kind) =>
    hunksBetween(before.facts[kind], after.facts[kind])
      .map((hunk) => steadyPart(hunk, kind, before, runs))
      .flatMap((hunk) => describe(kind, hunk, after)),
  );
  // A fault of layout also goes when its element does.
  const hasOtherText = all.some(({ kind }) => kind === 'text');
  const ofFacts = all.filter(
    ({ kind, key }) => !(hasOtherText && kind === 'fixed' && before.facts.layout.includes(key)),
  );
  if (!before.appearance || !after.appearance) return ofFacts;
  // What changed in the text or the layout changed the picture too.
  const isExplained = ofFacts.some(({ kind }) => kind === 'text' || kind === 'layout');
  const ofPixels = isExplained ? [] : await pixelsOf(before.appearance, after.appearance);
  return [...ofFacts, ...speedOf(before.appearance, after.appearance), ...ofPixels];
}

/** Without what comes and goes by itself, and without the reads that a poll has moved into another step. */
function steadyPart(hunk: Hunk, kind: FactKind, { facts, unsteady = [] }: Observation, runs: Observation[][]): Hunk {
  if (kind === 'errors') return steadyErrors(hunk, unsteady, runs);
  const [before = [], after = []] = runs.map((steps) => steps.flatMap((step) => step.facts.requests));
  const removed = hunk.removed.filter((fact) => !isRepeat(fact));
  const added = hunk.added.filter((fact) =>
    isRepeat(fact)
      ? isNewRepeat(fact, [...facts.requests, ...unsteady])
      : !unsteady.some((each) => matches(each, fact)),
  );
  const isPoll = (fact: string, all: string[], others: string[]): boolean =>
    kind === 'requests' &&
    fact.startsWith('GET ') &&
    !isRepeat(fact) &&
    added.length * removed.length === 0 &&
    all.filter((each) => each === fact).length > 1 &&
    isIn(others, fact);
  // A field that an answer or a stored value gains breaks nothing, and may only come from a new record.
  const isNewField = (fact: string): boolean =>
    (kind === 'requests' || kind === 'storage') && removed.length === 0 && / (?:answers|holds) \S+: \w+$/.test(fact);
  return {
    ...hunk,
    removed: removed.filter((fact) => !isPoll(fact, before, after)),
    added: added.filter((fact) => !isPoll(fact, after, before) && !isNewField(fact)),
  };
}

/** Which step hears of a font or an image that failed depends on timing, so those are looked for in the whole run. */
function steadyErrors(hunk: Hunk, unsteady: string[], runs: Observation[][]): Hunk {
  const [before = [], after = []] = runs.map((steps) =>
    steps.flatMap((step) => [...step.facts.errors, ...(step.unsteady ?? [])]),
  );
  const hasMoved = (fact: string, others: string[]): boolean =>
    fact.startsWith('request failed: GET') && isIn(others, fact);
  return {
    ...hunk,
    removed: hunk.removed.filter((fact) => !hasMoved(fact, after)),
    added: hunk.added.filter((fact) => !isIn(unsteady, fact) && !hasMoved(fact, before)),
  };
}

function isIn(all: string[], fact: string): boolean {
  return all.some((each) => matches(each, fact) || matches(fact, each));
}

function describe(kind: FactKind, { removed, added }: Hunk, { details }: Observation): Unplaced[] {
  if (kind === 'errors' || kind === 'layout') {
    return [
      ...added.map((fact) => ({ kind, lines: [details[fact] ?? fact], key: fact })),
      ...removed.map((fact) => ({ kind: 'fixed' as const, lines: [fact], key: fact })),
    ];
  }
  if (removed.length + added.length === 0) return [];
  const lines = [...removed.map((fact) => `- ${fact.trim()}`), ...added.map((fact) => `+ ${fact.trim()}`)];
  if (added[0] && isRepeat(added[0])) return [{ kind, lines, key: added[0].replace(/\d+/g, '0') }];
  const changes = diffArrays(wordsOf(removed[0] ?? ''), wordsOf(added[0] ?? '')).filter(
    (part) => part.added || part.removed,
  );
  const words = changes.map((part) => `${part.added ? '+' : '-'}${part.value.join('').trim()}`).join('');
  // Keyed by the words that changed, so that one edit is one finding on every line. If only numbers changed, by the lines.
  return [{ kind, lines, key: /^(?:[-+][\d.,]*)*$/.test(words) ? lines.join() : words.replace(/\d+/g, '0') }];
}

/** Names the control that took the place of one that is missing. The step is never run on it. */
function describeRename(control: string, found: Difference[]): string | undefined {
  const hunk = found.findLast(
    ({ kind, lines }) => kind === 'text' && lines.some((line) => line[0] === '-' && line.includes(control)),
  );
  if (!hunk) return undefined;
  const [role] = /^\w*/.exec(control) ?? [];
  const namesIn = (sign: string): string[] =>
    hunk.lines
      .filter((line) => line[0] === sign)
      .flatMap((line) => line.match(new RegExp(`\\b${role} "(?:\\\\.|[^"\\\\])*"`, 'g')) ?? []);
  const names = new Set(namesIn('+').filter((name) => !namesIn('-').includes(name)));
  return names.size === 1 ? `${control} was renamed to ${[...names][0]}` : undefined;
}

function speedOf(before: Appearance, after: Appearance): Unplaced[] {
  const found: Unplaced[] = [];
  if (after.blockedMs > before.blockedMs * SLOWER.times + SLOWER.plusMs) {
    const line = `a script blocked the page for ${Math.round(after.blockedMs)} ms (was ${Math.round(before.blockedMs)})`;
    found.push({ kind: 'speed', lines: [line], key: 'blocked' });
  }
  if (after.layoutShift > before.layoutShift + LARGE_SHIFT) {
    const line = `the layout shifted by ${after.layoutShift.toFixed(2)} (was ${before.layoutShift.toFixed(2)})`;
    found.push({ kind: 'speed', lines: [line], key: 'shift' });
  }
  return found;
}

async function pixelsOf(before: Appearance, after: Appearance): Promise<Unplaced[]> {
  const moving = [...before.moving, ...after.moving].filter(areaOf).map(({ x, y, width, height }) => ({
    x: x - MARGIN,
    y: y - MARGIN,
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
  }));
  const covered = (region: Box): number => moving.reduce((sum, box) => sum + areaOf(overlap(box, region)), 0);
  const all = await changedRegions(before.png, after.png);
  const large = all.filter((each) => areaOf(each) > SPECK.area);
  const plain = large.length < all.length ? await changedRegions(before.png, after.png, SPECK.threshold) : [];
  const [region] = [...large, ...plain]
    .map((each) => shifted(each, after.area))
    .filter((each) => !(each.width <= CARET.width && each.height <= CARET.height) && covered(each) < areaOf(each));
  if (!region) return [];
  const text = after.texts.find(({ box }) => areaOf(overlap(box, region)) > 0)?.text;
  const place = `${sizeOf(region)} px at ${Math.round(region.x)}, ${Math.round(region.y)}`;
  const line = `looks different: ${place}${text ? `, at ${JSON.stringify(clip(text, 60))}` : ''}`;
  return [{ kind: 'pixels', lines: [line], key: text ?? place }];
}
