import { TUNING } from './decide.js';
import { EFFECTS, type Effect } from './facts.js';

const TIME_OF_DAY = /^.{0,30}\d:\d\d.{0,20}$/s;
const CONTENT = 'a,button,input,select,textarea,img,iframe,[role],[tabindex]';

/** Whether restyling or moving an element could show in a snapshot. That of a caret or a ripple cannot. */
export function hasContent(element: Element): boolean {
  // A form's fields can hide its methods.
  if (element instanceof HTMLFormElement) return true;
  // A caret may hold a blank, to give it a height.
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, ({ nodeValue }) =>
    nodeValue?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
  );
  return !!(element.shadowRoot || texts.nextNode() || element.matches(CONTENT) || element.querySelector(CONTENT));
}

/** Such as a loading bar: it has nothing to read and takes no click. An icon in a control may show a state. */
function isDecoration(node: Node): boolean {
  if (!(node instanceof HTMLElement) || node instanceof HTMLFormElement || !node.closest('[aria-hidden]')) return false;
  return (
    !hasContent(node) && !node.closest('a,button,[role],[tabindex]') && getComputedStyle(node).pointerEvents === 'none'
  );
}

/** A live region that only screen readers get. One that is drawn may be a list of results. */
function isAnnouncer(node: Node): boolean {
  const region = node instanceof HTMLDivElement && node.closest('[aria-live]');
  return !!region && region.getBoundingClientRect().width <= 1;
}

/** The greatest effect among the records, and whether each only did again what its node has just done. */
export function effectOf(
  records: MutationRecord[],
  changedAt: WeakMap<Node, number>,
): { effect: Effect; isRepeat: boolean } {
  const now = performance.now();
  let level = 0;
  let isRepeat = true;
  for (const record of records) {
    const { effect, canRepeat } = classify(record);
    if (effect === 'none') continue;
    level = Math.max(level, EFFECTS.indexOf(effect));
    isRepeat &&= canRepeat && now - (changedAt.get(record.target) ?? -Infinity) < TUNING.loopMs;
    if (canRepeat) changedAt.set(record.target, now);
    if (effect === 'adds' && !isRepeat) break;
  }
  return { effect: EFFECTS[level] ?? 'none', isRepeat };
}

/** A counter or a blinking mark can repeat. New words cannot. */
function classify(record: MutationRecord): { effect: Effect; canRepeat: boolean } {
  const { type, target, attributeName, oldValue, addedNodes, removedNodes } = record;
  if (isDecoration(target) && ![...removedNodes].some((node) => node.textContent))
    return { effect: 'none', canRepeat: true };
  // What has been announced is taken away a few seconds later.
  if (type === 'childList' && addedNodes.length === 0 && isAnnouncer(target))
    return { effect: 'none', canRepeat: true };
  if (type === 'attributes' && target instanceof Element) {
    const isSame = Element.prototype.getAttribute.call(target, attributeName ?? '') === oldValue;
    const isOrnament = attributeName === 'style' && !hasContent(target);
    const blinks = isOrnament && !!oldValue?.includes('visibility');
    return { effect: isSame || (isOrnament && !blinks) ? 'none' : blinks ? 'clock' : 'alters', canRepeat: true };
  }
  const isText =
    type === 'characterData' || (addedNodes.length === 1 && addedNodes[0] instanceof Text && removedNodes.length < 2);
  if (!isText) return { effect: addedNodes.length > 0 ? 'adds' : 'alters', canRepeat: false };
  const before = oldValue ?? removedNodes[0]?.textContent ?? '';
  const after = (addedNodes[0] ?? target).nodeValue ?? '';
  const canRepeat = before.replace(/\d+/g, '') === after.replace(/\d+/g, '');
  return {
    effect: before === after ? 'none' : (canRepeat || !before) && TIME_OF_DAY.test(after) ? 'clock' : 'adds',
    canRepeat,
  };
}
