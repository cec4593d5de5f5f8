import { quote } from '../../snapshot/escape.js';
import { FRAME_MARK, formatControl } from '../../snapshot/lines.js';
import type { Shown } from '../identity.js';
import type { ReadRequest } from '../protocol.js';
import type { Refs } from '../refs.js';
import type { SensitiveFields } from '../sensitive.js';
import type { Tree } from '../tree.js';
import { describeControl, operableAs } from './controls.js';
import { authoredName, contentOf, fallbackName, hintOf } from './names.js';
import { CONTROL_ROLES, GROUP_ROLES, NAMED_GROUP_ROLES, roleOf } from './roles.js';
import { statesOf } from './states.js';
import { Writer } from './writer.js';

const UNREAD = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'defs', 'desc', 'metadata']);
const DEEPEST = 700;
const MOST_ELEMENTS = 2_000_000;

export interface WalkTools {
  tree: Tree;
  refs: Refs;
  sensitive: SensitiveFields;
}

/** What an element hands down to its children. */
interface Inherited {
  visible: boolean;
  pointer: boolean;
  preformatted: boolean;
  depth: number;
}

/** One pass over a document, in the order in which it is drawn. */
export class Walk {
  readonly shown: Shown[] = [];
  readonly frames: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  readonly #out = new Writer();
  readonly #tools: WalkTools;
  readonly #request: ReadRequest;
  #elements = 0;

  constructor(tools: WalkTools, request: ReadRequest) {
    this.#tools = tools;
    this.#request = request;
  }

  read(root: Element): string {
    this.#element(root, { visible: true, pointer: false, preformatted: false, depth: 0 });
    if (this.#elements > MOST_ELEMENTS) this.#out.standalone('… the page has too many elements to read them all');
    this.#out.break();
    return this.#out.lines.join('\n');
  }

  #element(element: Element, above: Inherited): void {
    const tag = element.localName;
    if (UNREAD.has(tag) || ++this.#elements > MOST_ELEMENTS) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    const out = this.#out;
    if (above.depth > DEEPEST) {
      out.token('… nested too deeply to read');
      return;
    }

    const inline = display === 'inline' || display === 'contents';
    const block = !inline && !display.startsWith('inline');
    if (block && style.contentVisibility === 'hidden') return;
    const here: Inherited = {
      visible: style.visibility === 'visible',
      pointer: style.cursor === 'pointer',
      preformatted: block ? style.whiteSpaceCollapse !== 'collapse' : above.preformatted,
      depth: above.depth + 1,
    };
    const role = here.visible ? roleOf(element) : '';
    const isCell = role.endsWith('cell') || role.endsWith('header');
    if (isCell) out.token('|');
    else if (block || tag === 'br') out.break();
    else if (!inline) out.prose(' ');

    const operable = CONTROL_ROLES.has(role)
      ? role
      : here.visible && operableAs(element, style, here.pointer && !above.pointer, this.#tools.tree);
    if (tag === 'iframe' || tag === 'frame') this.#frame(element, here);
    else if (operable) this.#control(element, operable, role, here);
    else this.#structure(element, role, here);

    if (block && !isCell) out.break();
    else if (!inline) out.prose(' ');
  }

  #structure(element: Element, role: string, here: Inherited): void {
    const out = this.#out;
    const children = (): void => this.#children(element, here);
    if (role === '') {
      if (element instanceof HTMLLabelElement) this.#label(element, here);
      else if (element.matches('li ul,li ol')) out.group('', children);
      else children();
    } else if (role === 'heading') {
      const level = Number(element.getAttribute('aria-level') ?? element.localName[1]) || 2;
      out.line(`${'#'.repeat(Math.min(Math.max(level, 1), 6))} `, children);
    } else if (role === 'row' && !element.querySelector('table')) {
      out.line('', children, true);
    } else if (role === 'img' || role === 'progressbar' || role === 'meter') {
      const name = this.#name(element);
      const value = element.getAttribute('aria-valuenow') ?? element.getAttribute('value');
      if (name || role !== 'img') out.token(formatControl(role, name) + (value ? ` value=${quote(value)}` : ''));
      children();
    } else if (GROUP_ROLES.has(role) || NAMED_GROUP_ROLES.has(role)) {
      const name = this.#name(element);
      const modal = element.matches(':modal,[aria-modal=true]') ? ' modal' : '';
      if (name || GROUP_ROLES.has(role)) out.group(formatControl(role, name) + modal, children, true);
      else children();
    } else {
      children();
    }
  }

  #children(element: Element, here: Inherited): void {
    const { tree } = this.#tools;
    const shadowRoot = tree.bridge.shadowRootOf(element);
    if (shadowRoot) this.shadowRoots.push(shadowRoot);
    const tag = element.localName;
    if (tag === 'video' || tag === 'audio' || tag === 'canvas') return;
    const folded = element instanceof HTMLDetailsElement && !element.open;
    tree.eachChild(element, (child) => {
      if (folded && child.nodeName !== 'SUMMARY') return;
      if (child.nodeType === Node.ELEMENT_NODE) this.#element(child as Element, here);
      else if (child.nodeType !== Node.TEXT_NODE || !here.visible) return;
      else if (here.preformatted) this.#out.preformatted((child as Text).data);
      else this.#out.prose((child as Text).data);
    });
  }

  #control(element: Element, as: string, role: string, here: Inherited): void {
    const { tree, refs, sensitive } = this.#tools;
    const { name, open, text } = describeControl(element, as, tree);
    this.shown.push({ element, role: as, name });
    let markup = formatControl(as, name, refs.assign(element));
    markup += statesOf(element, sensitive.has(element) && this.#request.protect);
    if (text && !name.includes(text)) markup += ` text=${quote(text)}`;
    const address = as === 'link' && (this.#request.urls || !name) ? element.getAttribute('href') : null;
    if (address) markup += ` url=${quote(URL.parse(address, element.baseURI)?.href ?? address)}`;
    const hint = name || text || open || address ? '' : hintOf(element);
    if (hint) markup += ` hint=${quote(hint)}`;

    if (!open) this.#out.token(markup);
    else if (role === 'row') {
      const write = (): void => {
        this.#children(element, here);
        this.#out.token(`| ${markup}`);
      };
      this.#out.line('', write, true);
    } else this.#out.group(markup, () => this.#structure(element, as === role ? '' : role, here));
  }

  /** A label's text is its control's name, so it is not read twice. It stands in for a control that is hidden. */
  #label(label: HTMLLabelElement, here: Inherited): void {
    const { control } = label;
    if (!control || !here.visible) {
      this.#children(label, here);
      return;
    }
    const hidden = !control.checkVisibility({ visibilityProperty: true });
    const standsIn = hidden && control.matches('[type=checkbox],[type=radio],[type=file]');
    if (standsIn) this.#control(control, roleOf(control), '', here);
    const { text } = contentOf(label, this.#tools.tree);
    const named = (standsIn || !hidden) && this.#name(control).includes(text);
    if (!named || label.querySelector('a[href],button')) this.#children(label, here);
    else if (!hidden && label.contains(control)) this.#element(control, here);
  }

  #frame(frame: Element, here: Inherited): void {
    if (!here.visible || frame.clientWidth < 2 || frame.clientHeight < 2) return;
    this.#out.standalone(`${formatControl('iframe', this.#name(frame))}${FRAME_MARK}${this.frames.length}`);
    this.frames.push(frame);
  }

  #name(element: Element): string {
    return authoredName(element, this.#tools.tree) || fallbackName(element);
  }
}
