import { z } from 'zod';
import { readWholeText } from '../browser/input/editor-text.js';
import { findTarget } from '../browser/input/targets.js';
import { capture } from '../browser/read/capture.js';
import { settlePending } from '../browser/tab/settle.js';
import { ToolFailure } from '../common/failure.js';
import { querySnapshot } from '../snapshot/query.js';
import { NOT_SEARCHED, unreadParts } from '../snapshot/unread.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, optionalText, pageId, target } from './shared/arguments.js';
import { report } from './shared/report.js';
import type { PageOutput } from './shared/run-on-tab.js';
import { query } from './shared/view-arguments.js';
import { waitForText } from './shared/wait-for-text.js';

/** What is waited for is usually slower than one step of an action. */
const WAIT_ALLOWANCE = 2;
const MAX_WAIT_MS = 600_000;

export const readPage = definePageTool({
  name: 'read_page',
  description:
    'Read all text and controls of a page, or of one element, wherever it is scrolled. ' +
    '<unchanged> means the same as you last read.',
  input: z.strictObject({
    pageId,
    ...target,
    query,
    cursor: optionalText.describe('Continue a result that was cut'),
    full: z.boolean().optional().describe('Even if unchanged'),
    urls: z.boolean().optional().describe('Show link URLs'),
    waitFor: optionalText.describe('Wait for this text, and return the change'),
    timeoutMs: z.number().min(0).max(MAX_WAIT_MS).optional().describe('For waitFor'),
  }),
  effect: 'read',
  whileDialog: 'report',
  label: ({ query }) => (query ? labelled('Find', query) : labelled('Read the page')),

  async run(args, operation, context) {
    const { tab } = operation;
    if (args.cursor) return report(tab, { chunk: tab.snapshots.resume(args.cursor, tab.document) });
    if (args.waitFor) {
      // Models send zero for what they mean to leave out.
      const ms = args.timeoutMs || operation.limits.actionTimeoutMs * WAIT_ALLOWANCE;
      const { snapshot, isThere } = await waitForText(operation, args.waitFor, ms, context.mayAct(tab));
      context.requireAccess(tab);
      const change = (text: string): PageOutput => {
        const before = tab.snapshots.baseline;
        return report(tab, { text, chunk: tab.snapshots.change(snapshot), before });
      };
      if (!isThere) throw notInTime(ms, change(''), unreadParts(snapshot.text));
      context.recorder.noteExpectation(tab, args.waitFor);
      if (!(hasTarget(args) || args.query || args.urls || args.full)) return change('The text is on the page.');
    }
    const pending = args.waitFor ? [] : await settlePending(operation);
    const root = hasTarget(args) ? await findTarget(operation, args, false) : undefined;
    const from = await capture(operation, { root, urls: args.urls, fresh: args.full });
    // An editor gives its whole text only to keys, which view access does not send.
    if (root && context.mayAct(tab)) from.text = (await readWholeText(operation, root)) ?? from.text;
    context.requireAccess(tab);
    if (args.query)
      return report(tab, { chunk: { kind: 'part', ...querySnapshot(from.text, args.query), from }, pending });
    // A reading with URLs is no base for later diffs, which come without them.
    if (root || args.urls) return report(tab, { chunk: { kind: 'part', text: from.text, from }, pending });
    const before = tab.snapshots.baseline;
    return report(tab, { chunk: tab.snapshots.whole(from, args.full ?? false), before, pending });
  },
});

function notInTime(ms: number, { content, footer, data }: PageOutput, unread: string[]): ToolFailure {
  const shown = data?.kind === 'unchanged' ? 'The page has not changed.' : 'What has changed is below.';
  const message = `The text did not appear within ${ms} ms. ${shown} To wait longer, give timeoutMs.`;
  return new ToolFailure('timeout', unread.length > 0 ? `${message} ${NOT_SEARCHED}` : message, {
    content: [...unread, content, data?.cursor && footer].filter(Boolean).join('\n'),
  });
}
