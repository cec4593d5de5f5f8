import { quote } from '../../snapshot/escape.js';
import type { ComposedTree } from '../composed-tree.js';
import { type Content, contentOf, covers, hasWords } from './content.js';
import { hintOf } from './hints.js';
import { nameOf } from './names.js';
import { MAX_LABEL } from './operable.js';
import { showsPicture } from './paint.js';
import { holdsRichText } from './rich-text.js';
import { CELL_ROLES, CONTROL_ROLES, isEditingHost, NAMED_BY_CONTENT, roleOf, VALUE_ROLES } from './roles.js';
import { valueOfField } from './states.js';
import { StyleInfo } from './style-info.js';
import type { ControlKind } from './writer.js';

/** What is inside these is the browser's to draw. */
const OPAQUE = new Set(['audio', 'input', 'select', 'textarea', 'video']);
/** These are operated as a whole, and what is in them is read as it would be without them. */
const CONTAINERS = new Set(['listbox', 'scrollable']);
const TOGGLES = new Set(['checkbox', 'radio', 'switch']);

export interface Control {
  role: string;
  name: string;
  /** What is read below it: nothing, only the controls in it since its name has its words, everything, or an editor's blocks. */
  below: 'nothing' | 'controls' | 'everything' | 'blocks';
  /** The text on it, where neither its name nor what is read below it says so. */
  text: string;
  /** Its parts whose text is not in its name. */
  unsaid?: Element[];
  /** The words of its name or text that a person cannot see, unless a picture stands for them. */
  unseen?: string;
  /** The icons on it. */
  icons?: Element[];
}

export function describeControl(element: Element, role: string, info: StyleInfo, tree: ComposedTree): Control {
  const name = (fromContent: boolean): string => nameOf(element, info, fromContent, tree);
  const isContainer = CONTAINERS.has(role) || (role === 'dropzone' && element.childElementCount > 0);
  if (isContainer) return { role, name: name(false), below: 'everything', text: '' };
  if (OPAQUE.has(info.tag)) return { role, name: name(false), below: 'nothing', text: '' };
  if (!NAMED_BY_CONTENT.has(role) && isEditingHost(element)) {
    return { role, name: name(false), below: holdsRichText(element) ? 'blocks' : 'nothing', text: '' };
  }

  const content = contentOf(element, info, tree);
  const control = describeByContent(element, role, info, content, name);
  const { unseen, text } = content;
  if (unseen && hasWords(unseen) && control.below !== 'everything' && covers(control.name + control.text, unseen)) {
    if (!covers(unseen, text) || !showsPicture(element, info.paint)) control.unseen = unseen;
  }
  return control;
}

function describeByContent(
  element: Element,
  role: string,
  info: StyleInfo,
  { text, holdsControls, apart, icons, shape, vast }: Content,
  name: (fromContent: boolean) => string,
): Control {
  const generic = !CONTROL_ROLES.has(role);
  if (generic && (vast || shape || text.length > MAX_LABEL || info.role === 'row')) {
    return { role, name: name(false), below: 'everything', text: '' };
  }
  const given = generic && holdsControls ? name(false) || text : name(generic || NAMED_BY_CONTENT.has(role));
  const isSaid = given ? covers(given, text) : text === '';
  if (!vast && !holdsControls) {
    return { role, name: given, below: 'nothing', text: isSaid || text === valueOfField(element) ? '' : text, icons };
  }
  // A closed dropdown holds its hidden options, and shows only its choice.
  if (role === 'combobox' && !vast && !isSaid && element.ariaExpanded === 'false' && apart.length === 0) {
    return { role, name: given, below: 'controls', text: text === valueOfField(element) ? '' : text };
  }
  if (!isSaid || (vast && given.length <= text.length)) return { role, name: given, below: 'everything', text: '' };
  // A generic name is made of the text around these parts, so it can hold their words only by chance.
  const unsaid = apart.filter((part) => generic || !covers(given, part.textContent));
  return { role, name: given, below: 'controls', text: '', unsaid, icons };
}

/** Whether all that a label says is in the name of what it labels. */
export function isNameOf(named: Element | null, label: Element, info: StyleInfo, tree: ComposedTree): boolean {
  if (!named) return false;
  const { text, vast, apart } = contentOf(label, info, tree);
  const name = nameOf(named, new StyleInfo(named, tree), false, tree);
  return !vast && name !== '' && [text, ...apart.map((part) => part.textContent)].every((words) => covers(name, words));
}

export function kindOfControl(role: string): ControlKind {
  if (TOGGLES.has(role)) return 'toggle';
  if (VALUE_ROLES.has(role)) return 'field';
  return role === 'link' ? 'link' : 'other';
}

/** What helps to tell what a control is, where its name falls short. Each part has a space before it. */
export function cluesOf(element: Element, { role, name, below, text, icons, unseen }: Control, urls: boolean): string {
  let clues = text ? ` ${role === 'combobox' ? 'value' : 'text'}=${quote(text)}` : '';
  if (unseen && unseen !== name) clues += ` hidden=${quote(unseen)}`;
  // An empty cell is known by its place, and a hint would pass for its content.
  const isEmptyCell = (): boolean => !icons?.length && CELL_ROLES.has(roleOf(element));
  // A library's wrapper around the icon may have a handler of its own.
  const isBlank =
    below === 'nothing' || (below === 'controls' && CONTROL_ROLES.has(role) && !element.textContent.trim());
  const isVague = !name && !hasWords(text) && isBlank && !isEmptyCell();
  const href = role === 'link' && (urls || !name) ? element.getAttribute('href') : null;
  const url = href && (urls ? wholeUrl(href, element) : tellingUrl(href, element));
  if (url) clues += ` url=${quote(url)}`;
  const hint = isVague && !(url && href && hasWords(href) && !href.startsWith('#')) ? hintOf(element) : '';
  if (hint) clues += ` hint=${quote(hint)}`;
  const placeholder = element.getAttribute('placeholder');
  if (placeholder && !covers(name, placeholder) && element.matches(':placeholder-shown')) {
    clues += ` placeholder=${quote(placeholder)}`;
  }
  return clues;
}

/** For a link with no name. One that only runs a script leads nowhere. */
function tellingUrl(href: string, link: Element): string {
  if (/^\s*(?:#[!/]?$|javascript:)/i.test(href)) return '';
  return href.startsWith('#') ? href : wholeUrl(href, link);
}

function wholeUrl(href: string, link: Element): string {
  if (/^\s*data:/i.test(href)) return 'data:…';
  return URL.canParse(href, link.baseURI) ? new URL(href, link.baseURI).href : href;
}
