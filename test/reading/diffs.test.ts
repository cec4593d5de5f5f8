import fc from 'fast-check';
import { SnapshotDiffer } from 'tabwarden';
import { expect, test } from 'vitest';

const rows = (count: number) => Array.from({ length: count }, (_, n) => `| ${n} | button "Refund" [e${n + 1}] |`);

function change(before: string[], after: string[]) {
  const differ = new SnapshotDiffer();
  differ.diff(before.join('\n'));
  return differ.diff(after.join('\n'));
}

test('a long run of removed lines is given by its ends', () => {
  const before = rows(100);
  expect(change(before, before.toSpliced(10, 46)).text.split('\n')).toEqual([
    '@@ 11 | 0 | button "Refund" [e1] |',
    ...before.slice(10, 13).map((line) => `- ${line}`),
    '-… 40 more lines',
    ...before.slice(53, 56).map((line) => `- ${line}`),
  ]);
});

test('a change comes with the line before it, unless it is in a phrase that occurs once', () => {
  const page = ['Lamp', 'Is in stock', 'Desk', 'Is in stock', '2 items in the cart', ...rows(9)];
  expect(change(page, page.with(3, 'Sold out')).text).toBe('@@ 4\n  Desk\n- Is in stock\n+ Sold out');
  expect(change(page, page.with(4, 'Empty')).text).toBe('@@ 5\n- 2 items in the cart\n+ Empty');
});

test('what is added at the end of the page is not placed under its last heading', () => {
  const page = [...rows(9), '## Returns', 'Within a month', 'Free'];
  expect(change(page, [...page, 'alert', '  Saved']).text).toBe('@@ 13\n  Free\n+ alert\n+   Saved');
});

test('a diff whose removals are abridged still gives the new snapshot', () => {
  const line = fc.constantFrom('', '… 3 more lines', '-… 3 more lines', '@@ 1', `  ${'😀 [e12] '.repeat(40)}`);
  const edit = fc.tuple(fc.nat(150), fc.nat(30), fc.array(line, { maxLength: 3 }));
  let abridged = 0;
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), fc.array(edit, { minLength: 1, maxLength: 3 }), (first, second) => {
      const edited = (lines: string[], edits: typeof first) =>
        edits.reduce((result, [at, removed, added]) => result.toSpliced(at, removed, ...added), lines);
      const before = edited(rows(200), first);
      const after = edited(before, second);
      const diff = change(before, after);
      if (diff.text.includes('\n-… ')) abridged++;
      expect(SnapshotDiffer.apply(before.join('\n'), diff)).toBe(after.join('\n'));
    }),
    { seed: 2, numRuns: 500 },
  );
  expect(abridged).toBeGreaterThan(100);
});

test('a diff that only describes how lines were indented still gives the new snapshot', () => {
  const edit = fc.tuple(fc.nat(60), fc.nat(20), fc.constantFrom('', '  ', '    '));
  const indented = (edits: [number, number, string][]) =>
    rows(60).map((line, n) => (edits.find(([at, length]) => n >= at && n < at + length)?.[2] ?? '') + line);
  let described = 0;
  fc.assert(
    fc.property(fc.array(edit), fc.array(edit), fc.nat(60), (first, second, at) => {
      const [before, after] = [indented(first), indented(second).toSpliced(at, 1, 'group', '  New')];
      const diff = change(before, after);
      if (diff.text.includes('now indented')) described++;
      expect(SnapshotDiffer.apply(before.join('\n'), diff)).toBe(after.join('\n'));
    }),
    { seed: 4, numRuns: 300 },
  );
  expect(described).toBeGreaterThan(100);
});

test('a change is placed under its heading as that now reads', () => {
  const page = ['# Digest', 'From Ann', 'Nothing new', ...rows(9)];
  expect(change(page, page.with(0, '# Prize').with(2, 'You won')).text).toContain('@@ 3 # Prize');
});
