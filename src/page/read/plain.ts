import type { ComposedTree } from '../composed-tree.js';
import type { Control } from './controls.js';
import type { StyleInfo } from './style-info.js';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const PLAIN_TAGS =
  words(`a abbr article aside b bdi bdo blockquote body br button caption cite code col colgroup data dd
  del dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hgroup hr i ins kbd li main mark nav ol p pre q s
  samp section small span strong sub sup table tbody td tfoot th thead time tr u ul var wbr`);
const PLAIN_ROLES = words(`banner button cell columnheader complementary contentinfo grid gridcell heading link listitem
  main navigation region row rowheader table`);

/**
 * Whether what a reading makes of the element is decided by its markup, its ancestors' and the style sheets alone, so
 * that `ChangeTracker` sees every change to it. Anything that has a value, is placed by coordinates, has a listener or
 * takes its name from elsewhere is not. This lists what is known to be safe, so what is new counts as unsafe.
 */
export function isPlain(element: Element, info: StyleInfo, { hooks }: ComposedTree): boolean {
  if (!info.followsMarkup) return false;
  // The value of a hidden field helps to tell its row from others.
  if (info.box === 'none') return info.tag !== 'area' && info.tag !== 'input' && !element.querySelector('input');
  if (!PLAIN_TAGS.has(info.tag) || info.transparent) return false;
  if (info.position === 'absolute' || info.position === 'fixed') return false;
  if (info.role !== '' && (!PLAIN_ROLES.has(info.role) || element.hasAttribute('aria-labelledby'))) return false;
  if (info.role === 'link' || info.role === 'button') return true;
  const { press, drop, drag, edit } = info.markupActions;
  return !(press || drop || drag || edit || hooks.knowsOf(element));
}

/** The same for a control, whose content is not walked. A label elsewhere can name a button that has an id. */
export function isPlainControl(element: Element, info: StyleInfo, control: Control, tree: ComposedTree): boolean {
  const isSimple = control.role === 'link' ? info.tag === 'a' : control.role === 'button' && !element.id;
  if (!isSimple || !control.name || control.below !== 'nothing' || control.icons?.length) return false;
  return holdsPlainText(element, info, tree);
}

function holdsPlainText(parent: Element, info: StyleInfo, tree: ComposedTree): boolean {
  if (info.mayHideText) return false;
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
    const own = info.of(child);
    if (!isPlain(child, own, tree) || child.hasAttribute('aria-labelledby')) return false;
    if (!holdsPlainText(child, own, tree)) return false;
  }
  return true;
}
