import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import { formatElement } from '../../browser/read/element-names.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { clip } from '../../common/text.js';
import type { FindingKind, PinnedProblem, Problem } from '../../page/checks/protocol.js';
import { inertLine, quote } from '../../snapshot/escape.js';
import { sourceOf } from './source-of.js';

/** One thing that is wrong with a page, with its repeats. */
export interface Finding {
  kind: FindingKind;
  /** A sentence that names the element and gives the numbers. It holds text from the page. */
  message: string;
  /** The element, such as `p.note "per month"`, and its ref. */
  element: string;
  ref?: string;
  /** The ref of what clips, overlaps or covers it. */
  otherRef?: string;
  /** In CSS pixels, but for a contrast's `ratio` and `needed`, and the `percent` of a control that is covered. */
  numbers: Record<string, number>;
  /** Such as `src/pricing.css:12`: the rule that most likely causes it, or else the element. */
  source?: string;
  /** How many elements have it. */
  count: number;
  /** The refs of the next few of them. */
  repeatRefs: string[];
  /** The views in which it was found. */
  views: string[];
}

/** A problem with its own id, then those of some of its repeats. */
export type FoldedProblem = Problem & { ids: number[] };

/** What makes a page unusable comes before what makes it hard to read. */
const RANKS: Record<FindingKind, number> = {
  overflow: 0,
  offscreen: 0.5,
  covered: 1,
  overlap: 2,
  clipped: 3,
  image: 4,
  font: 5,
  contrast: 8,
  accessibility: 9,
};
/** Text that cannot be read at all ranks with text that is cut off, and a control with no name above pale text. */
const SEVERE: Partial<Record<FindingKind, { severity: number; rank: number }>> = {
  contrast: { severity: 2.25, rank: 3.5 },
  accessibility: { severity: 4, rank: 7 },
};
const MAX_DETAIL = 120;
const MAX_REPEAT_REFS = 3;

export function worstFirst(a: Problem, b: Problem): number {
  const rankOf = ({ kind, severity }: Problem): number => {
    const severe = SEVERE[kind];
    return severe && severity >= severe.severity ? severe.rank : RANKS[kind];
  };
  return rankOf(a) - rankOf(b) || b.severity - a.severity;
}

/** What the repeats of one mistake share, in any view. */
export function keyOf({ kind, group }: Problem): string {
  return `${kind} ${group}`;
}

/** The worst problem of each group, standing for the rest, and the worst of those first. */
export function fold(problems: readonly Problem[]): FoldedProblem[] {
  const groups = new Map<string, FoldedProblem>();
  for (const problem of problems.toSorted(worstFirst)) {
    const group = groups.get(keyOf(problem)) ?? { ...problem, count: 0, ids: [] };
    groups.set(keyOf(problem), group);
    group.count += problem.count;
    if (group.ids.length <= MAX_REPEAT_REFS) group.ids.push(problem.id);
  }
  return [...groups.values()];
}

/** Gives problems their refs and, until `sourcesUntil` by `performance.now()`, their lines in the source. */
export async function toFindings(
  operation: Operation,
  world: IsolatedWorld,
  problems: FoldedProblem[],
  sourcesUntil: number,
): Promise<Finding[]> {
  if (problems.length === 0) return [];
  const { tab } = operation;
  const ids = problems.map((problem) => problem.ids);
  const pins = await tab.refs.number(world, (numbering) => operation.call(world, 'pinProblems', numbering, ids));
  tab.snapshots.recordSighting(
    tab.refs.serial,
    new Set(pins.flatMap((pin) => (pin ? [pin.ref, ...pin.repeatRefs] : []))),
  );
  const findings: Finding[] = [];
  for (const [at, problem] of problems.entries()) {
    const pin = pins[at] ?? undefined;
    const source = pin && performance.now() < sourcesUntil ? await sourceOf(operation, world, problem, pin) : undefined;
    findings.push({
      kind: problem.kind,
      message: describe(tab, problem, pin),
      element: formatElement(tab, problem.element),
      ref: pin && `e${pin.ref}`,
      otherRef: pin?.otherRef === undefined ? undefined : `e${pin.otherRef}`,
      numbers: problem.numbers,
      source: source && inertLine(source),
      count: problem.count,
      repeatRefs: pin?.repeatRefs.map((ref) => `e${ref}`) ?? [],
      views: [],
    });
  }
  return findings;
}

export function describe(tab: Tab, problem: Problem, pin?: PinnedProblem): string {
  const { numbers: n } = problem;
  const element = formatElement(tab, problem.element, pin?.ref);
  const other = problem.other && formatElement(tab, problem.other, pin?.otherRef);
  const detail = clip(tab.environment.redactor.text(problem.detail), MAX_DETAIL);
  switch (problem.kind) {
    case 'overflow':
      return n.reach === n.pageWidth
        ? `the page is ${n.pageWidth} px wide in ${n.viewportWidth}, because of ${element}`
        : `${element} reaches ${n.reach} px in a viewport of ${n.viewportWidth}`;
    case 'offscreen':
      return `${element} is off the screen, at x = ${n.x} in a viewport of ${n.viewportWidth}, and no scrolling reaches it`;
    case 'covered':
      return `${element} is ${n.percent}% covered by ${other}, which takes its clicks`;
    case 'overlap':
      return other
        ? `${element} overlaps ${other} by ${n.width}×${n.height} px`
        : `the lines of ${element} overlap by ${n.height} px`;
    case 'clipped':
      return `${element} is clipped: ${n.hidden} px are cut off at the ${detail}${other ? ` by ${other}` : ''}`;
    case 'image':
      return `the image of ${element} is broken: ${inertLine(detail)} did not load`;
    case 'font':
      return `the font ${quote(detail)} of ${element} did not load`;
    case 'contrast':
      return `${element} has a contrast of ${n.ratio}:1 (${detail}), and needs ${n.needed}:1`;
    case 'accessibility':
      return `${element}: ${detail}`;
  }
}

/** The views are named unless it is in all of those that were checked. */
export function lineOf(
  { message, source, count, repeatRefs, views }: Finding,
  checked: readonly string[] = [],
): string {
  const where = views.length < checked.length ? `${views.join(', ')}: ` : '';
  const repeats = count > 1 ? `; and ${count - 1} more like it${repeatRefs.map((ref) => ` [${ref}]`).join('')}` : '';
  return `${where}${message}${source ? ` (${source})` : ''}${repeats}`;
}
