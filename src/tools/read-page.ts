import { z } from 'zod';
import { capture } from '../browser/frames/capture.js';
import { findTarget } from '../browser/input/targets.js';
import type { Operation } from '../browser/tab/operation.js';
import { ToolFailure } from '../common/failure.js';
import { count } from '../common/text.js';
import { querySnapshot, showsText } from '../snapshot/query.js';
import { definePageTool } from './page-tool.js';
import { hasTarget, labelled, optionalText, pageId, target } from './shared/arguments.js';
import { report } from './shared/report.js';

/** What is waited for is usually slower than one step of an action. */
const WAIT_ALLOWANCE = 2;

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
    urls: z.boolean().optional().describe('Show link addresses'),
    waitFor: optionalText.describe('First wait for this text'),
  }),
  effect: 'read',
  whileDialog: 'report',
  label: ({ query }) => (query ? labelled('Find', 'Найти', query) : labelled('Read the page', 'Прочитать страницу')),

  async run(args, operation, context) {
    const { tab } = operation;
    if (args.cursor) return report(tab, { chunk: tab.snapshots.resume(args.cursor, tab.document) });
    if (args.waitFor) await waitForText(operation, args.waitFor);
    const root = hasTarget(args) ? await findTarget(operation, args, false) : undefined;
    const from = await capture(operation, { root, urls: args.urls });
    context.requireAccess(tab);
    if (args.query) {
      const { text, matches } = querySnapshot(from.text, args.query);
      const said =
        matches > 0
          ? `${count(matches, 'line matches', 'lines match')}.`
          : 'Nothing matches. Try fewer or other words.';
      return report(tab, { text: said, chunk: { kind: 'part', text, from } });
    }
    // A reading with addresses is no base for later diffs, which come without them.
    if (root || args.urls) return report(tab, { chunk: { kind: 'part', text: from.text, from } });
    const before = tab.snapshots.baseline;
    return report(tab, { chunk: tab.snapshots.whole(from, args.full ?? false), before });
  },
});

async function waitForText(operation: Operation, text: string): Promise<void> {
  const ms = operation.limits.actionTimeoutMs * WAIT_ALLOWANCE;
  const end = performance.now() + ms;
  while (!showsText((await capture(operation)).text, text)) {
    if (performance.now() >= end) {
      throw new ToolFailure(
        'timeout',
        `The text did not appear within ${ms} ms. Read the page to see what it shows, or wait again.`,
      );
    }
    await operation.inMain((world) => operation.call(world, 'stir'));
  }
}
