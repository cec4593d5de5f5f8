import type { Locale } from '../common/result.js';
import type { ActivityKind } from '../tools/tool.js';
import type { ActivityEvent } from './activity.js';

type Group = ActivityKind | 'unfinished';

/** English has the forms for one and for the rest; Russian for one, a few and many. */
const PHRASES: Record<Group, { en: [string, string]; ru: [string, string, string] }> = {
  read: { en: ['read # file', 'read # files'], ru: ['прочитан # файл', 'прочитано # файла', 'прочитано # файлов'] },
  search: { en: ['# search', '# searches'], ru: ['# поиск', '# поиска', '# поисков'] },
  edit: { en: ['# edit', '# edits'], ru: ['# правка', '# правки', '# правок'] },
  command: { en: ['# command', '# commands'], ru: ['# команда', '# команды', '# команд'] },
  browser: {
    en: ['# browser action', '# browser actions'],
    ru: ['# действие в браузере', '# действия в браузере', '# действий в браузере'],
  },
  other: { en: ['# other call', '# other calls'], ru: ['# другой вызов', '# других вызова', '# других вызовов'] },
  unfinished: { en: ['# not done', '# not done'], ru: ['# не выполнен', '# не выполнено', '# не выполнено'] },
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
  const plurals = new Intl.PluralRules(locale);
  return Object.entries(PHRASES)
    .flatMap(([name, phrases]) => {
      const amount = groups.filter((group) => group === name).length;
      const phrase = phrases[locale].at(['one', 'few'].indexOf(plurals.select(amount)));
      return amount > 0 && phrase ? phrase.replace('#', String(amount)) : [];
    })
    .join(' · ');
}
