import { FRAME_MARK, formatControl } from '../../snapshot/lines.js';
import { type Editor, editorsIn, surfaceOf } from '../editors/detect.js';
import type { ReadRequest } from '../protocol.js';
import type { BlockCache } from './block-cache.js';
import { BlockReuse } from './block-reuse.js';
import { tableInCanvas, writeCanvasTable } from './canvas-table.js';
import { eachChild, stepsFor } from './children.js';
import { regionOf } from './clipping.js';
import { takesPresses } from './content.js';
import { type Control, describeControl, isNameOf, kindOfControl } from './controls.js';
import { describeOverlay, fillsViewport } from './cover.js';
import { childrenAsDrawn } from './drawn-order.js';
import { EditorBlocks, isEditorPart } from './editor-blocks.js';
import { type Emphasis, emphasisAmong } from './emphasis.js';
import { Grids } from './grids.js';
import { InlineSpacing } from './inline-spacing.js';
import { Budget, DEEPEST, DEEPEST_BY_RECURSION, DepthFirstScheduler } from './limits.js';
import { nameOf, tidy, UNREAD_TAGS } from './names.js';
import { isAnnouncer, isBareEdge, isValueHolder, repeatsOwner, repeatsRole } from './noise.js';
import { operableAs, wrapsControls } from './operable.js';
import { describeEmbed, describePicture, holdsDocument } from './pictures.js';
import { type Place, placeBelow, topPlace } from './place.js';
import * as roles from './roles.js';
import { pageRespondsToScrolling } from './scrollable.js';
import { MEANINGFUL } from './sheets.js';
import { ShownControls, type WalkTools } from './shown-controls.js';
import { SplitRows } from './split-rows.js';
import { flatDepth, headingMark, isModal, itemNumbers, standsInFor } from './structure.js';
import { StyleInfo } from './style-info.js';
import { Styles } from './styles.js';
import { FILLED_CELL, isInCell, Tables } from './tables.js';
import { moreSign } from './virtual.js';
import { isOutOfSight, isWithinReach, visibilityOf } from './visibility.js';
import { SnapshotWriter } from './writer.js';

/** Their children are shown only by a browser that cannot show them. */
const FALLBACK_HOLDERS = new Set(['audio', 'canvas', 'meter', 'progress', 'video']);
const BAR_ROLES = new Set(['menubar', 'tablist', 'toolbar']);

/** One pass over a document, in the order in which it is drawn. */
export class DomWalker {
  readonly controls: ShownControls;
  readonly frames: Element[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  /** The line at which the element that the URL points to begins. */
  targetLine: number | undefined;
  readonly #target = location.hash ? document.querySelector(':target') : null;
  readonly #out = new SnapshotWriter();
  readonly #spacing = new InlineSpacing(() => this.#reuse?.doubt());
  readonly #budget = new Budget();
  readonly #agenda = new DepthFirstScheduler();
  readonly #styles: Styles;
  readonly #editorBlocks: EditorBlocks;
  readonly #tables = new Tables();
  readonly #grids = new Grids(() => this.#reuse?.doubt());
  readonly #emphasis = new Map<Element, Emphasis>();
  /** The cell without a role that is being written. */
  #plainCell: Element | undefined;
  readonly #splitRows = new SplitRows();
  readonly #itemMarks = new Map<Element, string>();
  /** Fields that a label may stand in for, once they have been written. */
  readonly #written = new Set<Element>();
  /** Parts of a control whose text is not in its name. */
  readonly #unsaid = new Set<Element>();
  /** Code editors and terminals, by their boxes. */
  readonly #editors = new Map<Element | undefined, Editor>();
  readonly #tools: WalkTools;
  readonly #cache: BlockCache | undefined;
  #reuse: BlockReuse | undefined;
  #modal: string | undefined;
  #mayBeCovered = false;

  /** `cache` is for a whole reading, which then walks only what can have changed since the last. */
  constructor(tools: WalkTools, request: ReadRequest, cache?: BlockCache) {
    this.#tools = tools;
    this.#cache = cache;
    this.#styles = new Styles(tools.tree);
    this.controls = new ShownControls(tools, request, this.#styles.hover);
    this.#editorBlocks = new EditorBlocks(this.#out, this.controls);
  }

  read(given: Element): string {
    const root = surfaceOf(given);
    for (const editor of editorsIn(root.getRootNode() as ParentNode)) this.#editors.set(editor.box, editor);
    const { tree } = this.#tools;
    tree.hooks.survey();
    const whole = root === document.documentElement;
    const { digest, index } = this.#styles.learn(root.getRootNode() as Document | ShadowRoot);
    const outer = new StyleInfo(tree.parentOf(root) ?? root, tree);
    const singled = whole ? StyleInfo.singleOut(digest, index) : undefined;
    const info = whole ? StyleInfo.ofDocument(tree, singled) : new StyleInfo(root, tree);
    const outputs = { writer: this.#out, controls: this.controls.all, budget: this.#budget };
    const findings = { digest, singled, hover: this.#styles.hover, special: [this.#target, ...this.#editors.keys()] };
    this.#reuse = this.#cache && BlockReuse.start(this.#cache, tree, outputs, findings);
    const above = topPlace(root, outer);
    this.#element(root, above, info);
    // A closed list names its first options only. Read by itself, it has them all.
    if (info.tag === 'select' && info.role === 'combobox') this.#out.group('', () => this.#children(above));
    if (this.#budget.cut) this.#out.standalone(this.#budget.cut);
    this.#out.break();
    if (whole) this.#wholePage(root);
    return this.#out.lines.join('\n');
  }

  /** What is said of the page as a whole: that it scrolls, and what it is behind. */
  #wholePage(root: Element): void {
    const { tree, refs } = this.#tools;
    const { lines } = this.#out;
    if (pageRespondsToScrolling(tree)) {
      const ref = refs.assign(root);
      const more = moreSign(root, ref);
      lines.unshift(formatControl('scrollable', 'page', ref));
      if (more) lines.push(more);
    }
    const cover = this.#modal ?? (this.#mayBeCovered ? describeOverlay(tree) : undefined);
    if (cover) lines.unshift(`… the page is behind ${cover}`);
  }

  /** Decides whether the element is read. */
  #element(element: Element, above: Place, info = above.info.of(element)): void {
    if (element === this.#target) this.targetLine = this.#out.lines.length;
    // A script can put elements inside a <script>, where the page's own framework leaves them alone.
    if (UNREAD_TAGS.has(info.tag) && !(info.tag === 'script' && element.firstElementChild)) return;
    if (info.role === 'row' && element.hasAttribute('aria-rowindex')) {
      // Another part of the row may come or go anywhere in the grid.
      this.#reuse?.doubt();
      if (this.#splitRows.isTaken(element)) return;
    }
    const isUnseen = info.box === 'none' || !info.visible || info.transparent;
    const awaitsHover = isUnseen ? this.#styles.hover.controls.has(element) : this.#styles.hover.offScreen.has(element);
    if (info.box === 'none' && !awaitsHover && info.tag !== 'area') {
      this.#reuse?.admitHidden(element, info);
      return;
    }

    const visibility = visibilityOf(element, info, awaitsHover && !above.visibility ? 'on-hover' : above.visibility);
    const here = placeBelow(above, element, info, visibility, this.#tools.tree);
    if (here.muted && this.#unsaid.has(element)) here.muted = false;
    const isPlaced = info.position === 'fixed' || info.position === 'absolute';
    this.#mayBeCovered ||= isPlaced && info.visible && fillsViewport(element.getBoundingClientRect());
    const isParked = !visibility && isOutOfSight(element, info, above.isPinned);
    // A row keeps all of its cells, or its columns would shift.
    const isJudged =
      !visibility && !isParked && !(this.#out.inRow && (above.holdsCells || roles.CELL_ROLES.has(info.role)));
    if (isJudged && above.region) here.region = regionOf(element, info, above.region, this.#tools.tree);
    const reuse = this.#reuse?.admit(here, above) && this.#reuse;
    if (above.depth > DEEPEST) this.#out.standalone('… nested too deeply to read');
    else if (isParked || (above.region && !here.region)) this.#outOfSight({ ...here, region: undefined }, above);
    else if (this.#emphasis.has(element)) this.#emphasized(here, above);
    else if (info.box === 'inline' && info.role === '' && info.tag !== 'br' && !this.#isOfGrid(here, above))
      this.#inText(here, above);
    else if (reuse && info.box === 'block' && !above.isSentence) this.#block(reuse, here, above);
    else this.#apart(here, above);
  }

  #emphasized(here: Place, above: Place): void {
    this.#reuse?.doubt();
    const isBlock = here.info.box === 'block' && !above.isSentence && !this.#out.isOneLine;
    this.#out.annotated(`(${this.#emphasis.get(here.element)})`, isBlock, () => this.#apart(here, above));
  }

  /** Whether an element with no box of its own is a cell or a row all the same. */
  #isOfGrid(here: Place, above: Place): boolean {
    return above.holdsCells || (here.info.isContents && this.#isPlainRow(here));
  }

  #isPlainRow({ element, info, muted, isRichText }: Place): boolean {
    return !muted && !isRichText && !this.#out.isOneLine && this.#grids.isRow(element, info);
  }

  #block(reuse: BlockReuse, here: Place, above: Place): void {
    // The number of a list's item depends on those before it.
    if (this.#out.inRow || this.#itemMarks.has(here.element)) this.#apart(here, above);
    else {
      this.#out.break();
      this.#spacing.part();
      reuse.write(here.element, above, () => this.#apart(here, above));
    }
  }

  #inText(here: Place, above: Place): void {
    this.#spacing.enter(here.element);
    this.#box(here, above);
    this.#spacing.leave(here.element);
  }

  /** Sets the element apart from its neighbours as its box does. */
  #apart(here: Place, above: Place): void {
    const { role, tag, box } = here.info;
    const isCell = above.holdsCells || (this.#out.inRow && roles.CELL_ROLES.has(role) && !isInCell(here.element, tag));
    if (above.holdsCells) this.#plainCell = here.element;
    const gap = isCell ? 'inline' : tag === 'br' ? 'block' : above.isSentence && box === 'block' ? 'inline-block' : box;
    if (isCell) this.#out.token(this.#tables.barsBefore(here.element));
    this.#out.gap(gap);
    this.#spacing.part();
    this.#box(here, above);
    const order = (tag === 'th' || role === 'columnheader') && here.element.ariaSort?.match(/^(?:a|de)scending$/);
    if (order) this.#out.token(`(sorted ${order})`);
    this.#spacing.part();
    this.#out.gap(gap);
  }

  #outOfSight(here: Place, above: Place): void {
    const { element, info } = here;
    const modal = this.#modal;
    const isInFlow = info.box === 'block' && info.position !== 'absolute' && info.position !== 'fixed';
    if (isInFlow || roles.CONTROL_ROLES.has(info.role) || element.firstElementChild || info.shadowRoot) {
      const write = (): void => this.#box(here, above);
      if (this.#out.isOneLine && above.region) this.#out.bracketed('hidden', write);
      else this.#out.continuedGroup('hidden', write);
    } else if (info.visible && !here.muted && !this.#namesShownField(here)) {
      const text = tidy(this.#budget.admit(element.textContent));
      if (text) this.#out.token(formatControl('hidden', text));
    }
    this.#modal = modal;
  }

  /** Writes the element as a control, a frame, or the structure that its role gives it. */
  #box(here: Place, above: Place): void {
    const { element, info, visibility } = here;
    const editor = visibility ? undefined : this.#editors.get(element);
    if (!isWithinReach(element, info, visibility)) this.#children(here);
    else if (editor) this.#editor(here, editor);
    else if (info.role === 'treeitem') this.#out.indented(flatDepth(element), () => this.#control(here, info.role));
    else if (roles.CONTROL_ROLES.has(info.role)) this.#control(here, info.role);
    else if (holdsDocument(element, info.tag)) this.#frame(here);
    else if (isEditorPart(here)) {
      const isWritten = this.#editorBlocks.writePart(here, this.#itemMarks.get(element), () => this.#children(here));
      if (!isWritten) this.#structure(here, info.role);
    } else if (info.tag === 'embed' && !visibility)
      this.#out.token(describeEmbed(element as HTMLEmbedElement, this.#name(here)));
    else {
      const operable = operableAs(element, info, above.info, this.#tools.tree) || this.#hoverable(here);
      const isMerePart = here.isPart && info.cursor !== above.info.cursor && !takesPresses(element, this.#tools.tree);
      if (operable && !isMerePart) this.#operable(here, operable, info.role);
      else if (visibility) this.#children(here);
      else this.#structure(here, info.role);
    }
  }

  #editor(here: Place, editor: Editor): void {
    const { tree } = this.#tools;
    const { markup, lines, widgets } = this.controls.addEditor(editor);
    this.#out.group(this.#budget.admit(markup), () => {
      for (const line of lines) this.#out.standalone(this.#budget.admit(line));
    });
    for (const widget of widgets) this.#element(widget, { ...here, muted: false }, new StyleInfo(widget, tree));
  }

  /** A wrapper that only gives a control its tooltip needs no ref, since a hover on the control shows that too. */
  #hoverable({ element, info }: Place): string {
    const { triggers, menus } = this.#styles.hover;
    if (!triggers.has(element)) return '';
    return menus.has(element) || !wrapsControls(element, info, this.#tools.tree) ? 'hoverable' : '';
  }

  #operable(here: Place, as: string, role: string): void {
    const out = this.#out;
    if (role === 'heading') out.line(here.muted ? '' : headingMark(here.element), () => this.#control(here, as));
    else {
      const row = as === 'scrollable' && role !== 'row' ? undefined : this.#asRow(here, role);
      if (!row) this.#control(here, as, role);
      else {
        this.#row(row, () => {
          this.#cells(row);
          out.token('|');
          this.#control(row, as, 'written');
        });
      }
    }
  }

  /** The element as a row of data, if it is one. */
  #asRow(here: Place, role: string): Place | undefined {
    if (role === 'row') return this.#tables.isDataRow(here.element) ? here : undefined;
    return (role === '' || role === 'listitem') && this.#isPlainRow(here) ? { ...here, holdsCells: true } : undefined;
  }

  #structure(here: Place, role: string): void {
    const { element } = here;
    const out = this.#out;
    const children = (): void => this.#children(here);
    if (here.info.tag === 'table' && out.inRow && !element.querySelector(FILLED_CELL)) return;
    const hasSpans = here.info.tag === 'table' && this.#tables.enter(element as HTMLTableElement);
    if (hasSpans) this.#cache?.dropInside(element);
    const row = this.#asRow(here, role);
    if (row) this.#row(row, () => this.#cells(row), element.ariaSelected === 'true');
    else if (role === '' || role === 'cell') this.#plain(here);
    else if (role === 'heading') out.line(here.muted ? '' : headingMark(element), children);
    else if (role === 'listitem') out.marked(this.#itemMarks.get(element) ?? '', children);
    else if (roles.PICTURE_ROLES.has(role)) this.#picture(here, role);
    else if (roles.GROUP_ROLES.has(role) || roles.NAMED_GROUP_ROLES.has(role)) this.#group(here, role);
    else children();
    if (hasSpans) this.#cache?.dropInside(element);
  }

  /** A row that has a ref says that it is selected after the ref. */
  #row({ element }: Place, write: () => void, isSelected = false): void {
    const depth = flatDepth(element);
    const row = (): void => this.#out.row(write);
    const marked = isSelected ? (): void => this.#out.annotated('(selected)', true, row) : row;
    if (depth === 0) marked();
    else this.#out.indented(depth, marked);
  }

  #cells(row: Place): void {
    const isIndexed = row.element.hasAttribute('aria-rowindex');
    if (isIndexed) this.#reuse?.doubt();
    for (const element of isIndexed ? this.#splitRows.take(row.element) : [row.element]) {
      this.#children(
        element === row.element ? row : { ...row, element, info: new StyleInfo(element, this.#tools.tree) },
      );
    }
  }

  #plain(here: Place): void {
    const { element, info } = here;
    const { tag } = info;
    if (!here.region && isAnnouncer(element)) return;
    if (tag === 'ol') for (const mark of itemNumbers(element as HTMLOListElement)) this.#itemMarks.set(...mark);
    const control = tag === 'label' && (element as HTMLLabelElement).control;
    if (control) this.#label(here, control);
    else if ((info.hasIconClass || info.isDot) && !element.firstChild) this.#picture(here, 'img');
    else if ((tag === 'ul' || tag === 'ol') && element.closest('li')) this.#out.group('', () => this.#children(here));
    else if (tag === 'legend')
      this.#children({ ...here, muted: isNameOf(element.parentElement, element, info, this.#tools.tree) });
    else this.#children(here);
  }

  #picture(here: Place, role: string): void {
    this.#reuse?.doubt();
    const name = here.muted || !here.info.role ? '' : this.#name(here);
    const markup = describePicture(here, role, name, this.#out.inRow);
    const table = role === 'canvas' && !here.muted && !this.#out.inRow ? tableInCanvas(here.element) : undefined;
    if (table) this.#out.group(markup, () => writeCanvasTable(table, this.#out, this.#budget));
    else if (markup) this.#out.token(markup);
    this.#children(here);
  }

  #group(here: Place, role: string): void {
    const name = this.#name(here);
    const bar = BAR_ROLES.has(role) ? here.element : undefined;
    // A bar is often named after the panel that it is in.
    const isRepeat = (bar && name === here.groupName) || repeatsRole(name, role);
    const header = formatControl(role, isRepeat ? '' : name);
    // The buttons of a tab or a row are known by that, and need no toolbar around them.
    const isShown = (name || roles.GROUP_ROLES.has(role)) && !(role === 'toolbar' && here.isPart && here.owner);
    const modal = isModal(here.element, role);
    if (modal) this.#modal = header;
    const inside = { ...here, muted: false, isPart: false, owner: undefined, bar, groupName: name };
    const children = (): void => this.#children(inside);
    if (isShown) this.#out.group(modal ? `${header} modal` : header, children, true);
    else children();
  }

  #children(here: Place): void {
    const { element, info } = here;
    if (info.skipsContent || FALLBACK_HOLDERS.has(info.tag)) return;
    if (info.shadowRoot) {
      this.shadowRoots.push(info.shadowRoot);
      this.#styles.learn(info.shadowRoot);
      for (const editor of editorsIn(info.shadowRoot)) this.#editors.set(editor.box, editor);
    }
    const folded = info.tag === 'details' && !element.hasAttribute('open');
    const showsText =
      info.visible && info.legible && !here.visibility && !here.muted && !folded && info.tag !== 'script';
    const captions = showsText && this.#styles.withAddedText.has(element) ? info.generated : undefined;
    const onText = (text: string): void => {
      if (!showsText || !text) return;
      if (info.mayHideText && here.region && text.trim() && this.#writeIfUnseen(here, text)) return;
      this.#text(text, info);
    };
    const onElement = (child: Element, childLook?: StyleInfo): void => {
      if (folded && child.localName !== 'summary') return;
      if (this.#budget.admitsElement()) this.#element(child, here, childLook);
    };
    if (captions && MEANINGFUL.test(captions[0])) onText(captions[0]);
    if (here.depth >= DEEPEST_BY_RECURSION) {
      this.#agenda.run([...stepsFor(element, info, onText, onElement), () => this.#out.gap(info.box)]);
    } else if (showsText && isEditorPart(here)) {
      this.#editorBlocks.writeContent(here, onText, onElement);
    } else {
      const isOpen = showsText && !this.#out.isOneLine;
      const rows = isOpen ? this.#grids.rowsOf(element, info) : undefined;
      if (rows) {
        const row = { ...here, holdsCells: true };
        for (const cells of rows) {
          this.#out.row(() => {
            for (const cell of cells) if (this.#budget.admitsElement()) this.#element(cell, row);
          });
        }
        return;
      }
      for (const mark of (isOpen && emphasisAmong(element, info)) || []) this.#emphasis.set(...mark);
      const drawn = childrenAsDrawn(element, info);
      here.isSentence = info.arranges === 'row' && drawn?.some((child) => typeof child === 'string' && child.trim());
      if (!drawn) eachChild(element, info, onText, onElement);
      for (const child of drawn ?? []) {
        if (typeof child === 'string') onText(child);
        else onElement(child.element, child.info);
      }
    }
    if (captions && MEANINGFUL.test(captions[1])) onText(captions[1]);
  }

  #writeIfUnseen({ element, info }: Place, text: string): boolean {
    this.#reuse?.doubt();
    if (!info.hidesTextOf(element)) return false;
    const words = tidy(this.#budget.admit(text));
    if (words) this.#out.token(formatControl('hidden', words));
    return true;
  }

  #text(given: string, { struck, whiteSpace }: StyleInfo): void {
    const text = this.#spacing.before(given) + this.#budget.admit(given);
    const marked = struck ? text.replace(/\S(?:.*\S)?/s, '~~$&~~') : text;
    if (whiteSpace === 'collapse') this.#out.prose(marked);
    else this.#out.preformatted(marked, whiteSpace !== 'preserve-breaks');
  }

  /** `role` is the structure that its content has, or `written` when the caller has seen to the content. */
  #control(here: Place, as: string, role = ''): void {
    const { element, info, visibility } = here;
    if (info.tag === 'input') {
      if (this.#written.has(element) || isValueHolder(element)) return;
      this.#written.add(element);
    }
    const control = describeControl(element, as, info, this.#tools.tree);
    this.#reuse?.admitControl(here, control);
    if (!visibility && isBareEdge(element, info, control)) return;
    for (const part of control.unsaid ?? []) this.#unsaid.add(part);
    if (here.owner && role !== 'written' && repeatsOwner(element, control, here.owner)) {
      this.#children(here);
      return;
    }

    const { ref, markup: whole } = this.controls.add(here, control, {
      inRow: this.#out.inRow,
      isCell: element === this.#plainCell,
    });
    const markup = this.#budget.admit(whole);
    if (control.below === 'nothing' || role === 'written') this.#out.control(markup, kindOfControl(as));
    else this.#out.group(markup, () => this.#inside(here, control, role, ref));
  }

  #inside(here: Place, { role: as, name, below }: Control, role: string, ref: number): void {
    const { element, info } = here;
    const isPart = roles.NAMED_BY_CONTENT.has(as);
    // A name that is not made of the content says nothing of a part that has words.
    const owner = below === 'controls' ? { element, name: isPart ? name : '' } : undefined;
    this.#structure(
      { ...here, muted: below === 'controls', isPart, owner, isRichText: here.isRichText || below === 'blocks' },
      name && roles.NAMED_GROUP_ROLES.has(role) ? '' : role,
    );
    const more = as === 'scrollable' || (as === 'listbox' && info.mayScroll) ? moreSign(element, ref) : undefined;
    if (more) this.#out.standalone(more);
  }

  /** A label's text is its field's name, so it is not read twice. It stands in for a field that is styled away. */
  #label(here: Place, control: Element): void {
    if (standsInFor(control) && !roles.CONTROL_ROLES.has(here.info.role)) {
      const info = new StyleInfo(control, this.#tools.tree);
      this.#control({ ...here, element: control, info }, info.role);
    }
    this.#children({ ...here, isPart: true, muted: here.muted || this.#namesShownField(here) });
  }

  /** Whether the element is a label whose words are read as the name of its field. */
  #namesShownField({ element, info }: Place): boolean {
    const field = element instanceof HTMLLabelElement && element.control;
    if (!field || isValueHolder(field)) return false;
    const isShown = field.checkVisibility({ visibilityProperty: true }) && roles.isControl(field);
    return (isShown || this.#written.has(field)) && isNameOf(field, element, info, this.#tools.tree);
  }

  #frame(here: Place): void {
    const { element, visibility } = here;
    if (visibility || element.clientWidth < 2 || element.clientHeight < 2) return;
    this.#out.standalone(`${formatControl('iframe', this.#name(here))}${FRAME_MARK}${this.frames.length}`);
    this.frames.push(element);
  }

  #name({ element, info }: Place): string {
    return this.#budget.admit(nameOf(element, info, false, this.#tools.tree));
  }
}
