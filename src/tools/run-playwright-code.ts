import { z } from 'zod';
import { ignore, untilAborted, withTimeout } from '../common/waiting.js';
import { interruption } from '../sandbox/code-runs.js';
import { isPause } from '../sandbox/tab-guards.js';
import type { BrowserOutput } from './browser-tool.js';
import { definePageTool } from './page-tool.js';
import { labelled, optionalText, pageId } from './shared/arguments.js';
import { type CodeData, ended, stillRunning } from './shared/code-report.js';

const DEFAULT_WAIT_MS = 5_000;

export const runPlaywrightCode = definePageTool({
  name: 'run_playwright_code',
  description:
    'Last resort, when no other tool will do: run Playwright code on one page. ' +
    'Returns its value as JSON, its logs and what changed. No Node, context or other tabs.',
  input: z
    .strictObject({
      pageId,
      code: optionalText.describe("Body of an async function with `page` in scope. A ref: page.getByRef('e4')"),
      deferredResultId: optionalText.describe('In place of code: wait for code that is still running'),
      timeoutMs: z.number().min(0).optional().describe('How long to wait; default 5000'),
    })
    .refine(
      ({ code, deferredResultId }) => (code === undefined) !== (deferredResultId === undefined),
      'give either code or deferredResultId',
    ),
  effect: 'change',
  label: ({ code }) => (code ? labelled('Run code') : labelled('Wait for code')),
  touches: { code: ['code'] },
  // Code that is still running can be waited for.
  whileDialog: 'run',

  async run(
    { code, deferredResultId = '', timeoutMs = DEFAULT_WAIT_MS },
    operation,
    context,
  ): Promise<BrowserOutput<CodeData>> {
    const { codeRuns, signal } = context;
    const { tab, progress } = operation;
    if (code !== undefined && tab.blocker) throw tab.blocker;
    progress.start();
    const started =
      code === undefined ? codeRuns.find(deferredResultId, tab) : await codeRuns.start(context, tab, code);
    const { run } = started;
    // Anything but a dialog or a takeover has stopped the code, so its outcome is on the way.
    const halted = (reason: unknown): unknown => {
      if (signal.aborted) run.stop(interruption());
      return isPause(reason) ? undefined : run.outcome;
    };
    await withTimeout(untilAborted(run.outcome, operation.signal).catch(halted), timeoutMs, ignore);
    if (!started.outcome) return stillRunning(started);
    codeRuns.forget(started);
    return await ended(context, operation, started, started.outcome);
  },
});
