import { applyPatch, createPatch } from 'diff';
import { shifted } from '../../browser/screenshot/boxes.js';
import { changedRegions } from '../../browser/screenshot/changed-regions.js';
import { factsOf, type Scenario, type Step } from '../flows/flow.js';
import { damaged } from '../flows/flow-files.js';
import type { Appearance, Observation } from '../replay/observe.js';
import type { Replay } from '../replay/replay.js';
import { learn, withoutPresentTime } from './varying.js';

/** What a scenario is compared with. */
export interface Baseline extends Pick<Replay, 'steps' | 'failure' | 'links'> {
  /** When it was taken, by `Date.now()`. A flow's file does not say. */
  takenAt?: number;
  /** Where the page's clock started. */
  time: string;
}

/** What two runs of the same code agree on. The rest varies by itself. */
export async function learnBaseline({ time }: Scenario, runs: [Replay, Replay]): Promise<Baseline> {
  const [first, second] = runs.toSorted((a, b) => a.steps.length - b.steps.length) as typeof runs;
  const now = new Date();
  const steps = first.steps.map(async (one, at): Promise<Observation> => {
    const other = second.steps[at] ?? one;
    const unsteady: string[] = [];
    const facts = factsOf((kind) => {
      const learned = learn(one.facts[kind], other.facts[kind]);
      unsteady.push(...learned.unsteady);
      return learned.steady.map((fact) => withoutPresentTime(fact, now));
    });
    const appearance =
      one.appearance && other.appearance && (await learnAppearance(one.appearance, other.appearance, now));
    return { facts, details: one.details, unsteady, appearance };
  });
  return { steps: await Promise.all(steps), failure: first.failure, links: first.links, takenAt: now.getTime(), time };
}

async function learnAppearance(one: Appearance, other: Appearance, now: Date): Promise<Appearance> {
  const texts = new Set(other.texts.map(({ text }) => text));
  // A text of another length moves all that follows it on its line.
  const lines = one.texts
    .filter(({ text }) => !texts.has(text) || withoutPresentTime(text, now) !== text)
    .map(({ box }) => ({ ...box, x: one.area.x, width: one.area.width }));
  const regions = (await changedRegions(one.png, other.png)).map((region) => shifted(region, one.area));
  return {
    ...one,
    moving: [...one.moving, ...other.moving, ...lines, ...regions],
    layoutShift: Math.max(one.layoutShift, other.layoutShift),
    blockedMs: Math.max(one.blockedMs, other.blockedMs),
  };
}

/** The steps as a flow's file has them, with the part of the baseline that holds on any machine. */
export function withBaseline(steps: Step[], baseline: Baseline): Step[] {
  const textAt = (at: number): string => baseline.steps[at]?.facts.text.map((line) => `${line}\n`).join('') ?? '';
  return steps.map((step, at) => {
    const { facts, unsteady = [] } = baseline.steps[at] ?? {};
    const patch = createPatch('', textAt(at - 1), textAt(at), '', '', { context: 0 }).split('\n');
    const firstHunk = patch.findIndex((line) => line.startsWith('@@'));
    const text = patch.slice(firstHunk, -1);
    const lists = Object.entries({ ...facts, text, layout: [], unsteady });
    return { ...step, caused: Object.fromEntries(lists.filter(([, list]) => list.length > 0)) };
  });
}

export function baselineInFile({ name, steps, time }: Scenario): Baseline {
  let text = '';
  const observations = steps.map(({ caused = {} }, at): Observation => {
    const next = patched(text, caused.text);
    if (next === undefined) throw damaged(name, `The text of step ${at + 1} does not follow from the step before.`);
    text = next;
    const facts = factsOf((kind) => (kind === 'text' ? text.split('\n').slice(0, -1) : (caused[kind] ?? [])));
    return { facts, details: {}, unsteady: caused.unsteady };
  });
  return { steps: observations, links: [], time };
}

function patched(text: string, patch: string[] | undefined): string | undefined {
  try {
    const result = patch ? applyPatch(text, `${patch.join('\n')}\n`) : text;
    return result === false ? undefined : result;
  } catch {
    return undefined;
  }
}
