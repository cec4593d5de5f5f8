import { stat } from 'node:fs/promises';
import { z } from 'zod';
import type { Modal } from '../browser/tab/modal.js';
import type { Operation } from '../browser/tab/operation.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import { ignore } from '../common/waiting.js';
import type { BrowserToolContext } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, pageId } from './shared/arguments.js';
import { act, conclude, type PageOutput } from './shared/operate.js';

const paths = z.array(z.string().min(1)).optional();

export const handleDialog = definePageTool({
  name: 'handle_dialog',
  description: 'Answer a waiting alert, confirm, prompt, leave-page dialog or file chooser.',
  input: z.strictObject({
    pageId,
    acceptModal: z.boolean().optional().describe('true for OK, false for Cancel'),
    promptText: z.string().optional(),
    selectFiles: paths.describe('Workspace paths for a file chooser; empty cancels'),
    accept: z.boolean().optional().describe('Same as acceptModal'),
    files: paths.describe('Same as selectFiles'),
  }),
  effect: 'change',
  whileDialog: 'answer',
  touches: { paths: ['selectFiles', 'files'] },
  label: () => labelled('Answer a dialog', 'Ответить в диалоге'),

  async run(args, operation, context) {
    const { modal } = operation.tab;
    const accept = args.acceptModal ?? args.accept;
    if (!modal) throw new ToolFailure('no_dialog', 'No dialog or file chooser is waiting on this page.');
    operation.trace.answered = modal.kind === 'dialog' ? modal.dialog.type() : modal.kind;
    if (modal.kind === 'dialog') return answer(operation, context, modal, accept, args.promptText);
    const files = args.selectFiles ?? args.files ?? (accept === false ? [] : undefined);
    if (!files)
      throw invalidCall('A file chooser is waiting. Give selectFiles: paths in the workspace, or [] to cancel.');
    return chooseFiles(operation, context, modal, files);
  },
});

async function answer(
  operation: Operation,
  context: BrowserToolContext,
  modal: Modal & { kind: 'dialog' },
  given?: boolean,
  promptText?: string,
): Promise<PageOutput> {
  const { dialog } = modal;
  const type = dialog.type();
  const accept = given ?? (type === 'alert' || promptText !== undefined ? true : undefined);
  if (accept === undefined) throw invalidCall(`A dialog (${type}) is waiting. Give acceptModal: true or false.`);
  const text = `${accept ? 'Accepted' : 'Dismissed'} the dialog.`;
  operation.tab.closeModal(modal);
  operation.resume();
  if (type === 'beforeunload') operation.tab.connection.activity[accept ? 'expect' : 'met']('navigation');
  const reply = (): Promise<void> => (accept ? dialog.accept(promptText ?? dialog.defaultValue()) : dialog.dismiss());
  operation.progress.completeWithNextInput(text);
  // The person may have answered it first.
  await operation.input(() => reply().catch(ignore));
  return conclude(context, operation, { text });
}

async function chooseFiles(
  operation: Operation,
  context: BrowserToolContext,
  modal: Modal & { kind: 'filechooser' },
  files: string[],
): Promise<PageOutput> {
  const { chooser } = modal;
  if (files.length > 1 && !chooser.isMultiple()) throw invalidCall('This file chooser takes one file.');
  const real: string[] = [];
  for (const file of files) {
    const path = await context.resolvePath(file);
    // A folder could hold protected files.
    if (!(await stat(path).catch(ignore))?.isFile()) {
      throw new ToolFailure(
        'not_found',
        `${JSON.stringify(file)} is not a file in the workspace. The chooser is still waiting.`,
      );
    }
    real.push(path);
  }
  return act(context, operation, async () => {
    const text = real.length > 0 ? `Chose ${count(real.length, 'file')}.` : 'Cancelled the file chooser.';
    operation.tab.closeModal(modal);
    operation.progress.completeWithNextInput(text);
    if (real.length > 0) await operation.input(() => chooser.setFiles(real));
    else await operation.input(() => chooser.element().dispatchEvent('cancel').catch(ignore));
    return { text };
  });
}
