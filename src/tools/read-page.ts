import { z } from 'zod';
import { capture } from '../browser/frames/capture.js';
import { readWholeText } from '../browser/input/editor-text.js';
import { findTarget } from '../browser/input/targets.js';
import { ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import { querySnapshot } from '../snapshot/query.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, optionalText, pageId, target } from './shared/arguments.js';
import type { PageOutput } from './shared/operate.js';
import { report } from './shared/report.js';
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
    query: optionalText.describe('Only the parts that hold this text'),
    cursor: optionalText.describe('Continue a result that was cut'),
    full: z.boolean().optional().describe('Even if unchanged'),
    urls: z.boolean().optional().describe('Show link URLs'),
    waitFor: optionalText.describe('Wait for this text, and return the change'),
    timeoutMs: z.number().min(0).max(MAX_WAIT_MS).optional().describe('For waitFor'),
  }),
  effect: 'read',
  whileDialog: 'report',
  label: ({ query }) => (query ? labelled('Find', 'Найти', query) : labelled('Read the page', 'Прочитать страницу')),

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
      if (!isThere) throw notInTime(ms, change(''));
      context.recorder.noteExpectation(tab, args.waitFor);
      if (!(hasTarget(args) || args.query || args.urls || args.full)) return change('The text is on the page.');
    }
    const root = hasTarget(args) ? await findTarget(operation, args, false) : undefined;
    const from = await capture(operation, { root, urls: args.urls, fresh: args.full });
    // An editor gives its whole text only to keys, which view access does not send.
    if (root && context.mayAct(tab)) from.text = (await readWholeText(operation, root)) ?? from.text;
    context.requireAccess(tab);
    if (args.query) {
      const { text, matches } = querySnapshot(from.text, args.query);
      const said =
        matches > 0
          ? `${count(matches, 'line matches', 'lines match')}.`
          : 'Nothing matches. Try fewer or other words.';
      return report(tab, { text: said, chunk: { kind: 'part', text, from } });
    }
    // A reading with URLs is no base for later diffs, which come without them.
    if (root || args.urls) return report(tab, { chunk: { kind: 'part', text: from.text, from } });
    const before = tab.snapshots.baseline;
    return report(tab, { chunk: tab.snapshots.whole(from, args.full ?? false), before });
  },
});

function notInTime(ms: number, { content, footer, data }: PageOutput): ToolFailure {
  const shown = data?.kind === 'unchanged' ? 'The page has not changed.' : 'What has changed is below.';
  const message = `The text did not appear within ${ms} ms. ${shown} To wait longer, give timeoutMs.`;
  return new ToolFailure('timeout', message, { content: [content, data?.cursor && footer].filter(Boolean).join('\n') });
}
