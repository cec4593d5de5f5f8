import type { ComposedTree } from '../composed-tree.js';
import { hasWords, takesPresses } from './content.js';
import { isControl, roleOf } from './roles.js';
import type { SelectorIndex } from './selectors.js';
import type { HoverRule } from './sheets.js';

const FAR_OUT = -900;
const SEEN = { opacityProperty: true, visibilityProperty: true };

/** What style sheets keep hidden until the pointer comes near. */
export class HoverEffects {
  /** Controls that are read although they are hidden, such as a row's buttons. */
  readonly controls = new Set<Element>();
  /** Elements that need a ref because hovering them shows more, such as a menu or a tip. */
  readonly triggers = new Set<Element>();
  /** Those of them that show controls, as a menu does. */
  readonly menus = new Set<Element>();
  /** All that shows on hover. */
  readonly revealed = new Set<Element>();
  /** What is kept off screen until then. Its controls are read. */
  readonly offScreen = new Set<Element>();
  readonly #tree: ComposedTree;

  constructor(tree: ComposedTree) {
    this.#tree = tree;
  }

  add(index: SelectorIndex, all: readonly HoverRule[]): void {
    for (const [element, rules] of rulesByElement(index, all)) {
      if (isPermalink(element)) continue;
      const isOffScreen = rules.some(({ onlyMoves }) => onlyMoves) && isBeyondPage(element);
      const rule = rules.find(({ onlyMoves }) => isOffScreen || !onlyMoves);
      const trigger = rule && triggerOf(element, rule.trigger);
      if (trigger && isOffScreen) this.offScreen.add(element);
      if (!trigger || (element.checkVisibility(SEEN) && !trigger.matches(':hover'))) continue;
      this.revealed.add(element);
      if (element.querySelector('a[href],button,[role^=menuitem]')) this.menus.add(trigger);
      if (this.#isActions(element)) this.controls.add(element);
      else if (element.textContent.trim()) this.triggers.add(trigger);
    }
  }

  #isActions(element: Element): boolean {
    if (isControl(element) || takesPresses(element, this.#tree)) return true;
    const isButton = (child: Element): boolean => roleOf(child) === 'button' || takesPresses(child, this.#tree);
    return element.childElementCount > 0 && [...element.children].every(isButton);
  }
}

function rulesByElement(index: SelectorIndex, rules: readonly HoverRule[]): Map<Element, HoverRule[]> {
  const found = new Map<Element, HoverRule[]>();
  for (const rule of rules) {
    for (const element of index.matching(rule.shown)) {
      const known = found.get(element);
      if (known) known.push(rule);
      else found.set(element, [rule]);
    }
  }
  return found;
}

function isBeyondPage(element: Element): boolean {
  const { right, bottom } = element.getBoundingClientRect();
  return Math.min(right + scrollX, bottom + scrollY) < FAR_OUT && getComputedStyle(element).position !== 'static';
}

/** The ¶ beside each heading of a manual leads to where the reader already is. */
function isPermalink(element: Element): boolean {
  return /^#./.test(element.getAttribute('href') ?? '') && !hasWords(element.textContent);
}

function triggerOf(element: Element, selector: string): Element | null | undefined {
  const sibling = element.previousElementSibling;
  const trigger = element.parentElement?.closest(selector) ?? (sibling?.matches(selector) ? sibling : null);
  return trigger === document.body || trigger === document.documentElement ? null : trigger;
}
