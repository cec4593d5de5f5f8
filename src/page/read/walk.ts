import { FRAME_MARK, formatControl } from '../../snapshot/lines.js';
import type { Shown } from '../identity.js';
import type { ReadRequest } from '../protocol.js';
import type { Refs } from '../refs.js';
import type { SensitiveFields } from '../sensitive.js';
import type { Tree } from '../tree.js';
import { eachChild, stepsFor } from './children.js';
import { hasWords } from './content.js';
import { cluesOf, describeControl, isNameOf, kindOfControl } from './controls.js';
import { InlineSpacing } from './inline-spacing.js';
import { Agenda, Budget, DEEPEST, DEEPEST_BY_RECURSION } from './limits.js';
import { nameOf, tidy, UNREAD_TAGS } from './names.js';
import { operableAs } from './operable.js';
import * as roles from './roles.js';
import { gaugeOf, statesOf } from './states.js';
import { headingMark, isModal, itemNumbers, standsInFor } from './structure.js';
import { StyleInfo } from './style-info.js';
import { Styles } from './styles.js';
import { Tables } from './tables.js';
import { hasNoArea, isOutOfSight, isWithinReach, type Visibility, visibilityOf } from './visibility.js';
import { SnapshotWriter } from './writer.js';

/** Their children are shown only by a browser that cannot show them. */
const FALLBACK_HOLDERS = new Set(['audio', 'canvas', 'meter', 'progress', 'video']);

export interface WalkTools {
  tree: Tree;
  refs: Refs;
  sensitive: SensitiveFields;
}

/** An element as the walk finds it. */
interface Place {
  element: Element;
  look: StyleInfo;
  visibility: Visibility;
  /** Set where the text has been given already, as the name of a control. */
  muted: boolean;
  /** Set inside a label or a control, where a press on a mere part does what a press on the whole does. */
  isPart: boolean;
  depth: number;
}

/** One pass over a document, in the order in which it is drawn. */
export class DomWalker {
  readonly shown: Shown[] = [];
  readonly frames: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  /** The line at which the element that the address points to begins. */
  targetLine: number | undefined;
  readonly #target = location.hash ? document.querySelector(':target') : null;
  readonly #out = new SnapshotWriter();
  readonly #spacing = new InlineSpacing();
  readonly #budget = new Budget();
  readonly #agenda = new Agenda();
  readonly #styles: Styles;
  readonly #tables = new Tables();
  readonly #itemMarks = new Map<Element, string>();
  /** Fields that a label may stand in for, once they have been written. */
  readonly #written = new Set<Element>();
  readonly #tools: WalkTools;
  readonly #request: ReadRequest;
  #modal: string | undefined;

  constructor(tools: WalkTools, request: ReadRequest) {
    this.#tools = tools;
    this.#request = request;
    this.#styles = new Styles(tools.tree);
  }

  read(root: Element): string {
    const { tree } = this.#tools;
    tree.bridge.survey();
    const whole = root === document.documentElement;
    const digest = this.#styles.learn(root.getRootNode() as Document | ShadowRoot);
    const outer = new StyleInfo(tree.parentOf(root) ?? root, tree);
    const look = whole ? StyleInfo.ofDocument(tree, digest) : new StyleInfo(root, tree);
    const above: Place = { element: root, look: outer, visibility: '', muted: false, isPart: false, depth: 0 };
    this.#element(root, above, look);
    // A closed list names its first options only. Read by itself, it has them all.
    if (look.tag === 'select' && look.role === 'combobox') this.#out.group('', () => this.#children(above));
    if (this.#budget.cut) this.#out.standalone(this.#budget.cut);
    this.#out.break();
    if (this.#modal && whole) this.#out.lines.unshift(`… the page is behind ${this.#modal}`);
    return this.#out.lines.join('\n');
  }

  /** Decides whether the element is read. */
  #element(element: Element, above: Place, look = above.look.of(element)): void {
    if (element === this.#target) this.targetLine = this.#out.lines.length;
    if (UNREAD_TAGS.has(look.tag)) return;
    const isUnseen = look.box === 'none' || !look.visible || look.transparent;
    const awaitsHover = isUnseen && this.#styles.hover.controls.has(element);
    if (look.box === 'none' && !awaitsHover && look.tag !== 'area') return;

    const visibility = visibilityOf(element, look, awaitsHover && !above.visibility ? 'on-hover' : above.visibility);
    const here: Place = { element, look, visibility, muted: above.muted, isPart: above.isPart, depth: above.depth + 1 };
    if (above.depth > DEEPEST) this.#out.standalone('… nested too deeply to read');
    else if (!visibility && isOutOfSight(element, look)) this.#outOfSight(here, above);
    else if (look.box === 'inline' && look.role === '' && look.tag !== 'br') this.#inText(here, above);
    else this.#apart(here, above);
  }

  #inText(here: Place, above: Place): void {
    this.#spacing.enter(here.element);
    this.#box(here, above);
    this.#spacing.leave(here.element);
  }

  /** Sets the element apart from its neighbours as its box does. */
  #apart(here: Place, above: Place): void {
    const { role, tag, box } = here.look;
    const isCell = this.#out.inRow && roles.CELL_ROLES.has(role);
    const gap = isCell ? 'inline' : tag === 'br' ? 'block' : box;
    if (isCell) this.#out.token(this.#tables.barsBefore(here.element));
    this.#out.gap(gap);
    this.#spacing.part();
    this.#box(here, above);
    this.#spacing.part();
    this.#out.gap(gap);
  }

  #outOfSight(here: Place, above: Place): void {
    const { element, look } = here;
    const modal = this.#modal;
    if (roles.CONTROL_ROLES.has(look.role) || element.firstElementChild || look.shadowRoot) {
      this.#out.group('hidden', () => this.#box(here, above), true);
    } else if (look.visible && !here.muted) {
      const text = tidy(this.#budget.admit(element.textContent));
      if (text) this.#out.token(formatControl('hidden', text));
    }
    this.#modal = modal;
  }

  /** Writes the element as a control, a frame, or the structure that its role gives it. */
  #box(here: Place, above: Place): void {
    const { element, look, visibility } = here;
    if (!isWithinReach(element, look, visibility)) this.#children(here);
    else if (roles.CONTROL_ROLES.has(look.role)) this.#control(here, look.role);
    else if (look.tag === 'iframe' || look.tag === 'frame') this.#frame(here);
    else {
      const hoverable = this.#styles.hover.triggers.has(element) ? 'hoverable' : '';
      const operable = operableAs(element, look, above.look, this.#tools.tree) || hoverable;
      if (operable && !(here.isPart && look.cursor !== above.look.cursor)) this.#operable(here, operable, look.role);
      else if (visibility) this.#children(here);
      else this.#structure(here, look.role);
    }
  }

  #operable(here: Place, as: string, role: string): void {
    const out = this.#out;
    if (role === 'heading') out.line(headingMark(here.element), () => this.#control(here, as));
    else if (role !== 'row' || !this.#tables.isDataRow(here.element)) this.#control(here, as, role);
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
    if (here.look.tag === 'table') this.#tables.enter(element as HTMLTableElement);
    if (role === '' || role === 'cell') this.#plain(here);
    else if (role === 'heading') out.line(here.muted ? '' : headingMark(element), children);
    else if (role === 'row' && this.#tables.isDataRow(element)) out.row(children);
    else if (role === 'listitem') out.marked(this.#itemMarks.get(element) ?? '', children);
    else if (roles.PICTURE_ROLES.has(role)) this.#picture(here, role);
    else if (roles.GROUP_ROLES.has(role) || roles.NAMED_GROUP_ROLES.has(role)) this.#group(here, role);
    else children();
  }

  #plain(here: Place): void {
    const { element, look } = here;
    const { tag } = look;
    if (tag === 'ol') for (const mark of itemNumbers(element as HTMLOListElement)) this.#itemMarks.set(...mark);
    const control = tag === 'label' && (element as HTMLLabelElement).control;
    if (control) this.#label(here, control);
    else if ((tag === 'ul' || tag === 'ol') && element.closest('li')) this.#out.group('', () => this.#children(here));
    else if (tag === 'legend')
      this.#children({ ...here, muted: isNameOf(element.parentElement, element, look, this.#tools.tree) });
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
    const modal = isModal(here.element, role);
    if (modal) this.#modal = header;
    const children = (): void => this.#children({ ...here, muted: false, isPart: false });
    if (name || roles.GROUP_ROLES.has(role)) this.#out.group(modal ? `${header} modal` : header, children, true);
    else children();
  }

  #children(here: Place): void {
    const { element, look } = here;
    if (look.skipsContent || FALLBACK_HOLDERS.has(look.tag)) return;
    if (look.shadowRoot) {
      this.shadowRoots.push(look.shadowRoot);
      this.#styles.learn(look.shadowRoot);
    }
    const folded = look.tag === 'details' && !element.hasAttribute('open');
    const showsText = look.visible && look.legible && !here.visibility && !here.muted && !folded;
    const captions = showsText && this.#styles.captioned.has(element) ? look.generated : undefined;
    const onText = (text: string): void => {
      if (showsText && text) this.#text(text, look);
    };
    const onElement = (child: Element): void => {
      if ((!folded || child.localName === 'summary') && this.#budget.admitsElement()) this.#element(child, here);
    };
    if (captions && hasWords(captions[0])) onText(captions[0]);
    if (here.depth < DEEPEST_BY_RECURSION) eachChild(element, look, onText, onElement);
    else this.#agenda.run([...stepsFor(element, look, onText, onElement), () => this.#out.gap(look.box)]);
    if (captions && hasWords(captions[1])) onText(captions[1]);
  }

  #text(given: string, { struck, whiteSpace }: StyleInfo): void {
    const text = this.#spacing.before(given) + this.#budget.admit(given);
    const marked = struck ? text.replace(/\S(?:.*\S)?/s, '~~$&~~') : text;
    if (whiteSpace === 'collapse') this.#out.prose(marked);
    else this.#out.preformatted(marked, whiteSpace !== 'preserve-breaks');
  }

  /** `role` is the structure that its content has, or `written` when the caller has seen to the content. */
  #control(here: Place, as: string, role = ''): void {
    const { element, look, visibility } = here;
    const { tree, refs, sensitive } = this.#tools;
    if (look.tag === 'input') {
      if (this.#written.has(element)) return;
      this.#written.add(element);
    }
    const control = describeControl(element, as, look, tree);
    const { name, below, text } = control;
    if (!name && !text && below === 'nothing' && !roles.CONTROL_ROLES.has(as) && !visibility && hasNoArea(element))
      return;

    this.shown.push({ element, role: as, name });
    const states =
      statesOf(element, sensitive.has(element) && this.#request.protect) + (visibility && ` ${visibility}`);
    const markup = this.#budget.admit(
      formatControl(as, name, refs.assign(element)) + states + cluesOf(element, control, this.#request.urls),
    );
    const inside = (): Place => ({ ...here, muted: below === 'controls', isPart: roles.NAMED_BY_CONTENT.has(as) });
    if (below !== 'nothing' && role !== 'written') this.#out.group(markup, () => this.#structure(inside(), role));
    else this.#out.control(markup, kindOfControl(as));
  }

  /** A label's text is its field's name, so it is not read twice. It stands in for a field that is styled away. */
  #label(here: Place, control: Element): void {
    const { tree } = this.#tools;
    const look = new StyleInfo(control, tree);
    const standsIn = standsInFor(control);
    if (standsIn) this.#control({ ...here, element: control, look }, look.role);
    const isShown = standsIn || (look.visible && control.checkVisibility() && roles.CONTROL_ROLES.has(look.role));
    const muted = here.muted || (isShown && isNameOf(control, here.element, here.look, tree));
    this.#children({ ...here, isPart: true, muted });
  }

  #frame(here: Place): void {
    const { element, visibility } = here;
    if (visibility || element.clientWidth < 2 || element.clientHeight < 2) return;
    this.#out.standalone(`${formatControl('iframe', this.#name(here))}${FRAME_MARK}${this.frames.length}`);
    this.frames.push(element);
  }

  #name({ element, look }: Place): string {
    return this.#budget.admit(nameOf(element, look, false, this.#tools.tree));
  }
}
