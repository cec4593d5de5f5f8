import { capture } from '../../browser/read/capture.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { ToolFailure } from '../../common/failure.js';
import { cut } from '../../common/text.js';
import { traceEvents } from '../../inspect/trace-message.js';
import type { CodeRun } from '../../sandbox/code-runs.js';
import type { Outcome } from '../../sandbox/index.js';
import { isPause } from '../../sandbox/tab-guards.js';
import { inert } from '../../snapshot/escape.js';
import type { BrowserOutput, BrowserToolContext } from '../browser-tool.js';
import { type PageData, report } from './report.js';
import { type PageOutput, settleAndReport } from './run-on-tab.js';

/** What `run_playwright_code` says, beside the page's change. */
export interface CodeData extends PageData {
  /** What the code returned, as JSON carries it. */
  value?: unknown;
  /** What it has logged since the last result. */
  logs: string[];
  /** Present while the code is still running. Pass it to the tool to wait for more. */
  deferredResultId?: string;
}

/** Shares of `resultChars`. The rest is for the page's events and its change. */
const SHARE = { value: 1 / 2, logs: 1 / 8, error: 1 / 4 };
const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;

/** Text from the code, with a label on each line, so that none can pass for a line of the page. */
function labelled(tab: Tab, label: string, text: string, share: number): string {
  const { redactor, limits } = tab.environment;
  const lines = redactor.text(text).split(LINE_BREAK);
  const whole = lines.map((line) => `${label} ${inert(line)}`).join('\n');
  return cut(whole, Math.floor(limits.resultChars * share));
}

function logLines(tab: Tab, logs: string[]): string[] {
  return logs.length > 0 ? [labelled(tab, 'Log:', logs.join('\n'), SHARE.logs)] : [];
}

function withData(output: PageOutput, more: Omit<CodeData, keyof PageData>): BrowserOutput<CodeData> {
  return { ...output, data: { ...(output.data as PageData), ...more } };
}

/** The page is left unread: the code is at work on it, and may have it stuck. */
export function stillRunning({ id, tab, run }: CodeRun): BrowserOutput<CodeData> {
  const logs = run.log.take();
  const where = run.waitingFor ? `, waiting for ${run.waitingFor}` : '';
  const text = `The code is still running${where}. For its result, call run_playwright_code with deferredResultId: "${id}".`;
  return withData(report(tab, { text, remarks: logLines(tab, logs) }), { logs, deferredResultId: id });
}

export async function ended(
  context: BrowserToolContext,
  operation: Operation,
  started: CodeRun,
  outcome: Outcome,
): Promise<BrowserOutput<CodeData>> {
  const { tab, run } = started;
  const logs = run.log.take();
  const remarks = logLines(tab, logs);
  const finish = (text: string): Promise<PageOutput> => pageAfter(context, operation, started, text, remarks);

  if ('failure' in outcome) {
    const { code, message, status, content } = outcome.failure;
    if (content) remarks.unshift(labelled(tab, '!', content, SHARE.error));
    const shown = await finish('').then(
      ({ content, footer, text, data }) => ({
        text,
        content: [content, data?.cursor && footer].filter(Boolean).join('\n'),
      }),
      (error: unknown) => {
        if (!(error instanceof ToolFailure) || (error.status !== 'failed' && status === 'failed')) throw error;
        return { text: '', content: error.content };
      },
    );
    throw new ToolFailure(code, `${message} ${shown.text}`.trimEnd(), { status, content: shown.content });
  }

  const { json, unawaited } = outcome;
  if (unawaited.length > 0) remarks.unshift(labelled(tab, '! not awaited:', unawaited.join('\n'), SHARE.logs));
  if (json !== undefined) remarks.unshift(labelled(tab, 'Result:', json, SHARE.value));
  const said = json === undefined ? 'The code ran and returned nothing.' : 'The code ran.';
  const warning = unawaited.length > 0 ? ' It ended before some of its calls did: put await before each.' : '';
  return withData(await finish(said + warning), { logs, ...(json !== undefined && { value: JSON.parse(json) }) });
}

/** The page's change, under the code's own lines. Those are kept even if the page cannot be read. */
async function pageAfter(
  context: BrowserToolContext,
  operation: Operation,
  { tab, guards }: CodeRun,
  text: string,
  remarks: string[],
): Promise<PageOutput> {
  // A dialog that the code listened for, and left open, has not halted the operation.
  if (tab.dialog && !context.signal.aborted) return report(tab, { text, remarks });
  try {
    if (guards.hasActed()) {
      return await settleAndReport(context, operation, {
        text,
        readBacks: remarks.map((remark) => async () => remark),
      });
    }
    // Code that only looked has caused nothing to wait for.
    const before = tab.snapshots.baseline;
    const snapshot = await capture(operation);
    await traceEvents(tab, operation.signal);
    context.requireAccess(tab);
    return report(tab, { text, remarks, before, chunk: tab.snapshots.change(snapshot) });
  } catch (error) {
    context.signal.throwIfAborted();
    const cause = operation.signal.aborted ? operation.signal.reason : error;
    if (isPause(cause)) return report(tab, { text, remarks });
    if (!(cause instanceof ToolFailure)) throw cause;
    const content = [...remarks, cause.content].filter(Boolean).join('\n');
    throw new ToolFailure(cause.code, `${text} ${cause.message}`.trim(), { status: cause.status, content });
  }
}
