import { quote } from '../../snapshot/escape.js';
import { iconName } from './hints.js';
import type { StyleInfo } from './style-info.js';

const words = (list: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${list.replaceAll(' ', '|')})(?:[^a-z]|$)`);
const STATES = 'check checked checkmark tick done success error fail failed failure warning';
/** Icons that tell the state of the item that they are on. */
const STATE_ICON = words(STATES);
/** Outside a control, where a cross is no button that closes. */
const STATUS_ICON = words(`${STATES} yes no x xmark cross times lock pending`);
const TELLS_ITS_STATE = '[aria-expanded],[aria-checked],[aria-pressed],[aria-selected=true],summary';
/** An icon beside one of these only draws it. */
const TOGGLE = ':scope > input:is([type=checkbox],[type=radio])';
const CELL = 'td,[role=cell],[role=gridcell]';

/** For each control, its icons at the first reading, and whether they have changed since. */
const history = new WeakMap<Element, { first: string[]; hasChanged: boolean }>();

export function isIcon(element: Element, look: StyleInfo): boolean {
  if (look.tag === 'svg') return element.querySelector('text,foreignObject') === null;
  return look.tag === 'img' ? !element.getAttribute('alt') : look.hasIconClass && !element.firstChild;
}

/**
 * The state that a control shows only by an icon, with a space before it. Most icons are ornaments. One counts when it
 * is named for a state, when a neighbour has it hidden, or once it has come, gone or changed.
 */
export function iconClue(control: Element, role: string, icons: Element[], said: string): string {
  const traits = icons.flatMap(traitsOf);
  const known = history.get(control) ?? { first: traits, hasChanged: false };
  history.set(control, known);
  known.hasChanged ||= known.first.join() !== traits.join();
  if ((icons.length === 0 && !known.hasChanged) || control.matches(TELLS_ITS_STATE)) return '';

  const isNew = (trait: string): boolean => !known.first.includes(trait);
  const icon =
    (known.hasChanged ? icons.find((each) => traitsOf(each).some(isNew)) : undefined) ??
    icons.find(
      (each) => (role !== 'button' && STATE_ICON.test(spelled(iconName(each)))) || isHiddenBeside(control, each),
    );
  if (!icon) {
    const hasLostOne = known.first.some((trait) => !traits.includes(trait));
    return hasLostOne ? ` icon=${quote(icons[0] ? iconName(icons[0]) || 'changed' : 'none')}` : '';
  }
  const name = iconName(icon);
  // The same picture in another style, such as a star that is now filled, is told by the class that it has gained.
  const isRestyled = name !== '' && known.first.includes(`name:${name}`);
  const gained = isRestyled ? [...icon.classList].filter(isNew) : [];
  const label = [name || 'shown', ...gained].join(' ');
  return said.includes(quote(label)) ? '' : ` icon=${quote(label)}`;
}

/** What a picture with no name stands for, where it is a status or all that a cell holds. */
export function statusOf(icon: Element, inRow: boolean): string | undefined {
  const name = iconName(icon);
  if (STATUS_ICON.test(spelled(name))) return name;
  const cell = inRow ? icon.closest(CELL) : null;
  const isAlone = cell?.textContent.trim() === '' && !icon.parentElement?.querySelector(TOGGLE);
  return isAlone && icon.getBoundingClientRect().width > 1 ? name : undefined;
}

/** `CheckIcon` and `check_circle` both hold the word "check". */
function spelled(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
}

function traitsOf(icon: Element): string[] {
  const shape = icon.querySelector('path')?.getAttribute('d')?.length ?? '';
  return [`name:${iconName(icon)}`, `shape:${icon.localName}${shape}`, ...icon.classList];
}

function isHiddenBeside(control: Element, icon: Element): boolean {
  return [control.previousElementSibling, control.nextElementSibling].some((neighbour) => {
    const twin = neighbour?.localName === control.localName && neighbour.querySelector(icon.localName);
    if (!twin || twin.getAttribute('class') !== icon.getAttribute('class')) return false;
    return !twin.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && neighbour.checkVisibility();
  });
}
