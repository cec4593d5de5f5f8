import { setImmediate } from 'node:timers/promises';
import { capture } from '../../browser/frames/capture.js';
import type { ReadBack } from '../../browser/input/field-filler.js';
import { Operation } from '../../browser/tab/operation.js';
import { beginWatch, settle } from '../../browser/tab/settle.js';
import { DialogOpened, type Tab } from '../../browser/tab/tab.js';
import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { BrowserOutput, BrowserToolContext } from '../browser-tool.js';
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
const FROM_TARGET = 'The page is long, so this starts where the address points; read_page starts at the top.';
const SHOW_ONLY = 'A file:// page is only shown to the user: you cannot read or operate it.';

/** Runs `work` on a tab. A dialog that opens meanwhile ends the call at once, as its result, after the words `said`. */
export async function operate<Output extends BrowserOutput>(
  context: BrowserToolContext,
  tab: Tab,
  work: (operation: Operation) => Promise<Output>,
  said?: string,
): Promise<Output | PageOutput> {
  const operation = new Operation(tab, context.signal, context.calledAt);
  try {
    return await work(operation);
  } catch (error) {
    context.signal.throwIfAborted();
    // Playwright's own error can come first, and says less.
    const cause = operation.signal.aborted ? operation.signal.reason : error;
    if (cause instanceof DialogOpened) return report(tab, { text: said });
    if (await diedWithBrowser(tab)) context.tabs.get(tab.id);
    throw cause;
  } finally {
    operation.end();
  }
}

/** Performs an action, waits for what it causes, and reports the change. */
export function act(
  context: BrowserToolContext,
  pageId: string,
  perform: (operation: Operation) => Promise<Done>,
): Promise<PageOutput> {
  const tab = context.tabs.get(pageId);
  if (tab.blocker) throw withContent(tab.blocker, report(tab, {}).content);
  return operate(context, tab, async (operation) => {
    let hasBegun = false;
    try {
      await beginWatch(operation);
      hasBegun = true;
      return await conclude(context, operation, await perform(operation));
    } catch (error) {
      if (hasBegun && tab.state === 'closed' && !(await diedWithBrowser(tab))) {
        return report(tab, { text: `Page ${tab.id} closed itself.` });
      }
      if (!(error instanceof ToolFailure) || !SHOWS_CHANGE.has(error.code)) throw error;
      const change = await describeChange(context, operation).catch(ignore);
      throw withContent(error, [change?.content, change?.data?.cursor && change.footer].filter(Boolean).join('\n'));
    }
  });
}

/** Waits for the page to settle, and reports its change, or with `whole` all of it. */
export async function conclude(
  context: BrowserToolContext,
  operation: Operation,
  { text, readBacks = [], isSubmit }: Done,
  whole = false,
): Promise<PageOutput> {
  const { tab } = operation;
  const outcome = await settle(operation);
  if (whole && tab.url.startsWith('file:')) return report(tab, { text: `${text} ${SHOW_ONLY}` });
  const remarks = outcome.objections.map((objection) => `! invalid ${objection}`);
  if (isSubmit && remarks.length > 0) {
    const message = 'The fields were filled, but the browser refused to submit the form. Mend these, and submit again.';
    throw new ToolFailure('value_rejected', message, { content: remarks.join('\n') });
  }
  for (const readBack of readBacks) remarks.push((await readBack()) ?? '');
  const before = tab.snapshots.baseline;
  const snapshot = await capture(operation, { settleUntil: outcome.deadline });
  context.requireAccess(tab);
  if (snapshot.document === before?.document) noteMessages(tab, outcome, before, snapshot);
  const chunk = whole ? tab.snapshots.whole(snapshot, true) : tab.snapshots.change(snapshot);
  const isNewPlace = whole || (snapshot.url !== before?.url && chunk.kind !== 'diff');
  const target = isNewPlace ? tab.snapshots.fromTarget(snapshot, operation.limits.resultChars) : undefined;
  const said = target ? `${text} ${FROM_TARGET}` : text;
  return report(tab, { text: said, remarks, chunk: target ?? chunk, before, pending: outcome.pending });
}

/** Starts a navigation, and reports the whole of the page that it leads to. */
export function navigateAndReport(
  context: BrowserToolContext,
  tab: Tab,
  text: string,
  navigate: (operation: Operation) => Promise<void>,
): Promise<PageOutput> {
  const work = async (operation: Operation): Promise<PageOutput> => {
    await navigate(operation);
    return conclude(context, operation, { text }, true);
  };
  return operate(context, tab, work, text);
}

/** The change since the model last saw the page, with no wait. */
export async function describeChange(context: BrowserToolContext, operation: Operation): Promise<PageOutput> {
  const { tab } = operation;
  const before = tab.snapshots.baseline;
  const snapshot = await capture(operation);
  context.requireAccess(tab);
  return report(tab, { chunk: tab.snapshots.change(snapshot), before });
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
