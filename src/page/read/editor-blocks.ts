import { formatControl } from '../../snapshot/lines.js';
import { eachChild } from './children.js';
import type { Place } from './place.js';
import { bulletOf, escapeMarks, marksOf } from './rich-text.js';
import { isEditingHost } from './roles.js';
import type { ShownControls } from './shown-controls.js';
import type { SnapshotWriter } from './writer.js';

const HOLDS_NO_TEXT = 'table,thead,tbody,tfoot,tr,col,colgroup,ul,ol';
const CARET_HOLDERS = /[\ufeff\u200b]/g;

/** Whether the element is a part of a rich editor's document, and not a widget that is set into it. */
export function isEditorPart({ element, isRichText, visibility }: Place): boolean {
  return isRichText && !visibility && element instanceof HTMLElement && element.isContentEditable;
}

/** Quill draws an item's bullet in an element of its own, which is a control only in a checklist. */
function isDrawnBullet(part: Element): boolean {
  return (
    part.matches(':first-child:empty[contenteditable=false]') &&
    /•|counter\(/.test(getComputedStyle(part, '::before').content)
  );
}

/** Writes the document of a rich editor: what a page's prose leaves unsaid, and a ref for each block. */
export class EditorBlocks {
  readonly #out: SnapshotWriter;
  readonly #controls: ShownControls;

  constructor(out: SnapshotWriter, controls: ShownControls) {
    this.#out = out;
    this.#controls = controls;
  }

  /** Returns false for an element that reads as it would outside an editor. `number` is that of a numbered item. */
  writePart({ element, info }: Place, number: string | undefined, children: () => void): boolean {
    if (info.role === 'listitem') this.#out.marked(number ?? bulletOf(element), children);
    else if (info.tag === 'blockquote') this.#out.marked('> ', children);
    else if (info.tag === 'hr') this.#out.standalone('---');
    else if (info.tag === 'img' && info.role) this.#out.token(formatControl('img', element.getAttribute('alt') ?? ''));
    else return false;
    return true;
  }

  /** Puts an element's marks around its content. A block that has text of its own, or room for it, gets a ref after that. */
  writeContent(here: Place, onText: (text: string) => void, onElement: (child: Element) => void): void {
    const { element, info } = here;
    const isHost = isEditingHost(element);
    const [open, close] = isHost ? ['', ''] : marksOf(element);
    const isCode = element.closest('pre,code') !== null;
    let needsRef = info.box === 'block' && !isHost && !element.matches(HOLDS_NO_TEXT);
    let hasText = false;
    const endText = (): void => {
      if (needsRef) this.#out.token(this.#controls.addBlock(here));
      needsRef = false;
    };
    const onOwnText = (given: string): void => {
      const text = given.replace(CARET_HOLDERS, '');
      hasText ||= text.trim() !== '';
      onText(isCode ? text : escapeMarks(text));
    };
    this.#out.prose(open);
    eachChild(element, info, onOwnText, (child) => {
      // An editor ends a block with a break only to give the caret a place.
      if (child.localName === 'br' && !child.nextSibling) return;
      if (info.role === 'listitem' && isDrawnBullet(child)) return;
      const { box, position } = info.peek(child);
      if (box === 'block' && position !== 'absolute') {
        needsRef &&= hasText;
        endText();
      } else hasText ||= child.textContent.trim() !== '';
      onElement(child);
    });
    this.#out.prose(close);
    endText();
  }
}
