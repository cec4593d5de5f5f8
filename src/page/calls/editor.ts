import { copy, copyScreen, paste, selectEditContext } from '../editors/clipboard.js';
import { editorOf } from '../editors/detect.js';
import { drawnTextOf } from '../editors/drawn-text.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Moves text into and out of editors and terminals, by clipboard events. */
export class EditorCalls extends EngineMethodGroup {
  /** Returns whether the page took the text. */
  paste(handle: wire.Handle, text: string): boolean {
    return paste(this.state.element(handle), text);
  }

  selectEditContext(handle: wire.Handle): void {
    selectEditContext(this.state.element(handle));
  }

  /** What an editor has selected. */
  copySelection(handle: wire.Handle): string | undefined {
    const editor = editorOf(this.state.element(handle));
    return editor && copy(editor);
  }

  /** The screen of a terminal that paints it on a canvas. */
  copyPaintedScreen(handle: wire.Handle): string | undefined {
    const editor = editorOf(this.state.element(handle));
    return editor?.kind === 'terminal' && drawnTextOf(editor).isPainted ? copyScreen(editor) : undefined;
  }
}
