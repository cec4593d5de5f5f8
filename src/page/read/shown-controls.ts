import { brief, formatControl } from '../../snapshot/lines.js';
import type { ComposedTree } from '../composed-tree.js';
import type { Editor } from '../editors/detect.js';
import { printEditor } from '../editors/print.js';
import type { ReadRequest } from '../protocol.js';
import type { Refs } from '../refs.js';
import type { SensitiveFields } from '../sensitive.js';
import { type Control, cluesOf, describeControl } from './controls.js';
import type { HoverEffects } from './hover.js';
import { iconClue } from './icons.js';
import type { Place } from './place.js';
import { alignmentOf } from './rich-text.js';
import { CONTROL_ROLES } from './roles.js';
import { statesOf } from './states.js';
import { StyleInfo } from './style-info.js';
import type { ShownControl } from './successors.js';

/** Of a name that the control around it has just given, as with a button in a link. */
const MAX_REPEATED_NAME = 40;

export interface WalkTools {
  tree: ComposedTree;
  refs: Refs;
  sensitive: SensitiveFields;
}

/** Gives each control of a reading its ref and its markup, and keeps the list of them. */
export class ShownControls {
  readonly all: ShownControl[] = [];
  readonly #tools: WalkTools;
  readonly #request: ReadRequest;
  readonly #hover: HoverEffects;

  constructor(tools: WalkTools, request: ReadRequest, hover: HoverEffects) {
    this.#tools = tools;
    this.#request = request;
    this.#hover = hover;
  }

  add(
    { element, visibility, bar, owner, isRichText, holdsCells }: Place,
    control: Control,
    { inRow, isCell }: { inRow: boolean; isCell: boolean },
  ): { ref: number; markup: string } {
    const { role, name } = control;
    const isProtected = this.#isProtected(element);
    if (isProtected && control.below === 'blocks') control.below = 'nothing';
    const ref = this.#tools.refs.assign(element);
    this.all.push({ element, role, name, ref, bar });
    const sight = visibility || (control.unseen === name ? 'transparent' : '');
    const states =
      (isRichText && role === 'link' ? '' : statesOf(element, isProtected, control.below === 'blocks')) +
      (sight && ` ${sight}`);
    const isEmptyCell = isCell && !name && !control.icons?.length && !CONTROL_ROLES.has(role);
    const clues = isEmptyCell || holdsCells ? '' : cluesOf(element, control, this.#request.urls || isRichText);
    const icons = control.icons?.filter((icon) => !this.#hover.revealed.has(icon));
    const icon = icons ? iconClue(element, role, icons, clues, inRow && !name && !clues) : '';
    // The cells of a row have just said its name.
    const shown = holdsCells ? '' : name === owner?.name ? brief(name, MAX_REPEATED_NAME) : name;
    return { ref, markup: formatControl(role, shown, ref) + states + clues + icon };
  }

  /** A paragraph, heading, item or cell of an editor. Returns what ends its line. */
  addBlock({ element, info }: Place): string {
    const { tree, refs } = this.#tools;
    const ref = refs.assign(element);
    const { name } = describeControl(element, 'clickable', info, tree);
    this.all.push({ element, role: 'paragraph', name, ref, bar: undefined });
    return `[e${ref}]${alignmentOf(element)}`;
  }

  addEditor(editor: Editor): { markup: string; lines: string[]; widgets: Element[] } {
    const { tree, refs } = this.#tools;
    const { input } = editor;
    const { name } = describeControl(input, 'textbox', new StyleInfo(input, tree), tree);
    const ref = refs.assign(input);
    this.all.push({ element: input, role: 'textbox', name, ref, bar: undefined });
    const { states, lines, widgets } = printEditor(editor, this.#isProtected(input));
    return { markup: formatControl('textbox', name, ref) + states, lines, widgets };
  }

  #isProtected(field: Element): boolean {
    return this.#tools.sensitive.has(field) && this.#request.protect;
  }
}
