import type { CheckResult, Problem } from '../../page/checks/protocol.js';

/** An overflow or a contrast problem whose severity grows by this factor is reported as new. */
const MUCH_WORSE = 1.5;
const MAX_KNOWN = 3000;
/** A check of a large page stops early, and a save can move elements across that limit. Those near it are not compared. */
const COMPARED_SHARE = 0.9;

interface Known {
  problem: Problem;
  /** Whether the last check found it. */
  isPresent: boolean;
  /** Whether it may take the agent's actions to bring it into view, so that a reload takes it away without fixing it. */
  needsActions: boolean;
}

/** The problems that one page has been seen to have, in any of its states. */
export class KnownProblems {
  #known: Known[];
  #checked: number;
  /** How many elements the page drew when it was last whole. */
  #drawn: number;
  /** Whether the agent has acted on the document since it loaded. */
  #isActedOn = false;

  constructor({ problems, stopped, checked }: CheckResult) {
    this.#drawn = checked;
    this.#known = problems.map((problem) => ({ problem, isPresent: true, needsActions: false }));
    this.#checked = stopped?.checked ?? Infinity;
  }

  /** Takes in a check that followed no save. */
  note(result: CheckResult, { didAct }: { didAct: boolean }): void {
    this.#isActedOn ||= didAct;
    if (didAct || result.checked > this.#drawn) this.#drawn = result.checked;
    this.#replace(result, () => true);
  }

  /** Takes in a check that followed a save, and returns what the save changed. */
  compare(
    result: CheckResult,
    { isReloaded, hasErrors }: { isReloaded: boolean; hasErrors: boolean },
  ): { added: Problem[]; gone: Problem[] } {
    // A page that crashed has lost its problems with its content, and will have them back once it is mended.
    if (hasErrors && result.checked < this.#drawn) return { added: [], gone: [] };
    this.#drawn = result.checked;
    const end = Math.min(this.#checked, result.stopped?.checked ?? Infinity) * COMPARED_SHARE;
    const isCompared = ({ order }: Problem): boolean => order < end;
    const earlier = new ProblemSet(this.#known.map(({ problem }) => problem));
    const present = new ProblemSet(result.problems);
    const isNew = (problem: Problem): boolean => earlier.like(problem).every((old) => isMuchWorse(problem, old));
    const gone = new Set(
      this.#known.filter(
        (known) => known.isPresent && !(isReloaded && known.needsActions) && present.like(known.problem).length === 0,
      ),
    );
    if (isReloaded) this.#isActedOn = false;
    this.#replace(result, (known) => !gone.has(known));
    const added = result.problems.filter(isNew).filter(isCompared);
    return { added, gone: [...gone].map(({ problem }) => problem).filter(isCompared) };
  }

  #replace({ problems, stopped }: CheckResult, keeps: (known: Known) => boolean): void {
    const present = new ProblemSet(problems);
    const onLoad = new ProblemSet(
      this.#known.filter(({ needsActions }) => !needsActions).map(({ problem }) => problem),
    );
    const absent = this.#known.filter((known) => keeps(known) && present.like(known.problem).length === 0);
    this.#known = [
      ...absent.slice(-MAX_KNOWN).map((known) => ({ ...known, isPresent: false })),
      ...problems.map((problem) => ({
        problem,
        isPresent: true,
        needsActions: this.#isActedOn && onLoad.like(problem).length === 0,
      })),
    ];
    this.#checked = stopped?.checked ?? Infinity;
  }
}

function isMuchWorse(now: Problem, before: Problem): boolean {
  return (now.kind === 'contrast' || now.kind === 'overflow') && now.severity > before.severity * MUCH_WORSE;
}

/** Finds a problem again after a save, which may have changed its element's text or its place, though seldom both. */
class ProblemSet {
  readonly #byKey = new Map<string, Problem[]>();

  constructor(problems: readonly Problem[]) {
    for (const problem of problems) {
      // The page sends only some problems of a large group, so the group's key stands for the rest.
      const keys = [...keysOf(problem), ...(problem.count > 1 ? [groupKeyOf(problem)] : [])];
      for (const key of keys) this.#byKey.set(key, [...(this.#byKey.get(key) ?? []), problem]);
    }
  }

  like(problem: Problem): Problem[] {
    return [...keysOf(problem), groupKeyOf(problem)].flatMap((key) => this.#byKey.get(key) ?? []);
  }
}

function keysOf({ kind, path, element, detail }: Problem): string[] {
  if (kind === 'image' || kind === 'font') return [`${kind} ${detail}`];
  return [`${kind} at ${path}`, `${kind} of ${element.selector.split(/[.#]/)[0]} ${element.text || element.selector}`];
}

function groupKeyOf({ kind, group }: Problem): string {
  return `${kind} in ${group}`;
}
