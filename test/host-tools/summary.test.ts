import { summarizeActivity } from 'tabwarden';
import { expect, test } from 'vitest';

const calls = (kind: string, amount: number, status = 'ok') =>
  Array.from({ length: amount }, (_, index) => ({ id: `${kind} ${index}`, kind, status }));

test('folds a run into one line, in a fixed order', () => {
  const events = [...calls('command', 3), ...calls('read', 4), ...calls('search', 2)];
  expect(summarizeActivity(events)).toBe('read 4 files · 2 searches · 3 commands');
  expect(summarizeActivity(events, 'ru')).toBe('прочитано 4 файла · 2 поиска · 3 команды');
  expect(summarizeActivity([])).toBe('');
});

test.each([
  [1, 'read 1 file', 'прочитан 1 файл'],
  [5, 'read 5 files', 'прочитано 5 файлов'],
  [11, 'read 11 files', 'прочитано 11 файлов'],
  [21, 'read 21 files', 'прочитан 21 файл'],
  [22, 'read 22 files', 'прочитано 22 файла'],
  [112, 'read 112 files', 'прочитано 112 файлов'],
])('the plural for %i', (amount, en, ru) => {
  expect(['en', 'ru'].map((locale) => summarizeActivity(calls('read', amount), locale))).toEqual([en, ru]);
});

test('a call counts once, and one that was refused does not count as done', () => {
  const events = [...calls('edit', 3, 'running'), ...calls('edit', 2), ...calls('edit', 1, 'declined')];
  expect(summarizeActivity(events)).toBe('2 edits · 1 not done');
});
