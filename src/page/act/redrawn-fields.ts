import { oneLine } from '../../common/text.js';
import type { ComposedTree } from '../composed-tree.js';
import { labelsOf } from '../labels.js';

const ATTRIBUTES = ['type', 'role', 'name', 'aria-label', 'placeholder'];
const MAX_TEXT = 200;

/** What a field is, in terms that outlast a redraw of the page. */
export interface FieldSignature {
  tag: string;
  traits: string;
}

/** A field has a signature only if nothing else on the page has the same. */
export function signatureOf(field: Element, tree: ComposedTree): FieldSignature | undefined {
  const signature = { tag: field.localName, traits: traitsOf(field) };
  const root = field.getRootNode() as Document | ShadowRoot;
  return findField(signature, root === document ? [root] : tree.roots()) === field ? signature : undefined;
}

/** The one field that has the signature. */
export function findField({ tag, traits }: FieldSignature, roots: ParentNode[]): Element | undefined {
  const markup = traits.slice(0, traits.indexOf('\n'));
  const [only, another] = roots
    .flatMap((root) => [...root.querySelectorAll(CSS.escape(tag))])
    .filter((field) => markupOf(field) === markup && traitsOf(field) === traits);
  return another ? undefined : only;
}

function traitsOf(field: Element): string {
  const row = field.closest('tr,li,[role=row],[role=listitem]');
  const legend = field.closest('fieldset')?.querySelector('legend');
  const labels = labelsOf(field);
  const isNamed = labels.length > 0 || field.matches('[name],[aria-label],[placeholder]');
  const own = field.matches('input,textarea,select,:read-write') ? field.parentElement : field;
  const texts = [...labels, row, legend, isNamed ? null : own].map((part) =>
    part ? textBesideFields(part).slice(0, MAX_TEXT) : '',
  );
  return [markupOf(field), ...texts.map(oneLine)].join('\n');
}

/** One choice often changes the options of the next. */
function textBesideFields(box: Element): string {
  return [...box.querySelectorAll('select,textarea')].reduce(
    (text, field) => text.replace(field.textContent, ''),
    box.textContent,
  );
}

function markupOf(field: Element): string {
  const value = field.matches('[type=checkbox],[type=radio]') ? field.getAttribute('value') : null;
  return JSON.stringify([value, ...ATTRIBUTES.map((name) => field.getAttribute(name))]);
}
