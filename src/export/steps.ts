import { invalidCall } from '../common/failure.js';
import { clip } from '../common/text.js';
import type { Recorded } from './recorded-call.js';
import { comment } from './source-text.js';

/** A call or a gap, with the answers to its dialogs and what was then expected. */
export type Step = Recorded[];

export function stepsOf(entries: Recorded[]): Step[] {
  const steps: Step[] = [];
  for (const entry of entries) {
    const follows = entry.kind === 'expectation' || (entry.kind === 'call' && entry.trace.answered !== undefined);
    const step = follows ? steps.at(-1) : undefined;
    if (step) step.push(entry);
    else steps.push([entry]);
  }
  return steps;
}

/** Steps count from 1. */
export function chosenSteps(steps: Step[], numbers: readonly number[] | undefined): Step[] {
  if (!numbers?.length) return steps;
  const unknown = numbers.find((number) => !steps[number - 1]);
  if (unknown !== undefined) throw invalidCall(`There is no step ${unknown}. The steps are 1 to ${steps.length}.`);
  return steps.filter((_, at) => numbers.includes(at + 1));
}

/** Such as `// Steps: 1 open, 2 type Title, 3 click Save`. */
export function outlineOf(steps: Step[], isHidden: (entry: Recorded) => boolean): string {
  const describe = (entry: Recorded | undefined): string => {
    if (entry?.kind !== 'call' || isHidden(entry)) return entry?.kind === 'expectation' ? 'expect' : 'gap';
    const [target] = entry.trace.targets.values();
    const name = target?.locator?.match(/(?<=name: '|getBy(?!Role)\w+\(')[^']+/g)?.at(-1) ?? '';
    // A name that is cut could be half of a secret, which would not be redacted.
    return `${entry.tool.replace(/_.*/, '')} ${clip(name, 40) === name ? name : ''}`.trim();
  };
  return comment(`Steps: ${steps.map(([entry], at) => `${at + 1} ${describe(entry)}`).join(', ')}`);
}
