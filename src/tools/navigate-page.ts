import { z } from 'zod';
import { emulationOf } from '../browser/emulation/emulation.js';
import {
  ensureResponsive,
  goThroughHistory,
  goTo,
  loadAgain,
  reloadAndResend,
  repeatableUrl,
} from '../browser/tab/navigation.js';
import type { Operation } from '../browser/tab/operation.js';
import { beginWatch } from '../browser/tab/settle.js';
import { localized } from '../common/locales/index.js';
import { ignore } from '../common/waiting.js';
import type { BrowserToolContext } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId, pageUrlArgument } from './shared/arguments.js';
import { noteChangeBeforeLeaving } from './shared/late-changes.js';
import { report } from './shared/report.js';
import { type PageOutput, settleAndReport } from './shared/run-on-tab.js';
import { colorScheme, device, query } from './shared/view-arguments.js';

const side = z.int().min(100).max(8000).optional();
const REVIVED = 'The page had crashed or hung, and was started afresh.';
const WORDS = {
  url: { done: 'Navigated.', label: 'Go to' },
  back: { done: 'Went back.', label: 'Go back' },
  forward: { done: 'Went forward.', label: 'Go forward' },
  reload: { done: 'Reloaded.', label: 'Reload' },
  resize: { done: 'Resized.', label: 'Resize' },
} as const;

const input = z
  .strictObject({
    pageId,
    type: z.enum(['url', 'back', 'forward', 'reload']).optional(),
    url: optionalText.pipe(pageUrlArgument.optional()).optional().describe('Whole, or such as /orders/7'),
    query,
    width: side.describe('Viewport size'),
    height: side,
    device: device.optional(),
    colorScheme: colorScheme.optional(),
  })
  .refine(({ type, url }) => !url || !type || type === 'url', 'url goes only with type "url"')
  .refine(
    ({ type, url, width, height, device, colorScheme }) =>
      url ?? (type ? type !== 'url' : (width ?? height ?? device ?? colorScheme)),
    'give url, or type (back, forward or reload), or width and height, device or colorScheme',
  );

type Arguments = z.output<typeof input>;

const moveOf = ({ type, url }: Arguments): keyof typeof WORDS => (url ? 'url' : (type ?? 'resize'));

export const navigatePage = definePageTool({
  name: 'navigate_page',
  description:
    'Go to a URL, back or forward, reload, or set the viewport, device or color scheme. Reload also revives a stuck page.',
  input,
  effect: 'read',
  touches: { urls: ['url'] },
  whileDialog: 'run',
  label: (args) => labelled(WORDS[moveOf(args)].label, args.url),

  async run(given, operation, context) {
    const { tab } = operation;
    // Before any wait, so that it is the URL that was judged.
    const args = { ...given, url: given.url && tab.resolveUrl(given.url) };
    const kind = moveOf(args);
    if (kind === 'reload' || kind === 'resize') context.requireAllowed(tab.url);
    if (kind === 'resize')
      return navigate(
        args,
        operation,
        context,
        (args.device ?? args.colorScheme) ? 'Changed how the page is shown.' : WORDS.resize.done,
      );
    const { document } = tab;
    const dismissed = dismissDialog(operation);
    const said = dismissed && dismissed !== 'alert' ? `Dismissed the ${dismissed} dialog. ` : '';
    const canStartAfresh = kind === 'reload' || kind === 'url';
    if (canStartAfresh && !(await ensureResponsive(tab, context.signal))) return startAfresh(args, operation, context);
    try {
      return await navigate(args, operation, context, said + WORDS[kind].done);
    } catch (error) {
      // A page that raises one dialog after another never gets round to leaving.
      const isTrapped = dismissed && tab.dialog && tab.dialog.type() !== 'beforeunload' && tab.document === document;
      if (!isTrapped) throw error;
      if (canStartAfresh) return startAfresh(args, operation, context);
      operation.progress.start('The page raised another dialog, and has not been left.');
      throw error;
    }
  },
});

/** A person who leaves a page cancels its dialog in the same way. Returns the dialog's type. */
function dismissDialog(operation: Operation): string | undefined {
  const { modal } = operation.tab;
  if (modal?.kind !== 'dialog') return undefined;
  operation.tab.closeModal(modal);
  operation.resume();
  modal.dialog.dismiss().catch(ignore);
  return modal.dialog.type();
}

async function navigate(
  args: Arguments,
  operation: Operation,
  context: BrowserToolContext,
  text: string,
): Promise<PageOutput> {
  const kind = moveOf(args);
  const resends = kind === 'reload' && (await confirmResend(operation, context));
  // A move within one document, or a new size, has effects as an action does.
  if (!operation.tab.connection.activity.navigation) {
    await beginWatch(operation);
    await noteChangeBeforeLeaving(operation);
  }
  await operation.step(() => emulationOf(operation.tab).change(args));
  if (kind === 'resize') operation.progress.finish(text);
  else operation.progress.completeWithNextInput(text);
  try {
    if (kind === 'back' || kind === 'forward') await goThroughHistory(operation, kind);
    else if (args.url) await goTo(operation, args.url);
    else if (kind === 'reload') await (resends ? reloadAndResend : loadAgain)(operation);
    return await reportArrival(args, operation, context, text);
  } catch (error) {
    // The page has not been left until that question is answered.
    if (operation.tab.dialog?.type() !== 'beforeunload') throw error;
    return report(operation.tab, { text: 'The page has not been left yet.' });
  }
}

/** True if the page is the answer to a form, and the person agrees to send that again. Throws if they decline. */
async function confirmResend({ tab }: Operation, context: BrowserToolContext): Promise<boolean> {
  if (!(await tab.connection.forms.substitute())) return false;
  const { document } = tab;
  const { origin, pathname } = new URL(tab.url);
  await context.confirm({
    title: localized('Send the Form Again?'),
    message: localized(
      'The agent wants to reload {0}, which is the answer to a form. What the form did, such as placing an order, may be done twice.',
      origin + pathname,
    ),
  });
  return tab.document === document;
}

async function startAfresh(args: Arguments, operation: Operation, context: BrowserToolContext): Promise<PageOutput> {
  const url = args.url ?? (await repeatableUrl(operation.tab));
  await context.tabs.revive(operation.tab, context.signal);
  operation.resume();
  await operation.step(() => emulationOf(operation.tab).change(args));
  operation.progress.completeWithNextInput(REVIVED);
  await goTo(operation, url);
  return reportArrival(args, operation, context, REVIVED);
}

function reportArrival(
  { query }: Arguments,
  operation: Operation,
  context: BrowserToolContext,
  text: string,
): Promise<PageOutput> {
  return operation.tab.snapshots.narrowTo(query, () => settleAndReport(context, operation, { text }, true));
}
