import { setImmediate } from 'node:timers/promises';
import { ContextDestroyed } from '../../browser/frames/isolated-world.js';
import type { ReadBack } from '../../browser/input/field-filler.js';
import { capture } from '../../browser/read/capture.js';
import { type ActionRecord, recordAction } from '../../browser/tab/action-record.js';
import { askFeatures, type Ending, featuresOf } from '../../browser/tab/feature.js';
import { DialogOpened } from '../../browser/tab/modal.js';
import { NavigationFailed } from '../../browser/tab/navigation-failure.js';
import { NavigationPending, Operation } from '../../browser/tab/operation.js';
import { beginWatch, type SettleOutcome, settle } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import { ToolFailure } from '../../common/failure.js';
import { CallHalted } from '../../common/progress.js';
import { ignore } from '../../common/waiting.js';
import { traceEvents } from '../../inspect/trace-message.js';
import type { BrowserOutput, BrowserToolContext } from '../browser-tool.js';
import { noteChangeBefore, noteChangeDuring } from './late-changes.js';
import { noteMessages, type PageData, type Report, report, reportAction } from './report.js';

export type PageOutput = BrowserOutput<PageData>;

/** What an action has done, in our own words, and how to check it once the page has settled. */
export interface Done {
  text: string;
  readBacks?: ReadBack[];
  /** For an attempt to submit a form: says how it ended, in place of `text`. A page may check its fields first. */
  checkSubmit?(): Promise<string>;
}

/** Failures after which the model needs to see how the page has changed. */
const SHOWS_CHANGE = new Set(['stale_ref', 'covered', 'not_visible', 'disabled', 'value_rejected', 'not_editable']);
const FROM_TARGET = 'The page is long, so this starts where the URL points; read_page starts at the top.';
const SHOW_ONLY = 'A file:// page is only shown to the user: you cannot read or operate it.';

/**
 * Runs `work` on a tab. A dialog that opens meanwhile ends the call at once. It is the result if nothing was left to do,
 * or with `reportsDialog`; otherwise the call fails, and says how far it got.
 */
export async function runOnTab<Output extends BrowserOutput>(
  context: BrowserToolContext,
  tab: Tab,
  work: (operation: Operation) => Promise<Output>,
  reportsDialog = false,
): Promise<Output | PageOutput> {
  const operation = new Operation(tab, context);
  const { progress } = operation;
  const before = tab.snapshots.latest;
  const listeners = featuresOf(tab).flatMap((feature) => feature.onOperation?.(operation, context) ?? []);
  const announce = (ending: Ending, record = recordAction(operation, before)): ActionRecord => {
    for (const listener of listeners) listener(ending, record);
    return record;
  };
  const recorded = <Result extends BrowserOutput>(output: Result): Result =>
    progress.hasStarted ? { ...withLocators(output, operation), record: announce('ok', output.record) } : output;
  try {
    return recorded(await work(operation));
  } catch (error) {
    if (context.signal.aborted && progress.hasStarted) announce('unseen');
    context.signal.throwIfAborted();
    // Playwright's own error, or the loss of the document, can come before what halted the tab, and says less.
    const isSymptom = !(error instanceof ToolFailure) || error instanceof ContextDestroyed;
    const cause = operation.signal.aborted && isSymptom ? operation.signal.reason : error;
    if (cause instanceof DialogOpened && (progress.isComplete || reportsDialog))
      return recorded(reportAction(tab, recordAction(operation, before)));
    if (progress.hasStarted) announce(cause instanceof CallHalted && progress.isComplete ? 'unseen' : 'failed');
    if (cause instanceof DialogOpened) throw new DialogOpened(report(tab, {}).content);
    if (await diedWithBrowser(tab)) context.tabs.get(tab.id);
    throw cause;
  } finally {
    operation.end();
  }
}

/** Performs an action, waits for what it causes, and reports the change. */
export async function performAction(
  context: BrowserToolContext,
  operation: Operation,
  perform: () => Promise<Done>,
): Promise<PageOutput> {
  const { tab, progress } = operation;
  try {
    await beginWatch(operation);
    const late = await noteChangeBefore(operation);
    const output = await settleAndReport(context, operation, await perform());
    const { text, url } = tab.snapshots.latest ?? {};
    const isIdle = late && text === late.text && url === late.url;
    return isIdle ? { ...output, text: `${output.text} This call itself changed nothing on the page.` } : output;
  } catch (error) {
    if (progress.hasStarted && tab.state === 'closed' && !(await diedWithBrowser(tab))) {
      if (progress.isComplete) return report(tab, { text: `Page ${tab.id} closed itself.` });
      throw tab.blocker;
    }
    if (error instanceof NavigationPending) {
      const summary = `${progress.summary} ${error.message}`;
      return reportAction(tab, recordAction(operation, tab.snapshots.latest, { summary, pending: [error.request] }));
    }
    if (error instanceof NavigationFailed && progress.isComplete) {
      // The action may have saved something before the page went on.
      const { remarks } = recordAction(operation, tab.snapshots.latest);
      const content = [...remarks, error.content].join('\n');
      throw new ToolFailure(error.code, `${progress.summary} ${error.message}`, { content });
    }
    if (!(error instanceof ToolFailure) || !SHOWS_CHANGE.has(error.code)) throw error;
    const change = await describeChange(context, operation).catch(ignore);
    throw withContent(error, [change?.content, change?.data?.cursor && change.footer].filter(Boolean).join('\n'));
  }
}

/** Waits for the page to settle, and reports its change, or with `whole` all of it. */
export async function settleAndReport(
  context: BrowserToolContext,
  operation: Operation,
  { text, readBacks = [], checkSubmit }: Done,
  whole = false,
): Promise<PageOutput> {
  const { tab } = operation;
  operation.progress.finish(text);
  const outcome = await settleWithFeatures(context, operation);
  if (whole && tab.url.startsWith('file:')) return report(tab, { text: `${text} ${SHOW_ONLY}` });
  const remarks = outcome.invalidFields.map((field) => `! invalid ${field}`);
  if (checkSubmit && remarks.length > 0) {
    const message = 'The fields were filled, but the browser refused to submit the form.';
    const advice = "Fix these and submit again, or click the page's own button, which may have rules of its own.";
    throw new ToolFailure('value_rejected', `${message} ${advice}`, { content: remarks.join('\n') });
  }
  const done = (await checkSubmit?.()) ?? text;
  for (const readBack of readBacks) remarks.push((await readBack()) ?? '');
  const { baseline: before, latest } = tab.snapshots;
  let snapshot = await capture(operation, { settleUntil: outcome.deadline });
  // A loop that was running before may be what draws the action's effect, so it gets a turn before `<unchanged>` is said.
  const isUnchanged = !whole && snapshot.text === latest?.text && snapshot.url === latest.url;
  if (isUnchanged && (await operation.inMain((world) => operation.call(world, 'awaitPolls'))))
    snapshot = await capture(operation);
  for (const feature of whole ? [] : featuresOf(tab))
    remarks.push((await feature.remark?.(operation).catch(ignore)) ?? '');
  await traceEvents(tab, operation.signal);
  context.requireAccess(tab);
  if (snapshot.document === before?.document) noteMessages(tab, outcome, before, snapshot);
  noteChangeDuring(tab, outcome.late, snapshot);
  const chunk = whole ? tab.snapshots.arrival(snapshot) : tab.snapshots.change(snapshot);
  const isNewPlace = whole || (snapshot.url !== before?.url && chunk.kind !== 'diff');
  const target = isNewPlace ? tab.snapshots.fromTarget(snapshot, operation.limits.resultChars) : undefined;
  const summary = target ? `${done} ${FROM_TARGET}` : done;
  const record = recordAction(operation, latest, { ...outcome, summary, remarks });
  return reportAction(tab, record, { chunk: target ?? chunk, before });
}

/** A feature may load something else when the wait ends or fails, and that is then waited for too. */
async function settleWithFeatures(context: BrowserToolContext, operation: Operation): Promise<SettleOutcome> {
  for (;;) {
    const [wait] = await Promise.allSettled([settle(operation)]);
    const error: unknown = wait.status === 'rejected' ? wait.reason : undefined;
    if (await askFeatures(operation.tab, (feature) => feature.afterSettling?.(operation, context, error))) continue;
    if (wait.status === 'rejected') throw error;
    return wait.value;
  }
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
    return settleAndReport(context, operation, { text }, true);
  };
  return runOnTab(context, tab, work);
}

/** The change since the model last saw the page, with no wait. */
export async function describeChange(
  context: BrowserToolContext,
  operation: Operation,
  told: Pick<Report, 'remarks' | 'pending'> = {},
): Promise<PageOutput> {
  const { tab } = operation;
  const before = tab.snapshots.baseline;
  const snapshot = await capture(operation);
  context.requireAccess(tab);
  return report(tab, { ...told, chunk: tab.snapshots.change(snapshot), before });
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
