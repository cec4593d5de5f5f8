import { editorAround, selectText, surroundingsOf, textOf } from '../act/text-selection.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Selects text, in fields and in rich editors. */
export class SelectionCalls extends EngineMethodGroup {
  /** The text that the offsets of `selectText` count in. */
  selectableText(handle: wire.Handle): string {
    return textOf(this.state.element(handle)).text;
  }

  selectText(handle: wire.Handle, span?: wire.TextSpan | null): void {
    selectText(this.state.element(handle), span ?? undefined);
  }

  /** An email or number input has no selection that a script can set, so there it is moved as the arrow keys move it. */
  selectInField(handle: wire.Handle, { start, end }: wire.TextSpan): void {
    const field = this.state.element(handle) as HTMLInputElement;
    if (field.selectionStart !== null) return void field.setSelectionRange(start, end);
    const selection = getSelection();
    selection?.modify('move', 'backward', 'documentboundary');
    for (let at = 0; at < end; at++) selection?.modify(at < start ? 'move' : 'extend', 'forward', 'character');
  }

  surroundings(handle: wire.Handle): wire.TextSurroundings | undefined {
    return surroundingsOf(this.state.element(handle));
  }

  /** The whole editor that the element is a part of. It outlasts its parts, which are often drawn anew. */
  editorAround(handle: wire.Handle): wire.Handle {
    const element = this.state.element(handle);
    return this.state.refs.hold(editorAround(element) ?? element);
  }
}
