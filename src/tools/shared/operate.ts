import { setImmediate } from 'node:timers/promises';
import { capture } from '../../browser/frames/capture.js';
import { ContextDestroyed } from '../../browser/frames/isolated-world.js';
import type { ReadBack } from '../../browser/input/field-filler.js';
import { DialogOpened } from '../../browser/tab/modal.js';
import { Operation } from '../../browser/tab/operation.js';
import { beginWatch, settle } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import { ToolFailure } from '../../common/failure.js';
import { CallHalted } from '../../common/progress.js';
import { ignore } from '../../common/waiting.js';
import { describeLongTask, profileIfDue } from '../../inspect/long-tasks.js';
import { traceEvents } from '../../inspect/trace-message.js';
import type { BrowserOutput, BrowserToolContext } from '../browser-tool.js';
import { settlePastCertificates } from '../dialogs/certificate.js';
import { noteMessages, type PageData, report } from './report.js';

export type PageOutput = BrowserOutput<PageData>;

/** What an action has done, in our own words, and how to check it once the page has settled. */
export interface Done {
  text: string;
  readBacks?: ReadBack[];
  /** Whether `text` says that a form was submitted, which the browser may have refused. */
  isSubmit?: boolean;
}

/** Failures after which the model needs to see how the page has changed. */
const SHOWS_CHANGE = new Set(['stale_ref', 'covered', 'not_visible', 'disabled', 'value_rejected', 'not_editable']);
const FROM_TARGET = 'The page is long, so this starts where the URL points; read_page starts at the top.';
const SHOW_ONLY = 'A file:// page is only shown to the user: you cannot read or operate it.';

/**
 * Runs `work` on a tab. A dialog that opens meanwhile ends the call at once. It is the result if nothing was left to do,
 * or with `reportsDialog`; otherwise the call fails, and says how far it got.
 */
export async function operate<Output extends BrowserOutput>(
  context: BrowserToolContext,
  tab: Tab,
  work: (operation: Operation) => Promise<Output>,
  reportsDialog = false,
): Promise<Output | PageOutput> {
  const operation = new Operation(tab, context);
  const { progress } = operation;
  const record = context.recorder.begin(operation, context.call);
  const recorded = <Result extends BrowserOutput>(output: Result): Result => {
    if (!progress.hasStarted) return output;
    record('ok');
    return withLocators(output, operation);
  };
  try {
    return recorded(await work(operation));
  } catch (error) {
    context.signal.throwIfAborted();
    // Playwright's own error, or the loss of the document, can come before what halted the tab, and says less.
    const isSymptom = !(error instanceof ToolFailure) || error instanceof ContextDestroyed;
    const cause = operation.signal.aborted && isSymptom ? operation.signal.reason : error;
    if (cause instanceof DialogOpened && (progress.isComplete || reportsDialog))
      return recorded(report(tab, { text: progress.summary }));
    record('failed');
    if (cause instanceof DialogOpened) throw new DialogOpened(report(tab, {}).content);
    if (cause instanceof CallHalted && progress.isComplete)
      context.recorder.noteGap(tab, 'an action whose end was not seen');
    if (await diedWithBrowser(tab)) context.tabs.get(tab.id);
    throw cause;
  } finally {
    operation.end();
  }
}

/** Performs an action, waits for what it causes, and reports the change. */
export async function act(
  context: BrowserToolContext,
  operation: Operation,
  perform: () => Promise<Done>,
): Promise<PageOutput> {
  const { tab, progress } = operation;
  try {
    return await profileIfDue(operation, async () => {
      await beginWatch(operation);
      return conclude(context, operation, await perform());
    });
  } catch (error) {
    if (progress.hasStarted && tab.state === 'closed' && !(await diedWithBrowser(tab))) {
      if (progress.isComplete) return report(tab, { text: `Page ${tab.id} closed itself.` });
      throw tab.blocker;
    }
    if (!(error instanceof ToolFailure) || !SHOWS_CHANGE.has(error.code)) throw error;
    const change = await describeChange(context, operation).catch(ignore);
    throw withContent(error, [change?.content, change?.data?.cursor && change.footer].filter(Boolean).join('\n'));
  }
}

/** Waits for the page to settle, and reports its change, or with `whole` all of it. */
export async function conclude(
  context: BrowserToolContext,
  operation: Operation,
  { text, readBacks = [], isSubmit }: Done,
  whole = false,
): Promise<PageOutput> {
  const { tab } = operation;
  operation.progress.finish(text);
  let outcome = await settlePastCertificates(context, operation);
  if (await tab.connection.pdfs.waitUntilShown(operation.signal)) outcome = await settle(operation);
  if (whole && tab.url.startsWith('file:')) return report(tab, { text: `${text} ${SHOW_ONLY}` });
  const remarks = outcome.objections.map((objection) => `! invalid ${objection}`);
  if (isSubmit && remarks.length > 0) {
    const message = 'The fields were filled, but the browser refused to submit the form. Fix these, and submit again.';
    throw new ToolFailure('value_rejected', message, { content: remarks.join('\n') });
  }
  for (const readBack of readBacks) remarks.push((await readBack()) ?? '');
  const before = tab.snapshots.baseline;
  const snapshot = await capture(operation, { settleUntil: outcome.deadline });
  if (!whole) remarks.push((await describeLongTask(operation).catch(ignore)) ?? '');
  await traceEvents(tab, operation.signal);
  context.requireAccess(tab);
  if (snapshot.document === before?.document) noteMessages(tab, outcome, before, snapshot);
  const chunk = whole ? tab.snapshots.whole(snapshot, true) : tab.snapshots.change(snapshot);
  const isNewPlace = whole || (snapshot.url !== before?.url && chunk.kind !== 'diff');
  const target = isNewPlace ? tab.snapshots.fromTarget(snapshot, operation.limits.resultChars) : undefined;
  const said = target ? `${text} ${FROM_TARGET}` : text;
  const output = report(tab, { text: said, remarks, chunk: target ?? chunk, before, pending: outcome.pending });
  return { ...output, appeared: outcome.appeared };
}

/** Starts a navigation, and reports the whole of the page that it leads to. */
export function navigateAndReport(
  context: BrowserToolContext,
  tab: Tab,
  text: string,
  navigate: (operation: Operation) => Promise<void>,
): Promise<PageOutput> {
  const work = async (operation: Operation): Promise<PageOutput> => {
    operation.progress.completeWithNextInput(text);
    await navigate(operation);
    return conclude(context, operation, { text }, true);
  };
  return operate(context, tab, work);
}

/** The change since the model last saw the page, with no wait. */
export async function describeChange(
  context: BrowserToolContext,
  operation: Operation,
  remarks?: string[],
): Promise<PageOutput> {
  const { tab } = operation;
  const before = tab.snapshots.baseline;
  const snapshot = await capture(operation);
  context.requireAccess(tab);
  return report(tab, { remarks, chunk: tab.snapshots.change(snapshot), before });
}

/** Pages close a moment before their browser is known to be gone. */
async function diedWithBrowser(tab: Tab): Promise<boolean> {
  if (tab.state !== 'closed') return false;
  await setImmediate();
  return tab.page.context().browser()?.isConnected() === false;
}

function withContent({ code, message, status, content }: ToolFailure, more?: string): ToolFailure {
  return new ToolFailure(code, message, { status, content: [content, more].filter(Boolean).join('\n') });
}

function withLocators<Output extends BrowserOutput>(output: Output, { trace }: Operation): Output {
  const locators = [...trace.targets.values()].map(({ locator }) => locator);
  if (!output.data || locators.length === 0) return output;
  return { ...output, data: { ...output.data, locator: locators[0], ...(locators.length > 1 && { locators }) } };
}
