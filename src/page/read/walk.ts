import { FRAME_MARK, formatControl } from '../../snapshot/lines.js';
import type { Shown } from '../identity.js';
import type { ReadRequest } from '../protocol.js';
import type { Refs } from '../refs.js';
import type { SensitiveFields } from '../sensitive.js';
import type { Tree } from '../tree.js';
import { contentOf, covers, hasWords } from './content.js';
import { cluesOf, describeControl } from './controls.js';
import { HoverEffects } from './hover.js';
import { Look } from './look.js';
import { nameOf, tidy, UNREAD_TAGS } from './names.js';
import { operableAs } from './operable.js';
import {
  CELL_ROLES,
  CONTROL_ROLES,
  GROUP_ROLES,
  NAMED_BY_CONTENT,
  NAMED_GROUP_ROLES,
  PICTURE_ROLES,
  roleOf,
  VALUE_ROLES,
} from './roles.js';
import { type Digest, Sheets, selectAll } from './sheets.js';
import { isClipped, isOutOfSight, type Veil, veilOf } from './sight.js';
import { gaugeOf, statesOf } from './states.js';
import { headingMark, isDataRow, isModal, itemNumbers, standsInFor } from './structure.js';
import { Writer } from './writer.js';

const DEEPEST = 700;
const MOST_ELEMENTS = 2_000_000;
/** Their children are shown only by a browser that cannot show them. */
const FALLBACK_HOLDERS = new Set(['audio', 'canvas', 'meter', 'progress', 'video']);
const DRAWN = { visibilityProperty: true };

export interface WalkTools {
  tree: Tree;
  refs: Refs;
  sensitive: SensitiveFields;
}

/** An element as the walk finds it. */
interface Place {
  element: Element;
  look: Look;
  veil: Veil;
  /** Set where the text has been given already, as the name of a control. */
  muted: boolean;
  /** Set inside a label or a control, where a press on a mere part does what a press on the whole does. */
  isPart: boolean;
  depth: number;
}

/** One pass over a document, in the order in which it is drawn. */
export class Walk {
  readonly shown: Shown[] = [];
  readonly frames: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  readonly #out = new Writer();
  readonly #sheets = new Sheets();
  readonly #hover: HoverEffects;
  readonly #captioned = new Set<Element>();
  readonly #itemMarks = new Map<Element, string>();
  /** Fields that a label may stand in for, once they have been written. */
  readonly #written = new Set<Element>();
  readonly #tools: WalkTools;
  readonly #request: ReadRequest;
  #modal: string | undefined;
  #elements = 0;

  constructor(tools: WalkTools, request: ReadRequest) {
    this.#tools = tools;
    this.#request = request;
    this.#hover = new HoverEffects(tools.tree);
  }

  read(root: Element): string {
    const { tree } = this.#tools;
    tree.bridge.survey();
    const whole = root === document.documentElement;
    const digest = this.#learnStyles(root.getRootNode() as Document | ShadowRoot);
    const outer = new Look(tree.parentOf(root) ?? root, tree);
    const above: Place = { element: root, look: outer, veil: '', muted: false, isPart: false, depth: 0 };
    this.#element(root, above, whole ? Look.ofDocument(tree, digest) : new Look(root, tree));
    // A closed list names its first options only. Read by itself, it has them all.
    if (root instanceof HTMLSelectElement && roleOf(root) === 'combobox')
      this.#out.group('', () => this.#children(above));
    if (this.#elements > MOST_ELEMENTS) this.#out.standalone('… the page has too many elements to read them all');
    this.#out.break();
    if (this.#modal && whole) this.#out.lines.unshift(`… the page is behind ${this.#modal}`);
    return this.#out.lines.join('\n');
  }

  #learnStyles(root: Document | ShadowRoot): Digest {
    const digest = this.#sheets.of(root);
    this.#hover.add(root, digest.hovering);
    for (const element of selectAll(root, digest.captioning)) this.#captioned.add(element);
    return digest;
  }

  /** Decides whether the element is read. */
  #element(element: Element, above: Place, look = above.look.of(element)): void {
    const tag = element.localName;
    if (UNREAD_TAGS.has(tag) || ++this.#elements > MOST_ELEMENTS) return;
    const awaitsHover = this.#hover.controls.has(element) && (look.box === 'none' || !look.visible || look.transparent);
    if (look.box === 'none' && !awaitsHover && tag !== 'area') return;

    const veil = veilOf(element, look, awaitsHover && !above.veil ? 'on-hover' : above.veil);
    const here: Place = { element, look, veil, muted: above.muted, isPart: above.isPart, depth: above.depth + 1 };
    if (above.depth > DEEPEST) this.#out.token('… nested too deeply to read');
    else if (!veil && isOutOfSight(element, look)) this.#outOfSight(here, above);
    else this.#inFlow(here, above);
  }

  /** Sets the element apart from its neighbours as its box does. */
  #inFlow(here: Place, above: Place): void {
    const out = this.#out;
    const role = roleOf(here.element);
    const isCell = out.inRow && CELL_ROLES.has(role);
    const gap = isCell ? 'inline' : here.element.localName === 'br' ? 'block' : here.look.box;
    if (isCell) out.token('|');
    out.gap(gap);
    this.#box(here, role, above);
    out.gap(gap);
  }

  #outOfSight(here: Place, above: Place): void {
    const { element, look } = here;
    const role = roleOf(element);
    if (CONTROL_ROLES.has(role) || element.firstElementChild || this.#tools.tree.bridge.shadowRootOf(element)) {
      this.#out.group('hidden', () => this.#box(here, role, above), true);
    } else if (look.visible && !here.muted && tidy(element.textContent)) {
      this.#out.token(formatControl('hidden', tidy(element.textContent)));
    }
  }

  /** Writes the element as a control, a frame, or the structure that its role gives it. */
  #box(here: Place, role: string, above: Place): void {
    const tag = here.element.localName;
    if (!isWithinReach(here)) this.#children(here);
    else if (CONTROL_ROLES.has(role)) this.#control(here, role);
    else if (tag === 'iframe' || tag === 'frame') this.#frame(here);
    else this.#noControl(here, role, above);
  }

  #noControl(here: Place, role: string, above: Place): void {
    const { element, look, veil } = here;
    const hoverable = this.#hover.triggers.has(element) ? 'hoverable' : '';
    const operable = operableAs(element, look, above.look, this.#tools.tree) || hoverable;
    if (operable && !(here.isPart && look.cursor !== above.look.cursor)) this.#operable(here, operable, role);
    else if (veil) this.#children(here);
    else this.#structure(here, role);
  }

  #operable(here: Place, as: string, role: string): void {
    const out = this.#out;
    if (role === 'heading') out.line(headingMark(here.element), () => this.#control(here, as));
    else if (role !== 'row' || !isDataRow(here.element)) this.#control(here, as, role);
    else {
      out.row(() => {
        this.#children(here);
        out.token('|');
        this.#control(here, as, 'written');
      });
    }
  }

  #structure(here: Place, role: string): void {
    const { element } = here;
    const out = this.#out;
    const children = (): void => this.#children(here);
    if (role === '' || role === 'cell') this.#plain(here);
    else if (role === 'heading') out.line(here.muted ? '' : headingMark(element), children);
    else if (role === 'row' && isDataRow(element)) out.row(children);
    else if (role === 'listitem') out.marked(this.#itemMarks.get(element) ?? '', children);
    else if (PICTURE_ROLES.has(role)) this.#picture(here, role);
    else if (GROUP_ROLES.has(role) || NAMED_GROUP_ROLES.has(role)) this.#group(here, role);
    else children();
  }

  #plain(here: Place): void {
    const { element } = here;
    const tag = element.localName;
    if (tag === 'ol') for (const mark of itemNumbers(element as HTMLOListElement)) this.#itemMarks.set(...mark);
    if (tag === 'label') this.#label(here);
    else if ((tag === 'ul' || tag === 'ol') && element.closest('li')) this.#out.group('', () => this.#children(here));
    else if (tag === 'legend') this.#children({ ...here, muted: this.#isNameOf(element.parentElement, here) });
    else this.#children(here);
  }

  #picture(here: Place, role: string): void {
    const name = here.muted ? '' : this.#name(here);
    if (name || role !== 'img') this.#out.token(formatControl(role, name) + gaugeOf(here.element));
    this.#children(here);
  }

  #group(here: Place, role: string): void {
    const name = this.#name(here);
    const header = formatControl(role, name);
    const modal = isModal(here.element);
    if (modal) this.#modal = header;
    const children = (): void => this.#children({ ...here, muted: false, isPart: false });
    if (name || GROUP_ROLES.has(role)) this.#out.group(modal ? `${header} modal` : header, children, true);
    else children();
  }

  #children(here: Place): void {
    const { element, look } = here;
    const { tree } = this.#tools;
    const tag = element.localName;
    if (look.skipsContent || FALLBACK_HOLDERS.has(tag)) return;
    const shadowRoot = tree.bridge.shadowRootOf(element);
    if (shadowRoot) {
      this.shadowRoots.push(shadowRoot);
      this.#learnStyles(shadowRoot);
    }
    const folded = tag === 'details' && !element.hasAttribute('open');
    const showsText = look.visible && look.legible && !here.veil && !here.muted && !folded;
    const captions = showsText && this.#captioned.has(element) ? look.generated : undefined;
    if (captions && hasWords(captions[0])) this.#out.prose(captions[0]);
    tree.eachChild(element, (child) => {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE && showsText) this.#text((child as Text).data, look);
      else if (type === Node.ELEMENT_NODE && (!folded || child.nodeName === 'SUMMARY'))
        this.#element(child as Element, here);
    });
    if (captions && hasWords(captions[1])) this.#out.prose(captions[1]);
  }

  #text(text: string, { struck, whiteSpace }: Look): void {
    const marked = struck ? text.replace(/\S(?:.*\S)?/s, '~~$&~~') : text;
    if (whiteSpace === 'collapse') this.#out.prose(marked);
    else this.#out.preformatted(marked, whiteSpace !== 'preserve-breaks');
  }

  /** `role` is the structure that its content has, or `written` when the caller has seen to the content. */
  #control(here: Place, as: string, role = ''): void {
    const { element, look, veil } = here;
    const { tree, refs, sensitive } = this.#tools;
    if (element.localName === 'input') {
      if (this.#written.has(element)) return;
      this.#written.add(element);
    }
    const control = describeControl(element, as, look, tree);
    const { name, below, text } = control;
    if (!name && !text && below === 'nothing' && !CONTROL_ROLES.has(as) && !veil && hasNoArea(element)) return;

    this.shown.push({ element, role: as, name });
    const markup =
      formatControl(as, name, refs.assign(element)) +
      statesOf(element, sensitive.has(element) && this.#request.protect) +
      (veil ? ` ${veil}` : '') +
      cluesOf(element, control, this.#request.urls);
    const inside = (): Place => ({ ...here, muted: below === 'controls', isPart: NAMED_BY_CONTENT.has(as) });
    if (below !== 'nothing' && role !== 'written') this.#out.group(markup, () => this.#structure(inside(), role));
    else if (as === 'link') this.#out.token(markup);
    else this.#out.control(markup, VALUE_ROLES.has(as));
  }

  /** A label's text is its field's name, so it is not read twice. It stands in for a field that is styled away. */
  #label(here: Place): void {
    const { control } = here.element as HTMLLabelElement;
    const standsIn = control !== null && standsInFor(control);
    if (standsIn)
      this.#control({ ...here, element: control, look: new Look(control, this.#tools.tree) }, roleOf(control));
    const isShown = standsIn || (control?.checkVisibility(DRAWN) && CONTROL_ROLES.has(roleOf(control)));
    this.#children({
      ...here,
      isPart: control !== null,
      muted: here.muted || (isShown === true && this.#isNameOf(control, here)),
    });
  }

  #frame(here: Place): void {
    const { element, veil } = here;
    if (veil || element.clientWidth < 2 || element.clientHeight < 2) return;
    this.#out.standalone(`${formatControl('iframe', this.#name(here))}${FRAME_MARK}${this.frames.length}`);
    this.frames.push(element);
  }

  #name({ element, look }: Place): string {
    return nameOf(element, look, false, this.#tools.tree);
  }

  #isNameOf(named: Element | null, { element, look }: Place): boolean {
    if (!named) return false;
    const { tree } = this.#tools;
    const { text, vast } = contentOf(element, look, tree);
    const name = nameOf(named, new Look(named, tree), false, tree);
    return !vast && name !== '' && covers(name, text);
  }
}

/** Whether a person can see the element, or can at least get a press through to it. */
function isWithinReach({ element, look, veil }: Place): boolean {
  if (veil === 'on-hover') return true;
  if (!look.visible || isClipped(veil)) return false;
  if (veil === '') return true;
  return getComputedStyle(element).pointerEvents !== 'none' && element.getAttribute('aria-hidden') !== 'true';
}

function hasNoArea(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width === 0 || height === 0;
}
