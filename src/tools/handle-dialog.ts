import { stat } from 'node:fs/promises';
import { z } from 'zod';
import type { Operation } from '../browser/tab/operation.js';
import type { Tab } from '../browser/tab/tab.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import { ignore } from '../common/waiting.js';
import { type BrowserToolContext, defineBrowserTool } from './browser-tool.js';
import { labelled, pageId } from './shared/arguments.js';
import { act, conclude, operate, type PageOutput } from './shared/operate.js';

const paths = z.array(z.string().min(1)).optional();

export const handleDialog = defineBrowserTool({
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
  touches: { paths: ['selectFiles', 'files'] },
  label: () => labelled('Answer a dialog', 'Ответить в диалоге'),
  jumpsQueue: (tab) => tab.dialog !== undefined,

  async run(args, context) {
    const tab = context.tabs.get(args.pageId);
    const accept = args.acceptModal ?? args.accept;
    if (tab.dialog) return answer(tab, context, accept, args.promptText);
    const files = args.selectFiles ?? args.files ?? (accept === false ? [] : undefined);
    if (!tab.chooser) throw new ToolFailure('no_dialog', 'No dialog or file chooser is waiting on this page.');
    if (!files)
      throw invalidCall('A file chooser is waiting. Give selectFiles: paths in the workspace, or [] to cancel.');
    return chooseFiles(tab, context, files);
  },
});

function answer(tab: Tab, context: BrowserToolContext, given?: boolean, promptText?: string): Promise<PageOutput> {
  const type = tab.dialog?.type();
  const accept = given ?? (type === 'alert' || promptText !== undefined ? true : undefined);
  if (accept === undefined) throw invalidCall(`A dialog (${type}) is waiting. Give acceptModal: true or false.`);
  const dialog = tab.takeDialog();
  const text = `${accept ? 'Accepted' : 'Dismissed'} the dialog.`;
  const work = async (operation: Operation): Promise<PageOutput> => {
    const { activity } = tab.connection;
    if (type === 'beforeunload') activity[accept ? 'expect' : 'met']('navigation');
    const reply = async (): Promise<void> =>
      accept ? dialog?.accept(promptText ?? dialog.defaultValue()) : dialog?.dismiss();
    // The person may have answered it first.
    await operation.input(() => reply().catch(ignore));
    return conclude(context, operation, { text });
  };
  return operate(context, tab, work, text);
}

async function chooseFiles(tab: Tab, context: BrowserToolContext, files: string[]): Promise<PageOutput> {
  const { chooser } = tab;
  if (files.length > 1 && !chooser?.isMultiple()) throw invalidCall('This file chooser takes one file.');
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
  return act(context, tab.id, async (operation) => {
    tab.chooser = undefined;
    if (real.length > 0) await operation.input(async () => chooser?.setFiles(real));
    else await operation.input(async () => chooser?.element().dispatchEvent('cancel').catch(ignore));
    return { text: real.length > 0 ? `Chose ${count(real.length, 'file')}.` : 'Cancelled the file chooser.' };
  });
}
