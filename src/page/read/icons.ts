import { quote } from '../../snapshot/escape.js';
import { namesState, namesStatus } from '../vocabulary.js';
import { colorName, hasHue } from './color-names.js';
import { iconName } from './hints.js';
import { isActiveDescendant } from './states.js';
import type { StyleInfo } from './style-info.js';

const TELLS_ITS_STATE = '[aria-expanded],[aria-checked],[aria-pressed],[aria-selected=true],summary';
/** An icon beside one of these only draws it. */
const TOGGLE = ':scope > input:is([type=checkbox],[type=radio])';
const SHAPES = 'path:not(svg:not([fill=none]) > [fill=none]:not([stroke])),circle,rect,polygon,polyline,line,ellipse';
const CELL = 'td,[role=cell],[role=gridcell]';

/** For each control, its icons at the first reading, and whether they have changed since. */
const history = new WeakMap<Element, { first: string[]; hasChanged: boolean; markup: string; paints: string[] }>();
const seenBare = new WeakSet<Element>();
/** The outlines of the icons that have no name, each with the number by which it is told from the others. */
const shapes = new Map<string, number>();

export function isIcon(element: Element, info: StyleInfo): boolean {
  if (info.tag === 'svg') return element.querySelector('text,foreignObject') === null;
  return info.tag === 'img' ? !element.getAttribute('alt') : info.hasIconClass && !element.firstChild;
}

/**
 * The state that a control shows only by an icon, with a space before it. Most icons are ornaments. One counts when it
 * is named for a state, when a neighbour has it hidden, or once it has come, gone or changed. One that `isAll` a cell holds always does.
 */
export function iconClue(control: Element, role: string, icons: Element[], said: string, isAll: boolean): string {
  // Most controls never have one.
  if (icons.length === 0 && !history.has(control)) {
    seenBare.add(control);
    return '';
  }
  const traits = icons.flatMap(traitsOf);
  const markup = `${control.getAttribute('class')} ${control.getAttribute('style')}`;
  const wasBare = seenBare.has(control);
  const known = history.get(control) ?? {
    first: wasBare ? [] : traits,
    hasChanged: false,
    markup,
    paints: wasBare ? [] : icons.map(paintOf),
  };
  // The pointer recolours an icon too, so a new colour counts only along with new markup.
  const isRepainted =
    markup !== known.markup && icons.some((icon, at) => at < known.paints.length && paintOf(icon) !== known.paints[at]);
  history.set(control, known);
  known.hasChanged ||= known.first.join() !== traits.join();
  // A list may call the option under its cursor selected, as cmdk does, and tick the chosen ones.
  const tellsItsState = control.matches(TELLS_ITS_STATE) && !isActiveDescendant(control);
  if ((icons.length === 0 && !known.hasChanged) || tellsItsState) return '';

  const isNew = (trait: string): boolean => !known.first.includes(trait);
  const icon =
    (isAll || isRepainted ? icons[0] : undefined) ??
    (known.hasChanged ? icons.find((each) => traitsOf(each).some(isNew)) : undefined) ??
    icons.find((each) => (role !== 'button' && namesState(iconName(each))) || isHiddenBeside(control, each));
  if (!icon) {
    const hasLostOne = known.first.some((trait) => !traits.includes(trait));
    return hasLostOne
      ? ` icon=${quote(icons[0] ? iconName(icons[0]) || appearanceOf(icons[0]) || 'changed' : 'none')}`
      : '';
  }
  const name = iconName(icon);
  // The same picture in another style, such as a star that is now filled, is told by the class that it has gained.
  const isRestyled = name !== '' && known.first.includes(`name:${name}`);
  const gained = isRestyled ? [...icon.classList].filter(isNew) : [];
  const label = [
    name || appearanceOf(icon) || 'shown',
    ...gained,
    ...(name && (isRepainted || (isRestyled && gained.length === 0)) ? [paintOf(icon)] : []),
  ].join(' ');
  return said.includes(quote(label)) ? '' : ` icon=${quote(label)}`;
}

/** What a picture with no name stands for, where it is a status or all that a cell holds. */
export function statusOf(icon: Element, inRow: boolean): string | undefined {
  const name = iconName(icon);
  if (namesStatus(name)) return name;
  const cell = inRow ? (icon.closest(CELL) ?? icon.parentElement) : null;
  const isAlone = cell?.textContent.trim() === '' && !icon.parentElement?.querySelector(TOGGLE);
  if (!isAlone || icon.getBoundingClientRect().width <= 1) return undefined;
  const [color = ''] = paintOf(icon).split(' ');
  return name ? [name, ...(hasHue(color) ? [color] : [])].join(' ') : appearanceOf(icon);
}

/** What an icon with no name looks like, such as "green filled, shape 1". */
function appearanceOf(icon: Element): string {
  const shape = shapeOf(icon);
  if (!shape) return '';
  if (!shapes.has(shape)) shapes.set(shape, shapes.size + 1);
  return `${paintOf(icon)}, shape ${shapes.get(shape)}`;
}

function paintOf(icon: Element): string {
  const part = icon.querySelector(SHAPES);
  const { fill, stroke, color } = getComputedStyle(part ?? icon);
  if (!part) return colorName(color);
  return fill === 'none' ? `${colorName(stroke)} outline` : `${colorName(fill)} filled`;
}

function shapeOf(icon: Element): string {
  const outline = (part: Element): string => part.getAttribute('d') ?? part.getAttribute('points') ?? part.localName;
  return Array.from(icon.querySelectorAll(SHAPES), outline).join();
}

function traitsOf(icon: Element): string[] {
  const coloring = [icon, icon.firstElementChild].map((part) =>
    ['fill', 'color'].map((name) => part?.getAttribute(name)),
  );
  return [
    `name:${iconName(icon)}`,
    `shape:${icon.localName}${icon.firstElementChild?.getAttribute('d')}${icon.lastElementChild?.getAttribute('d')}`,
    `paint:${coloring}`,
    ...icon.classList,
  ];
}

function isHiddenBeside(control: Element, icon: Element): boolean {
  return [control.previousElementSibling, control.nextElementSibling].some((neighbour) => {
    const twin = neighbour?.localName === control.localName && neighbour.querySelector(icon.localName);
    if (!twin || twin.getAttribute('class') !== icon.getAttribute('class')) return false;
    return !twin.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && neighbour.checkVisibility();
  });
}
