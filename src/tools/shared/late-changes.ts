import { capture } from '../../browser/read/capture.js';
import type { Operation } from '../../browser/tab/operation.js';
import { Waiting } from '../../browser/tab/settle.js';
import type { Tab } from '../../browser/tab/tab.js';
import { clip } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { inertLine } from '../../snapshot/escape.js';
import { findHunks } from '../../snapshot/hunks.js';
import { textFinder } from '../../snapshot/query.js';
import type { Snapshot } from '../../snapshot/view.js';

const SHOWN = { lines: 3, chars: 120 };

/**
 * Reads the page before an action, and says what has changed since the last result. The action's diff holds that too.
 * Returns the reading, if there was a change.
 */
export async function noteChangeBefore(operation: Operation): Promise<Snapshot | undefined> {
  const { snapshots, report } = operation.tab;
  const { baseline, latest } = snapshots;
  if (!operation.tab.feature(Waiting).lateChange) return undefined;
  // What changes between the steps of one call is that call's.
  if (!baseline || (snapshots.isHolding && latest !== baseline)) return undefined;
  const now = await capture(operation);
  snapshots.latest = now;
  const lines =
    now.document === baseline.document ? changedLines(baseline.text, now.text) : ['another document was loaded'];
  if (now.url !== baseline.url) lines.unshift(`URL ${inertLine(now.url)}`);
  if (lines.length === 0) return undefined;
  const shown = lines.slice(0, SHOWN.lines).map((line) => clip(line, SHOWN.chars));
  if (lines.length > SHOWN.lines) shown.push(`and ${lines.length - SHOWN.lines} more lines`);
  report({ kind: 'message', text: `changed before this call: ${shown.join('; ')}`, isEscaped: true });
  return now;
}

/** The page that is left is not shown again, so what an earlier action brought to it would be lost. */
export async function noteChangeBeforeLeaving(operation: Operation): Promise<void> {
  if (operation.tab.feature(Waiting).lateChange === 'earlier') await noteChangeBefore(operation).catch(ignore);
}

/** Names the texts that an earlier action's work put on the page while this one was waited for. */
export function noteChangeDuring(tab: Tab, texts: string[], now: Snapshot): void {
  if (texts.length === 0) return;
  const shown = texts.map((text) => clip(tab.environment.redactor.text(text), SHOWN.chars));
  const shows = textFinder(now.text);
  const seen = shown.filter((text) => shows(text.replace(/…$/, ''))).slice(0, SHOWN.lines);
  if (seen.length === 0) return;
  tab.report({ kind: 'message', text: `an earlier action brought, during this call: ${seen.join('; ')}` });
}

function changedLines(before: string, after: string): string[] {
  if (before === after) return [];
  return findHunks(before.split('\n'), after.split('\n')).flatMap(({ added, removed, shift }) =>
    shift ? [] : added.length > 0 ? added.map((line) => `+ ${line.trim()}`) : removed.map((line) => `- ${line.trim()}`),
  );
}
