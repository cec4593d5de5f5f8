import { type Phrase, translate } from '../common/locales/index.js';
import type { Locale } from '../common/result.js';
import type { ActivityKind } from '../tools/tool.js';
import type { ActivityEvent } from './activity.js';

type Group = ActivityKind | 'unfinished';

const PHRASES: Record<Group, Phrase> = {
  read: 'read {0} file|read {0} files',
  search: '{0} search|{0} searches',
  edit: '{0} edit|{0} edits',
  command: '{0} command|{0} commands',
  browser: '{0} browser action|{0} browser actions',
  other: '{0} other call|{0} other calls',
  unfinished: '{0} not done',
};

/**
 * Folds activity events into one line, such as "read 4 files · 2 searches · 3 commands".
 * A call counts once, by its latest event; one that failed or was refused counts as "not done".
 */
export function summarizeActivity(
  events: Iterable<Pick<ActivityEvent, 'id' | 'kind' | 'status'>>,
  locale: Locale = 'en',
): string {
  const calls = new Map<number, Group>();
  for (const { id, kind, status } of events)
    calls.set(id, status === 'ok' || status === 'running' ? kind : 'unfinished');
  const groups = [...calls.values()];
  return Object.entries(PHRASES)
    .flatMap(([name, phrase]) => {
      const amount = groups.filter((group) => group === name).length;
      return amount > 0 ? translate(locale, phrase, amount) : [];
    })
    .join(' · ');
}
