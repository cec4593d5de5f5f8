import type { Dialog, FileChooser } from 'playwright-core';
import { CallHalted } from '../../common/progress.js';

/** Something that the browser shows above a page, and that waits for `handle_dialog`. */
export type Modal =
  | { kind: 'dialog'; dialog: Dialog }
  | { kind: 'filechooser'; chooser: FileChooser }
  /** A feature's own, which stands in for the page at `url`. `advice` tells the model how to answer it. */
  | { kind: 'prompt'; type: string; url: string; message: string; advice: string };

/** A dialog or file chooser that waits for `handle_dialog`. */
export interface WaitingDialog {
  /** `alert`, `confirm`, `prompt`, `beforeunload`, `filechooser` or `login`. */
  type: string;
  message: string;
}

export function describeModal(modal: Modal, mayQuote: boolean): WaitingDialog {
  const type = modal.kind === 'dialog' ? modal.dialog.type() : modal.kind === 'prompt' ? modal.type : modal.kind;
  if (!mayQuote || modal.kind === 'filechooser') return { type, message: '' };
  return { type, message: modal.kind === 'dialog' ? modal.dialog.message() : modal.message };
}

/** Ends whatever is waiting on a page that a dialog has stopped. */
export class DialogOpened extends CallHalted {
  constructor(content?: string) {
    super('dialog_open', 'A dialog is waiting on this page. Answer it with handle_dialog first.', { content });
  }
}

/** The modals of one tab. A page goes on running under a file chooser, so it can raise a dialog above one. */
export class ModalState {
  #stack: Modal[] = [];

  /** The one to answer first. */
  get current(): Modal | undefined {
    return this.#stack.at(-1);
  }

  /** It takes the place of an earlier one of its kind. */
  open(modal: Modal): void {
    this.#stack = [...this.#stack.filter(({ kind }) => kind !== modal.kind), modal];
  }

  close(matches: (modal: Modal) => boolean = () => true): void {
    this.#stack = this.#stack.filter((modal) => !matches(modal));
  }
}
