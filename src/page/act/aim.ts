import { clip, oneLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import { labelsOf } from '../labels.js';
import type { Aim, AimOptions, Point } from '../protocol.js';
import { describe, isControl, isDisabled } from '../read/index.js';
import type { Refs } from '../refs.js';
import type { Tree } from '../tree.js';
import { imageOf, liftBox, pointsOn, rectsOf } from './geometry.js';

const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
const SCROLLS = { always: ALIGNMENTS, 'if-needed': [undefined, ...ALIGNMENTS], never: [undefined] };
/** How many levels above an input its widget, with what is drawn over it, may begin. */
const WIDGET_DEPTH = 3;
const DIALOG = 'dialog,[role=dialog],[role=alertdialog]';
const MODAL = ':modal,[aria-modal=true]';

/** Finds a point at which input reaches an element, and nothing else. */
export class PointFinder {
  readonly #tree: Tree;
  readonly #refs: Refs;

  constructor(tree: Tree, refs: Refs) {
    this.#tree = tree;
    this.#refs = refs;
  }

  aim(element: Element, { purpose, scroll }: AimOptions): Aim {
    if (purpose === 'press' && isDisabled(element)) return { problem: 'disabled' };
    // A checkbox or file input that is styled away is operated through its label.
    const surfaces = [element, ...labelsOf(element)].filter((surface) => rectsOf(surface).length > 0);
    if (surfaces.length === 0) return { problem: 'hidden', hoverAt: this.#revealingPoint(element) };

    let cover: Element | undefined;
    for (const block of SCROLLS[scroll]) {
      for (const surface of surfaces) {
        if (block) (imageOf(surface) ?? surface).scrollIntoView({ block, inline: 'center', behavior: 'instant' });
        let fallback: Point | undefined;
        for (const point of pointsOn(surface)) {
          const hit = this.#tree.elementAt(point);
          const reach = hit ? this.reach(element, hit) : 'none';
          if (reach === 'direct' || (reach === 'nested' && purpose !== 'press')) return { point, scrolled: !!block };
          if (purpose === 'type' && hit && this.#isOwnWidget(element, hit)) return { point, scrolled: !!block };
          if (block && purpose === 'drop') return { point, scrolled: true };
          if (reach === 'nested') fallback ??= point;
          else if (block && hit) cover ??= hit;
        }
        // A wrapper that is filled by one control can only mean that control.
        if (fallback && !cover && block) return { point: fallback, scrolled: true };
      }
    }
    if (!cover) return { problem: 'offscreen' };
    // It lets the pointer through to its own row, and may stop doing so once that row is hovered.
    const isLetThrough = getComputedStyle(element).pointerEvents === 'none' && this.#tree.contains(cover, element);
    if (isLetThrough) return { problem: 'disabled', hoverAt: pointsOn(element)[0] };
    return { problem: 'covered', by: this.#describeCover(cover) };
  }

  /** Whether input at `hit` goes to the element, to another control inside it, or elsewhere. */
  reach(element: Element, hit: Element): 'direct' | 'nested' | 'none' {
    const labels = labelsOf(element);
    let nested = false;
    for (const current of this.#tree.lineage(hit)) {
      if (current === element || labels.includes(current)) return nested ? 'nested' : 'direct';
      nested ||= isControl(current);
    }
    // The input of a dropdown lies under what is drawn for it, which takes the click on its behalf.
    if (!nested && element.matches('input[role=combobox]') && this.#isOwnWidget(element, hit)) return 'direct';
    // Text slotted into a component's inner button is hit-tested as the component.
    const root = element.getRootNode();
    return root instanceof ShadowRoot && root.host === hit && element.querySelector('slot') ? 'direct' : 'none';
  }

  /** Turns a point in a child frame into one in this document. */
  lift(frame: Element, point: Point, mustHit: boolean): Aim {
    const lifted = liftBox(frame, { ...point, width: 0, height: 0 });
    const hit = this.#tree.elementAt(lifted);
    if (!hit) return { problem: 'offscreen' };
    if (hit !== frame && mustHit) return { problem: 'covered', by: this.#describeCover(hit) };
    return { point: { x: lifted.x, y: lifted.y }, scrolled: false };
  }

  #describeCover(hit: Element): string {
    const lineage = [...this.#tree.lineage(hit)];
    const isDialog = (element: Element): boolean => element.matches(DIALOG);
    // A backdrop has no name, so the dialog that it belongs to is named instead.
    const modals = getComputedStyle(hit).position === 'fixed' ? `${MODAL},${DIALOG}` : MODAL;
    const modal = [...document.querySelectorAll(modals)].findLast((box) => box.checkVisibility());
    const cover = lineage.find(isDialog) ?? lineage.find(isControl) ?? modal ?? hit;
    const { role, name } = describe(cover, this.#tree);
    const text = name || oneLine(cover instanceof HTMLElement ? cover.innerText : '');
    const label = text || cover.id || cover.getAttribute('class') || '';
    return formatControl(role, clip(label, 200), this.#refs.refOf(cover));
  }

  #isOwnWidget(field: Element, hit: Element): boolean {
    const widget = [...this.#tree.lineage(field)].slice(1, WIDGET_DEPTH + 1).find((box) => box.contains(hit));
    if (!widget || widget === document.body || widget === document.documentElement) return false;
    // A backdrop can be as near in the tree, but it is far taller than any field.
    return hit.getBoundingClientRect().height < field.getBoundingClientRect().height + innerHeight / 4;
  }

  /** A control that shows on hover appears when the pointer is over the nearest part of the page that is drawn. */
  #revealingPoint(element: Element): Point | undefined {
    const drawn = [...this.#tree.lineage(element)].find((ancestor) => rectsOf(ancestor).length > 0);
    if (!drawn || drawn === document.body || drawn === document.documentElement) return undefined;
    drawn.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return pointsOn(drawn)[0];
  }
}
