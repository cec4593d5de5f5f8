import fc from 'fast-check';
import { SnapshotDiffer } from 'tabwarden';
import { expect, test } from 'vitest';

const line = fc.oneof(
  fc.constantFrom(
    '',
    'main',
    '  # Orders',
    '  | 1 | Ann |',
    '  button "Save" [e1]',
    '+ a',
    '- b',
    '@@ 3',
    '<unchanged>',
  ),
  fc.nat(30).map((n) => `${'  '.repeat(n % 3)}a line of ordinary length, number ${n}`),
  fc.string({ unit: 'binary', maxLength: 12 }),
);
const edit = fc.record({ at: fc.nat(), remove: fc.nat(3), add: fc.array(line, { maxLength: 3 }) });

test('applying each change to the previous snapshot gives the new one, and <unchanged> means equal', () => {
  const kinds = new Set<string>();
  const steps = fc.array(fc.array(edit, { maxLength: 4 }), { maxLength: 8 });
  const property = fc.property(fc.array(line, { maxLength: 80, size: 'max' }), steps, (lines, history) => {
    const differ = new SnapshotDiffer();
    const page = [...lines];
    let known = differ.diff(page.join('\n')).text;
    for (const edits of history) {
      for (const { at, remove, add } of edits) page.splice(at % (page.length + 1), remove, ...add);
      const snapshot = page.join('\n');
      const change = differ.diff(snapshot);
      kinds.add(change.kind);
      expect(change.kind === 'unchanged').toBe(snapshot === known);
      if (change.kind === 'diff') expect(change.text.length).toBeLessThan(snapshot.length);
      known = SnapshotDiffer.apply(known, change);
      expect(known).toBe(snapshot);
    }
  });
  fc.assert(property, { seed: 20_261_225, numRuns: 1500 });
  expect(kinds).toEqual(new Set(['full', 'diff', 'unchanged']));
});

const rows = Array.from({ length: 50_000 }, (_, index) => `| ${index} | Customer ${index} |`);

function change(before: string[], after: string[]) {
  const differ = new SnapshotDiffer();
  differ.diff(before.join('\n'));
  return differ.diff(after.join('\n'));
}

test('a change is placed by its table', () => {
  const header = '| Id | Name |';
  expect(change([header, ...rows], [header, ...rows.with(700, '| 700 | Gone |')]).text).toBe(
    '@@ 702 | Id | Name |\n- | 700 | Customer 700 |\n+ | 700 | Gone |',
  );
});

test('thousands of scattered changes still make a diff', () => {
  const after = rows.map((row, index) => (index % 20 === 0 ? `${row} paid |` : row));
  const result = change(rows, after);
  expect(result.kind).toBe('diff');
  expect(SnapshotDiffer.apply(rows.join('\n'), result)).toBe(after.join('\n'));
});

test('a reversed table comes whole', () => {
  expect(change(rows, rows.toReversed())).toEqual({ kind: 'full', text: rows.toReversed().join('\n') });
});

test('after reset, the next snapshot comes whole', () => {
  const differ = new SnapshotDiffer();
  differ.diff('a');
  expect(differ.diff('a')).toEqual({ kind: 'unchanged', text: '<unchanged>' });
  differ.reset();
  expect(differ.diff('a')).toEqual({ kind: 'full', text: 'a' });
});

test('a diff of another snapshot is refused', () => {
  expect(() => SnapshotDiffer.apply('other', change(rows, rows.slice(1)))).toThrow('another snapshot');
});
