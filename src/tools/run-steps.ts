import { z } from 'zod';
import type { Operation } from '../browser/tab/operation.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { count, cut } from '../common/text.js';
import { showsText } from '../snapshot/query.js';
import type { BrowserOutput, BrowserToolContext } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { optionalText, pageId } from './shared/arguments.js';
import { type PageData, type Report, report } from './shared/report.js';
import { describeChange } from './shared/run-on-tab.js';
import { query } from './shared/view-arguments.js';
import { waitForText } from './shared/wait-for-text.js';

const MAX_STEPS = 100;
/** One plain sentence such as "Clicked e4.", which says only that the step did what it was asked to. */
const ROUTINE =
  /^(?!.*\b(?:no|not|nothing|but|only|already|instead)\b)(?:[A-Z][a-z-]+ed|Went|Chose|Set|Held)\b[^.,;:]*\.$/;

/** What `run_steps` says: how each step ended, and the page's change over them all. */
export interface StepsData extends PageData {
  steps: { tool: string; text: string; locator?: string }[];
}

const step = z.strictObject({
  tool: z.string(),
  args: z.looseObject({}).optional().describe('Without pageId'),
  expect: optionalText.describe('Text that must then show'),
});
type Step = z.output<typeof step>;

export const runSteps = definePageTool({
  name: 'run_steps',
  description:
    'Run several calls on one page, in order, and get one diff. Stops at the first failure. ' +
    'Use selectors for what has not appeared yet.',
  input: z.strictObject({ pageId, steps: z.array(step).min(1).max(MAX_STEPS), query }),
  effect: 'change',
  // Its first step may be the answer, and each step has its own rule.
  whileDialog: 'run',
  label: ({ steps }) => localized('Run {0} step|Run {0} steps', steps.length),

  async run({ steps, query }, operation, context): Promise<BrowserOutput<StepsData>> {
    const { tab } = operation;
    for (const [index, each] of steps.entries()) validate(each, index, tab.id, context);
    const outputs: BrowserOutput[] = [];
    const failure = await tab.snapshots.holdChanges(() => runAll(steps, outputs, operation, context));
    context.signal.throwIfAborted();

    const lines = linesOf(outputs, failure !== undefined);
    // Steps that end by reading a part of the page have said what they want of it. A failure shows all that changed.
    const wanted = failure ? undefined : (query ?? (readsPart(steps.at(-1)) ? '' : undefined));
    const remarks = remarksOf(outputs, failure?.error, operation, wanted === '');
    const pending = outputs.findLast(({ record }) => record)?.record?.pending ?? [];
    const page = await tab.snapshots.narrowTo(wanted, () => readChange(operation, context, { remarks, pending }));
    if (failure) {
      const { code, message, status } = failure.error;
      const text = [stopped(failure.at, outputs.length, steps), ...lines, message].join('\n');
      throw new ToolFailure(code, text, {
        status,
        content: [page.content, page.data?.cursor && page.footer].filter(Boolean).join('\n'),
      });
    }
    const described = outputs.map(({ text = '', data }, index) => {
      const { locator } = (data ?? {}) as Partial<PageData>;
      return { tool: steps[index]?.tool ?? '', text, ...(locator && { locator }) };
    });
    return {
      ...page,
      text: [`Ran ${count(steps.length, 'step')}.`, ...lines, page.text].filter(Boolean).join('\n'),
      image: outputs.findLast(({ image }) => image)?.image,
      data: { ...(page.data as PageData), steps: described },
    };
  },
});

function readsPart(last: Step | undefined): boolean {
  return last?.tool === 'read_page' && ['query', 'ref', 'selector'].some((name) => last.args?.[name]);
}

/** What the steps said, with those that said the same on one line. The routine is told only if `isExact`. */
function linesOf(outputs: BrowserOutput[], isExact: boolean): string[] {
  const lines: string[] = [];
  let first = 0;
  for (const [at, { text }] of outputs.entries()) {
    if (at + 1 < outputs.length && outputs[at + 1]?.text === text) continue;
    const numbers = first === at ? `${at + 1}` : `${first + 1}-${at + 1}`;
    if (isExact || (text && !ROUTINE.test(text))) lines.push(`${numbers}. ${text || 'Done.'}`);
    first = at + 1;
  }
  return lines;
}

function validate({ tool, args = {} }: Step, index: number, id: string, context: BrowserToolContext): void {
  try {
    if (tool === 'run_steps') throw invalidCall('run_steps cannot be nested.');
    if ((args.pageId ?? id) !== id) throw invalidCall('Every step works on the one page. Leave out its pageId.');
    context.steps.validate(tool, { ...args, pageId: id });
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    throw new ToolFailure(error.code, `Step ${index + 1} is at fault, so no step was run. ${error.message}`, error);
  }
}

/** Adds to `outputs` as each step is done, and returns what stopped the rest. */
async function runAll(
  steps: Step[],
  outputs: BrowserOutput[],
  operation: Operation,
  context: BrowserToolContext,
): Promise<{ at: number; error: ToolFailure } | undefined> {
  const { tab, progress } = operation;
  // An ordinary call waits for the person to hand back. These steps were planned for a page that they may have changed.
  const takeover = new AbortController();
  const stopListening = tab.on('halt', (reason) => reason.code === 'taken_over' && takeover.abort(reason));
  const signal = AbortSignal.any([context.signal, takeover.signal]);
  try {
    for (const [at, { tool, args, expect }] of steps.entries()) {
      try {
        progress.start(`${doneSteps(at)} Step ${at + 1} may be partly done, and none after it was run.`);
        const before = tab.snapshots.latest;
        outputs.push(await context.steps.call(tool, { ...args, pageId: tab.id }, signal));
        const next = steps[at + 1];
        if (tab.modal && (expect || (next && next.tool !== 'handle_dialog'))) {
          throw new ToolFailure('dialog_open', 'Answer the dialog with handle_dialog, and then go on with the rest.');
        }
        if (!expect) continue;
        const read = tab.snapshots.latest === before ? '' : (tab.snapshots.latest?.text ?? '');
        // A toast can be gone by the time that the step has settled.
        const seen = [read, ...(outputs[at]?.record?.appeared ?? [])];
        if (!showsText(seen.join('\n'), expect)) await expectText(expect, operation);
        context.recorder.noteExpectation(tab, expect);
      } catch (error) {
        if (!(error instanceof ToolFailure)) throw error;
        return { at, error };
      }
    }
    return undefined;
  } finally {
    stopListening();
  }
}

async function expectText(text: string, operation: Operation): Promise<void> {
  const ms = operation.limits.actionTimeoutMs;
  operation.resume();
  const waited = await waitForText(operation, text, ms, true);
  if (!waited.isThere) {
    throw new ToolFailure('expectation_failed', `The text that it expects did not show within ${ms} ms.`);
  }
}

/** What the steps themselves read. Unless they are all that is wanted, they leave half of a result for the page's change. */
function remarksOf(
  outputs: BrowserOutput[],
  failure: ToolFailure | undefined,
  { tab, limits }: Operation,
  areAll: boolean,
): string[] {
  const lastAction = outputs.findLast(({ record }) => record);
  const all = outputs.flatMap((output, index) => {
    // The whole call's result names what the last action left pending.
    const content = output === lastAction ? output.content?.replace(/\n?^! pending: .*/m, '') : output.content;
    return content ? [[`step ${index + 1}: ${content}`, output.footer]] : [];
  });
  if (failure?.content) all.push([failure.content]);
  const room = Math.floor((limits.resultChars * (areAll ? 0.8 : 0.5)) / all.length);
  return all.map(([content = '', footer]) => {
    const redacted = tab.environment.redactor.text(content);
    // A cursor goes on from the end of the step's own result, so it is of use only if all of that is shown.
    return redacted.length > room ? cut(redacted, room) : [redacted, footer].filter(Boolean).join('\n');
  });
}

/** The change over all the steps. A page that cannot be read now still has its events and its dialog. */
async function readChange(
  operation: Operation,
  context: BrowserToolContext,
  told: Pick<Report, 'remarks' | 'pending'>,
): Promise<BrowserOutput<PageData>> {
  operation.resume();
  return describeChange(context, operation, told).catch(() => report(operation.tab, told));
}

function stopped(at: number, done: number, steps: Step[]): string {
  const rest = at + 1 < steps.length ? ` ${range(at + 2, steps.length)} not run.` : '';
  const where = `${done > at ? 'after' : 'at'} step ${at + 1} of ${steps.length} (${steps[at]?.tool})`;
  return `Stopped ${where}. ${doneSteps(done)}${rest}`;
}

function doneSteps(done: number): string {
  return done === 0 ? 'No step was completed.' : `${range(1, done)} done.`;
}

function range(first: number, last: number): string {
  return first === last ? `Step ${first} was` : `Steps ${first} to ${last} were`;
}
