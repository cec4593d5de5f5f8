import { endOf, HeldAnimations, lastMomentOf, runningAnimations, targetOf } from '../animations.js';
import { EngineMethodGroup, type PageState } from '../page-state.js';
import type { Numbering } from '../protocol.js';
import { findAccessibilityFaults } from './accessibility.js';
import { findBrokenFonts, findBrokenImages } from './assets.js';
import { findClippedText } from './clipped-text.js';
import { findLowContrast } from './contrast.js';
import { findCoveredControls } from './covered-controls.js';
import { type Fault, tidy, toProblems } from './faults.js';
import { Layout, type WalkOptions } from './layout.js';
import { findOffScreenControls } from './off-screen.js';
import { findOverflow } from './overflow.js';
import { findOverlappingText } from './overlapping-text.js';
import type { CheckRequest, CheckResult, PinnedProblem, Problem } from './protocol.js';
import { areaOf, intersection } from './rects.js';

const CHECKS = [
  findOverflow,
  findOffScreenControls,
  findCoveredControls,
  findOverlappingText,
  findClippedText,
  findBrokenImages,
  findBrokenFonts,
  findLowContrast,
];
/** Ending one transition can start others, on the elements that inherit from it. */
const MAX_TRANSITION_ROUNDS = 4;

/** Finds what is wrong with the document's layout, contrast and accessibility. It changes nothing in it. */
export class CheckCalls extends EngineMethodGroup {
  #faults: Fault[] = [];

  findProblems({ root, maxElements, maxMs }: CheckRequest): CheckResult {
    const { tree, hooks } = this.state;
    hooks.sync();
    const target = root === undefined ? undefined : this.state.element(root);
    const held = new HeldAnimations();
    try {
      const moving = this.#skipToEnd(held);
      const skips = target && drawnCount(document.documentElement) > maxElements ? this.#farFrom(target) : undefined;
      const layout = new Layout({ tree, maxElements, deadline: performance.now() + maxMs, moving, skips });
      const isInTarget = (element: Element | undefined): boolean =>
        !target || (!!element && tree.contains(target, element));
      this.#faults = tidy(CHECKS.flatMap((check) => check(layout))).filter(
        ({ element, other, kind }) => isInTarget(element) || (kind === 'overlap' && isInTarget(other)),
      );
      const checked = layout.boxes.length;
      return {
        problems: toProblems(this.#faults, 0, tree),
        stopped: layout.isStopped
          ? { checked, total: Math.max(drawnCount(document.documentElement), checked) }
          : undefined,
        checked,
        hasViewportTag: document.querySelector('meta[name=viewport i]') !== null,
      };
    } finally {
      held.release();
    }
  }

  /** Adds to the last `findProblems`. Nothing, if there are too many elements: axe cannot be stopped once it runs. */
  async findAccessibilityProblems({ root, maxElements }: CheckRequest): Promise<Problem[] | undefined> {
    const target = root === undefined ? undefined : this.state.element(root);
    if (drawnCount(target ?? document.documentElement) > maxElements) return undefined;
    const faults = await findAccessibilityFaults(target);
    const firstId = this.#faults.length;
    this.#faults = this.#faults.concat(faults);
    return toProblems(faults, firstId, this.state.tree);
  }

  /** Gives refs to the elements of the problems that will be shown: each with the ids of some of its repeats. */
  pinProblems(numbering: Numbering, groups: number[][]): { value: (PinnedProblem | undefined)[]; nextRef: number } {
    const { refs } = this.state;
    const pin = ([id = -1, ...repeats]: number[]): PinnedProblem | undefined => {
      const { element, other, cause } = this.#faults[id] ?? {};
      if (!element?.isConnected) return undefined;
      return {
        ref: refs.assign(element),
        otherRef: other && refs.assign(other),
        repeatRefs: repeats.flatMap((each) => this.#faults[each] ?? []).map((fault) => refs.assign(fault.element)),
        cause: cause && { handle: refs.hold(cause.element), property: cause.property },
      };
    };
    return refs.numbered(numbering, () => groups.map(pin));
  }

  /** The page is judged as it will be once its animations have ended. Returns the elements whose animations never do. */
  #skipToEnd(held: HeldAnimations): Set<Element> {
    const moving = new Set<Element>();
    for (let round = 0; round < MAX_TRANSITION_ROUNDS; round++) {
      const animations = runningAnimations([document, ...this.state.shadowRoots]).filter((each) => !held.has(each));
      const ending = animations.filter((animation) => Number.isFinite(endOf(animation)));
      for (const animation of animations) {
        const target = targetOf(animation);
        if (target && !Number.isFinite(endOf(animation))) moving.add(target);
      }
      if (ending.length === 0) break;
      for (const animation of ending) held.hold(animation, lastMomentOf(animation));
    }
    return moving;
  }

  /** On a page too large to walk whole, the budget goes to the target and to what lies over or under it. */
  #farFrom(target: Element): WalkOptions['skips'] {
    const { tree } = this.state;
    const ancestors = new Set(tree.lineage(target));
    const bounds = target.getBoundingClientRect();
    return (element, rect) =>
      areaOf(rect) > 0 &&
      areaOf(intersection(rect, bounds)) === 0 &&
      !ancestors.has(element) &&
      !tree.contains(target, element);
  }
}

/** What is hidden costs a check next to nothing, so it counts towards no limit. */
function drawnCount(root: Element): number {
  const isDrawn = (element: Element): boolean =>
    element.checkVisibility() || getComputedStyle(element).display === 'contents';
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT, (node) =>
    isDrawn(node as Element) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_REJECT,
  );
  let count = 1;
  while (walker.nextNode()) count++;
  return count;
}

/** The entry of a bundle that `IsolatedWorld.load` adds to the engine. */
export function extend(state: PageState): CheckCalls {
  return new CheckCalls(state);
}
