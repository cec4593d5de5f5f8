import { hasOwnText } from '../read/child-elements.js';
import { isControl } from '../read/index.js';
import {
  areAlike,
  branchOf,
  haveSamePlace,
  isInside,
  isOutOfFlow,
  isVisible,
  type LayoutBox,
  perBox,
  someInside,
} from './boxes.js';
import { parseColor } from './colors.js';
import { type Layout, REPLACED } from './layout.js';
import { backgroundLevel, compareLevels } from './paint-order.js';
import { areaOf, intersection, shareInside } from './rects.js';

const POPUP_ROLES = ['dialog', 'alertdialog', 'menu', 'listbox', 'tooltip', 'alert', 'status', 'progressbar'];
const POPUP = `dialog,[popover],[aria-modal=true],[aria-busy=true],${POPUP_ROLES.map((role) => `[role=${role}]`)}`;
/** What authors call such a thing when they give it no role. */
const POPUP_NAME =
  /menu|drop-?down|pop-?(?:up|over)|flyout|tooltip|modal|dialog|drawer|toast|snackbar|backdrop|scrim|cookie|consent|loading|spinner/i;
const NATIVE_CONTROLS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);

export function isControlBox({ tag, element }: LayoutBox): boolean {
  return (NATIVE_CONTROLS.has(tag) || element.hasAttribute('role')) && (tag === 'summary' || isControl(element));
}

export function isShown(box: LayoutBox): boolean {
  const isInReach = areaOf(intersection(box.rect, box.clip.reachable)) > 4;
  return isInReach && isVisible(box);
}

/** Whether the box hides what is behind it. */
export function isOpaque(box: LayoutBox): boolean {
  if (!box.paints || !isShown(box)) return false;
  const hasPicture = box.backgroundImage !== 'none' || (REPLACED.has(box.tag) && box.tag !== 'svg');
  return (hasPicture ? 1 : parseColor(box.backgroundColor)[3]) * box.opacity >= 0.7;
}

/** Whether `top` lies over `under` on purpose: as an open menu, a dialog and its backdrop, or one slide over another. */
export function isIntendedOverlay(layout: Layout, top: LayoutBox, under: LayoutBox): boolean {
  const branch = branchOf(top, under);
  const [root, rival] = [branch.at(-1), branchOf(under, top).at(-1)];
  if (root && rival && areAlike(root, rival) && haveSamePlace(root, rival) && branch.some(isOpaque)) return true;
  const lifted = branch.findLast(isOutOfFlow);
  if (!lifted) return false;
  if (showsSomething(lifted) && (branch.some(isMarkedAsPopup) || holdsPopup(lifted))) return true;
  return branch.some((box) => isInside(box, lifted) && isPanel(box)) || isBackdrop(layout, top);
}

/** Whether its author calls it a popup, by a role, by a name, or through the control that opens it. */
export const isMarkedAsPopup = perBox(({ element }): boolean => {
  const id = element.getAttribute('id') ?? '';
  if (element.matches(`${POPUP},details[open]>*,[aria-expanded=true]+*,[aria-expanded=true]>*`)) return true;
  if (POPUP_NAME.test(`${id} ${element.classList}`)) return true;
  const root = element.getRootNode() as ParentNode;
  return id !== '' && root.querySelector(`[aria-expanded=true][aria-controls~="${CSS.escape(id)}"]`) !== null;
});

const holdsPopup = perBox((box) => someInside(box, (each) => each.element.matches(POPUP) && isShown(each)));

/** A popup that was closed but still takes clicks shows nothing. */
const showsSomething = perBox((box): boolean => {
  const draws = (each: LayoutBox): boolean => (each.paints || hasOwnText(each.element)) && isShown(each);
  return draws(box) || someInside(box, draws);
});

/** A filled box with controls of its own, or one that a shadow lifts off the page. */
const isPanel = perBox((box): boolean => {
  if (!isOpaque(box) || isControlBox(box)) return false;
  const isOperable = (each: LayoutBox): boolean => isControlBox(each) || each.style.cursor === 'pointer';
  const isLifted =
    box.style.boxShadow !== 'none' &&
    (hasOwnText(box.element) || someInside(box, ({ element }) => hasOwnText(element)));
  return isLifted || box.tag === 'ul' || someInside(box, (each) => isOperable(each) && isShown(each));
});

/** A layer over the whole viewport, with something open on top of it. */
function isBackdrop({ viewport, boxes }: Layout, box: LayoutBox): boolean {
  if (shareInside(viewport.rect, box.rect) < 0.8) return false;
  const level = backgroundLevel(box);
  const isOnTop = (each: LayoutBox): boolean =>
    (isOutOfFlow(each) || isInside(each, box)) && compareLevels(backgroundLevel(each), level) > 0;
  return boxes.some(
    (each) => isOnTop(each) && showsSomething(each) && (box.paints || isPanel(each) || isMarkedAsPopup(each)),
  );
}
