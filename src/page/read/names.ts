import { oneLine } from '../../common/text.js';
import type { Tree } from '../tree.js';
import { CONTROL_ROLES, roleOf } from './roles.js';

const DEFAULT_LABELS: Record<string, string> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };
const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|icon|lucide|glyphicon|codicon)-(?!solid|regular|fw|lg|sm|btn|button)([\w-]+)/;

/** What an element's content says, and whether there are controls of its own in it. */
export interface Content {
  text: string;
  holdsControls: boolean;
}

/** The name that an author gave: everything in the W3C algorithm that comes before content. */
export function authoredName(element: Element, tree: Tree): string {
  if (element.hasAttribute('aria-labelledby')) {
    const parts = element.ariaLabelledByElements?.map((label) => label.ariaLabel || contentOf(label, tree, true).text);
    const name = oneLine(parts?.join(' ') ?? '');
    if (name) return name;
  }
  return oneLine(element.getAttribute('aria-label') ?? '') || oneLine(nativeName(element, tree));
}

/** What the algorithm falls back on when neither author nor content names the element. */
export function fallbackName(element: Element): string {
  const attribute = (name: string): string | null => element.getAttribute(name);
  return oneLine(attribute('title') || attribute('placeholder') || attribute('aria-placeholder') || '');
}

/** For a control with no name: the best clue to what it is. */
export function hintOf(element: Element): string {
  const all = [element, ...element.querySelectorAll('*')].slice(0, 8);
  for (const part of all) {
    const icon =
      ICON_CLASS.exec(part.getAttribute('class') ?? '')?.[1] ??
      part.getAttribute('data-icon') ??
      /[#/]([\w-]+)(?:\.\w+)?$/.exec(part.matches('img,use') ? sourceOf(part) : '')?.[1];
    if (icon) return icon;
  }
  const label = all.map((part) => part.getAttribute('data-testid')).find(Boolean);
  return (label || element.getAttribute('name') || element.id || element.classList[0] || '').slice(0, 40);
}

/** A label that is itself hidden still names its control, so `evenHidden` reads through it. */
export function contentOf(element: Element, tree: Tree, evenHidden = false): Content {
  const content = { text: '', holdsControls: false };
  const readHidden = evenHidden && !element.checkVisibility({ visibilityProperty: true });
  const visit = (node: Node): void => {
    if (node instanceof Text) content.text += node.data;
    if (!(node instanceof Element) || node.localName === 'style' || node.localName === 'script') return;
    const style = getComputedStyle(node);
    const display = style.display;
    if (!readHidden && (display === 'none' || style.visibility !== 'visible')) return;
    if (CONTROL_ROLES.has(roleOf(node)) || node.localName === 'iframe') content.holdsControls = true;
    if (node.getAttribute('aria-hidden') === 'true' || node.matches('input,select,textarea')) return;
    const own = node.getAttribute('aria-label') || nativeName(node, tree);
    const gap = own || display !== 'inline' || node.localName === 'br' ? ' ' : '';
    content.text += gap + own;
    if (!own) tree.eachChild(node, visit);
    content.text += gap;
  };
  tree.eachChild(element, visit);
  content.text = oneLine(content.text);
  return content;
}

function nativeName(element: Element, tree: Tree): string {
  const textOf = (part: Element | null): string => (part ? contentOf(part, tree, true).text : '');
  switch (element.localName) {
    case 'input':
    case 'select':
    case 'textarea':
    case 'meter':
    case 'progress': {
      const field = element as HTMLInputElement;
      const labelled = Array.from(field.labels ?? [], textOf).join(' ');
      if (labelled.trim() || !/^(?:button|submit|reset|image)$/.test(field.type)) return labelled;
      return field.alt || field.value || (DEFAULT_LABELS[field.type] ?? '');
    }
    case 'img':
    case 'area':
      return element.getAttribute('alt') ?? '';
    case 'svg':
      return element.querySelector(':scope > title')?.textContent ?? '';
    case 'fieldset':
      return textOf(element.querySelector(':scope > legend'));
    default:
      return '';
  }
}

function sourceOf(element: Element): string {
  return element.getAttribute('src') ?? element.getAttribute('href') ?? element.getAttribute('xlink:href') ?? '';
}
