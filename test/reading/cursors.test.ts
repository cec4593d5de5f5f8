import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolFailure } from '../../src/common/failure.js';
import { SnapshotHistory } from '../../src/snapshot/view.js';
import { open } from './tab.js';

const piece = fc.oneof(
  fc.constantFrom('\n', '\n', '\n  ', '\n## ', '\n| ', ' ', '😀', 'word', 'main'),
  fc.nat(99_999).map((ref) => `button "Go" [e${ref}]`),
  fc.string({ unit: 'grapheme', maxLength: 80 }).map((text) => text.replaceAll('[', '')),
);
const page = fc.array(piece, { maxLength: 200, size: 'max' }).map((pieces) => pieces.join(''));
const snapshot = (text: string) => ({ serial: 1, document: 1, title: '', url: '', text });
const refsOf = (text: string) => text.match(/\[e\d+\]/g) ?? [];

test('the parts of any page fit their room, split no character or ref, and add up to the page', () => {
  let cuts = 0;
  fc.assert(
    fc.property(page, fc.integer({ min: 40, max: 900 }), (text, room) => {
      const view = new SnapshotHistory();
      const refs: string[] = [];
      let rest = text;
      let part = view.deliver(view.whole(snapshot(text), true), room);
      for (;;) {
        expect([part.text, part.outline].filter(Boolean).join('\n').length).toBeLessThanOrEqual(room);
        expect(`${part.text}\n${part.outline}`.isWellFormed()).toBe(true);
        expect(rest.startsWith(part.text)).toBe(true);
        refs.push(...refsOf(part.text));
        if (!part.cursor) break;
        cuts++;
        expect(part.text).not.toBe('');
        // The line break at a cut belongs to neither part.
        rest = rest.slice(part.text.length).replace(/^\n/, '');
        part = view.deliver(view.resume(part.cursor, 1), room);
      }
      expect(part.text).toBe(rest);
      expect(refs).toEqual(refsOf(text));
    }),
    { seed: 10, numRuns: 500 },
  );
  expect(cuts).toBeGreaterThan(1000);
});

test('any string as a cursor gives well-formed text of the page, or stale_cursor', () => {
  const text = 'Smile 😀😀😀\n'.repeat(100);
  const view = new SnapshotHistory();
  view.deliver(view.whole(snapshot(text), true), 100);
  const cursor = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.tuple(fc.nat(2), fc.oneof(fc.nat(1500), fc.bigInt(), fc.double())).map(([id, offset]) => `c${id}-${offset}`),
  );
  const outcomes = fc.sample(cursor, { seed: 10, numRuns: 2000 }).map((given) => {
    try {
      const part = view.deliver(view.resume(given, 1), 100).text;
      return part !== '' && part.isWellFormed() && text.includes(part) ? 'text' : `${given} gave ${part}`;
    } catch (error) {
      return error instanceof ToolFailure ? error.code : error;
    }
  });
  expect(new Set(outcomes)).toEqual(new Set(['text', 'stale_cursor']));
});

test('a cursor continues the reading that was cut though the page changes, and ends with its document', async () => {
  const tab = await open(Array.from({ length: 400 }, (_, n) => `<p>Line ${n}`).join(''), { resultChars: 2000 });
  const cursor = /cursor: "(.+)"/.exec(tab.result)?.[1];
  const second = await tab.call('read_page', { cursor });
  await tab.page.evaluate('document.body.prepend("New")');
  expect((await tab.call('read_page', { cursor })).text).toBe(second.text);
  await tab.call('navigate_page', { type: 'reload' });
  expect(await tab.call('read_page', { cursor })).toMatchObject({ status: 'failed', code: 'stale_cursor' });
});
