import { oneLine } from '../common/text.js';
import { referencedElements } from './aria-references.js';
import { labelsOf } from './labels.js';
import type { LocatorStep } from './protocol.js';
import { NAMED_BY_CONTENT, roleOf } from './read/roles.js';

/** Where to look for each role, beside `[role]`. Playwright gives these elements the same roles as we do. */
const TAGS_BY_ROLE: Record<string, string> = {
  button: 'button,input',
  link: 'a,area',
  checkbox: 'input',
  radio: 'input',
  searchbox: 'input',
  slider: 'input',
  spinbutton: 'input',
  textbox: 'input,textarea',
  combobox: 'input,select',
  listbox: 'select,datalist',
  option: 'option',
  row: 'tr',
  listitem: 'li',
  dialog: 'dialog',
};
const SCOPES = 'tr,li,dialog,[role=row],[role=listitem],[role=dialog],[role=alertdialog]';
const NAMING = '[aria-label],[aria-labelledby],[title],[alt],[aria-owns],input,select,textarea';
const NAMING_ATTRIBUTES = ['aria-label', 'title', 'alt', 'placeholder', 'value'];
/** Playwright leaves the text inside most of these out of the name of what holds them. */
const OWN_ROLE = '[role],address,article,aside,blockquote,details,fieldset,figure,form,header,main,nav,output';
const MAX_NAME = 80;
const MAX_SCOPE_TEXTS = 6;

/**
 * A locator for the plain cases, in which Playwright is certain to see the same name as we do. It costs one pass over the
 * elements of one role, where Playwright's own generator computes every name on the page several times.
 */
export function plainLocator(element: Element, shadowRoots: ShadowRoot[]): LocatorStep[] | undefined {
  if (element.getRootNode() !== document) return undefined;
  const find = (scope: ParentNode, selector: string): Element[] =>
    [scope, ...shadowRoots].flatMap((root) => [...root.querySelectorAll(selector)]);
  const testId = element.getAttribute('data-testid');
  if (testId && find(document, `[data-testid="${CSS.escape(testId)}"]`).length === 1) return [{ testId }];

  const role = roleOf(element);
  const name = isExposed(element) && element.localName !== 'summary' ? plainName(element, role) : undefined;
  if (!name) return undefined;
  const wanted = comparable(name);
  const ofRole = (scope: ParentNode, each: string): Element[] =>
    find(scope, [`[role~=${each}]`, TAGS_BY_ROLE[each] ?? []].flat().join());
  const isOnlyMatch = (scope: ParentNode): boolean =>
    ofRole(scope, role).every(
      (other) => other === element || !mayBeNamed(other, wanted) || roleOf(other) !== role || !other.checkVisibility(),
    );
  if (isOnlyMatch(document)) return [{ role, name }];

  const scope = element.parentElement?.closest(SCOPES);
  const scopeRole = scope && roleOf(scope);
  if (!scope || !scopeRole || !isExposed(scope) || !isOnlyMatch(scope)) return undefined;
  const others = ofRole(document, scopeRole).filter((other) => other !== scope);
  if (others.length === 0) return [{ role: scopeRole }, { role, name }];
  const otherTexts = others.map((other) => comparable(other.textContent));
  const hasText = textsOf(scope).find((text) => {
    const own = comparable(text);
    return !otherTexts.some((other) => other.includes(own));
  });
  return hasText
    ? [
        { role: scopeRole, hasText },
        { role, name },
      ]
    : undefined;
}

/** A selector for the element by its place, for Playwright's generator to start from. */
export function cssPath(element: Element): string | undefined {
  const container = element.parentNode;
  if (container instanceof ShadowRoot && container.mode === 'closed') return undefined;
  const parent = container instanceof ShadowRoot ? container.host : element.parentElement;
  if (!parent) return ':root';
  const above = cssPath(parent);
  const place = [...(container?.children ?? [])].indexOf(element) + 1;
  return above && `${above} > ${CSS.escape(element.localName)}:nth-child(${place})`;
}

function isExposed(element: Element): boolean {
  const isRoleless =
    element instanceof HTMLInputElement && /^(?:color|date|time|month|week|file|password)/.test(element.type);
  return (
    !isRoleless &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.closest('[aria-hidden=true],[inert]')
  );
}

/** The name, or a part of it, if it comes from one attribute or one run of text. Playwright matches a part. */
function plainName(element: Element, role: string): string | undefined {
  if (!role || element.hasAttribute('aria-labelledby')) return undefined;
  const labels = labelsOf(element);
  const source = labels[0] ?? (NAMED_BY_CONTENT.has(role) ? element : undefined);
  const hint = element.hasAttribute('title') ? null : element.getAttribute('placeholder');
  const name = oneLine(element.getAttribute('aria-label') || (source ? onlyText(source, element) : hint) || '');
  return name.length <= MAX_NAME && /[\p{L}\p{N}]/u.test(name) ? name : undefined;
}

function onlyText(source: Element, named: Element): string | undefined {
  const [text, ...others] = textNodesOf(source);
  const holder = text?.parentElement;
  if (!holder || !isExposed(holder)) return undefined;
  // A framework writes "Page {n}" as several nodes.
  if (others.length > 0 && (holder.childElementCount > 0 || !others.every((other) => holder.contains(other))))
    return undefined;
  const withRole = holder.closest(OWN_ROLE);
  if (withRole && withRole !== source && source.contains(withRole)) return undefined;
  const renamedBy = holder.closest(NAMING);
  const isRenamed = renamedBy && source.contains(renamedBy) && (renamedBy !== named || source !== named);
  return isRenamed ? undefined : others.length > 0 ? holder.textContent : text.data;
}

/** When in doubt it says that it may: it looks at everything that could become a part of the name. */
function mayBeNamed(element: Element, comparableName: string): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  // A control inside a shadow root takes its text from its host's children.
  let words = wordsIn(element) + (root === document ? '' : (root as ShadowRoot).host.textContent);
  for (const label of labelsOf(element)) words += wordsIn(label);
  for (const label of referencedElements(element, 'aria-labelledby')) words += wordsIn(label);
  return comparable(words).includes(comparableName);
}

function wordsIn(source: Element): string {
  const ofAttributes = (each: Element): string =>
    each.hasAttributes() ? NAMING_ATTRIBUTES.map((name) => each.getAttribute(name)).join('') : '';
  const inner = source.firstElementChild ? Array.from(source.querySelectorAll(NAMING), ofAttributes).join('') : '';
  return source.textContent + ofAttributes(source) + inner;
}

/** Texts that could tell one row from the rest. Words come before numbers, which are often ids or times. */
function textsOf(scope: Element): string[] {
  const texts = textNodesOf(scope)
    .filter(({ parentElement }) => parentElement?.checkVisibility() && !parentElement.closest('textarea'))
    .map(({ data }) => oneLine(data))
    .filter((text) => text.length <= MAX_NAME)
    .slice(0, MAX_SCOPE_TEXTS);
  return texts.sort((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)));
}

function textNodesOf(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) if (/\S/.test((walker.currentNode as Text).data)) nodes.push(walker.currentNode as Text);
  return nodes;
}

function comparable(text: string | null): string {
  return (text ?? '').replace(/[\s\u00ad\u200b]+/g, '').toLowerCase();
}
