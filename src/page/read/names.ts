import { oneLine } from '../../common/text.js';
import { labelledByElements } from '../aria-references.js';
import type { ComposedTree } from '../composed-tree.js';
import { labelsOf } from '../labels.js';
import { SensitiveFields } from '../sensitive.js';
import { eachChild } from './children.js';
import { roleOf, VALUE_ROLES } from './roles.js';
import { valueOfField } from './states.js';
import { StyleInfo } from './style-info.js';

const DEFAULT_LABELS: Record<string, string> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };
const LABELABLE = new Set(['button', 'input', 'meter', 'progress', 'select', 'textarea']);
/** What these hold is no part of the name of the item that they hang from. */
const BRANCH_ROLES = new Set(['dialog', 'group', 'menu', 'tree']);
/** The glyphs of icon fonts, soft hyphens and spaces of no width mean nothing as text. */
const MEANINGLESS = /[\p{Private_Use}\u00ad\u200b]/gu;
const DEEPEST = 200;

export const UNREAD_TAGS = new Set(
  'clipPath defs desc head marker mask metadata noscript pattern script style symbol template title'.split(' '),
);

const sensitive = new SensitiveFields();

/** The state of one computation of a name. */
interface Trail {
  tree: ComposedTree;
  /** The element being named, which its own label must not repeat. */
  target: Element;
  /** `aria-labelledby` is followed once, and a label's own label is not. */
  inLabel: boolean;
  /** A label or control that is itself hidden is named by what would show with it. */
  hidden: 'skip' | 'invisible' | 'all';
  depth: number;
}

/** The accessible name, by https://www.w3.org/TR/accname-1.2/ and, where that leaves room, as Chromium has it. */
export function nameOf(element: Element, info: StyleInfo, fromContent: boolean, tree: ComposedTree): string {
  const trail: Trail = { tree, target: element, inLabel: false, hidden: info.visible ? 'skip' : 'invisible', depth: 0 };
  return (
    tidy(fromReferences(element, trail)) ||
    tidy(element.getAttribute('aria-label')) ||
    tidy(fromLabels(element, trail)) ||
    tidy(fromMarkup(element, trail)) ||
    (fromContent && withoutEcho(element, tidy(fromChildren(element, info, trail)))) ||
    tidy(titleOf(element)) ||
    tidy(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder'))
  );
}

/** To show a tooltip of its own, a library empties `title`: Bootstrap for good, and jQuery UI while it shows. */
function titleOf(element: Element): string | null {
  const title = element.getAttribute('title');
  if (title !== '') return title;
  const tooltip = element.ariaDescribedByElements?.find(({ role }) => role === 'tooltip');
  return element.getAttribute('data-original-title') ?? tooltip?.textContent ?? null;
}

export function tidy(text: string | null): string {
  return text ? oneLine(text.replace(MEANINGLESS, '')) : '';
}

/** An icon is often labelled with the very words that stand beside it. */
function withoutEcho(element: Element, name: string): string {
  const half = name.slice(0, name.length / 2);
  return name === `${half} ${half}` && tidy(element.textContent) === half ? half : name;
}

function fromReferences(element: Element, trail: Trail): string {
  if (trail.inLabel || !element.hasAttribute('aria-labelledby')) return '';
  // A part that is labelled by the whole, as a spinner is by its button, has nothing to add to it.
  const labels = labelledByElements(element).filter((label) => label !== trail.target || label === element);
  return labels?.map((label) => fromLabel(label, trail)).join(' ') ?? '';
}

function fromLabels(element: Element, trail: Trail): string {
  if (!LABELABLE.has(element.localName)) return '';
  return labelsOf(element)
    .map((label) => fromLabel(label, trail))
    .join(' ');
}

function fromLabel(label: Element, trail: Trail): string {
  const info = new StyleInfo(label, trail.tree);
  const drawn = label.checkVisibility({ visibilityProperty: true }) || (label.localName === 'slot' && info.visible);
  return fromElement(label, info, { ...trail, inLabel: true, hidden: drawn ? 'skip' : 'all' });
}

/** The name that HTML or SVG gives the element by an attribute or a child made for it. */
function fromMarkup(element: Element, trail: Trail): string {
  switch (element.localName) {
    case 'input': {
      const { type, alt, value, title } = element as HTMLInputElement;
      if (type === 'image') return alt || value || title || 'Submit';
      return type === 'button' || type in DEFAULT_LABELS ? value || (DEFAULT_LABELS[type] ?? '') : '';
    }
    case 'img':
    case 'area':
      return roleOf(element) ? (element.getAttribute('alt') ?? '') : '';
    case 'option':
    case 'optgroup':
      return element.getAttribute('label') ?? '';
    case 'fieldset': {
      const legend = element.querySelector(':scope > legend');
      return legend ? fromLabel(legend, trail) : '';
    }
    default:
      return element instanceof SVGElement ? (element.querySelector(':scope > title')?.textContent ?? '') : '';
  }
}

function fromChildren(element: Element, info: StyleInfo, trail: Trail): string {
  if (trail.depth > DEEPEST) return '';
  const showsText = info.visible || trail.hidden !== 'skip';
  const [before, after] = info.generated;
  let text = before;
  trail.depth++;
  const onText = (own: string): void => {
    if (showsText) text += own;
  };
  eachChild(element, info, onText, (child) => {
    text += fromChild(child, info.of(child), trail);
  });
  trail.depth--;
  return text + after;
}

function fromChild(child: Element, info: StyleInfo, trail: Trail): string {
  if (child === trail.target || info.tag === 'br') return ' ';
  if (UNREAD_TAGS.has(info.tag) || BRANCH_ROLES.has(info.role) || child.role === 'tooltip') return '';
  if (trail.hidden !== 'all' && (info.box === 'none' || child.getAttribute('aria-hidden') === 'true')) return '';
  const text =
    info.visible || trail.hidden !== 'skip' ? fromElement(child, info, trail) : fromChildren(child, info, trail);
  return info.box === 'inline' ? text : ` ${text} `;
}

/** What an element contributes to the name of another. Words that are not in the flow of text stand apart from it. */
function fromElement(element: Element, info: StyleInfo, trail: Trail): string {
  const { role, tag } = info;
  const isValue = VALUE_ROLES.has(role) && element !== trail.target;
  const given =
    tidy(fromReferences(element, trail)) ||
    (isValue && !sensitive.has(element) && valueOfField(element)) ||
    tidy(element.getAttribute('aria-label')) ||
    fromMarkup(element, trail);
  if (given) return ` ${given} `;
  const content = tag === 'select' || tag === 'textarea' ? '' : fromChildren(element, info, trail);
  const title = role && !content.trim() && element.getAttribute('title');
  return title ? ` ${title} ` : content;
}
