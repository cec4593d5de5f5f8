import { z } from 'zod';
import { describeModal, type Modal } from '../browser/tab/modal.js';
import type { Operation } from '../browser/tab/operation.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { ignore } from '../common/waiting.js';
import type { BrowserToolContext } from './browser-tool.js';
import { chooseFiles, dropFiles } from './dialogs/files.js';
import { cancelLogin, signIn } from './dialogs/login.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';
import { type PageOutput, settleAndReport } from './shared/run-on-tab.js';

const paths = z.array(z.string().min(1)).optional();

export const handleDialog = definePageTool({
  name: 'handle_dialog',
  description: 'Answer a waiting alert, confirm, prompt, leave-page dialog, login or file chooser.',
  input: z.strictObject({
    pageId,
    acceptModal: z.boolean().optional().describe('true for OK, false for Cancel'),
    promptText: z.string().optional(),
    secret: optionalText.describe('For a login; user name in promptText'),
    selectFiles: paths.describe('Workspace paths for a file chooser; empty cancels'),
    ref: optionalText.describe('Drop the files here'),
    accept: z.boolean().optional().describe('Same as acceptModal'),
    files: paths.describe('Same as selectFiles'),
  }),
  effect: 'change',
  whileDialog: 'answer',
  touches: { paths: ['selectFiles', 'files'] },
  label: () => labelled('Answer a dialog'),

  async run(args, operation, context) {
    const { modal } = operation.tab;
    const accept = args.acceptModal ?? args.accept;
    operation.trace.answered = modal && describeModal(modal, false).type;
    const files = args.selectFiles ?? args.files;
    if (modal?.kind === 'prompt') {
      return accept === false ? cancelLogin(operation, context, modal) : signIn(operation, context, modal, args);
    }
    if (modal && args.secret) throw invalidCall("secret answers only a server's login prompt, and this is not one.");
    if (modal?.kind === 'dialog') return answer(operation, context, modal, accept, args.promptText);
    if (modal && (files || accept === false)) return chooseFiles(operation, context, modal, files ?? []);
    if (modal)
      throw invalidCall('A file chooser is waiting. Give selectFiles: paths in the workspace, or [] to cancel.');
    if (files?.length) return dropFiles(operation, context, files, args.ref);
    throw new ToolFailure('no_dialog', 'No dialog or file chooser is waiting on this page.');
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
  return settleAndReport(context, operation, { text });
}
