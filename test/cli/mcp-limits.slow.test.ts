import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { connect } from './command.js';

const letters = (first: number, span: number) => (line: number) =>
  String.fromCodePoint(...Array.from({ length: 40 }, (_, at) => first + ((line * 7919 + at * at * 31) % span)));
const LINES = {
  English: (line: number) => `Sentence ${line} says that the quick brown fox jumps over the lazy dog.`,
  Chinese: (line: number) => `第${line}段：浏览器在规则允许的范围内打开页面，并把其中的全部文字交给模型阅读。`,
  Russian: (line: number) => `Строка ${line}: съешь же ещё этих мягких французских булок, да выпей чаю.`,
  table: (line: number) => `<table><tr><td>${line * 7919}<td>$${line}.50<td><button>X</button></table>`,
  base64: (line: number) => Buffer.from(letters(0x100, 900)(line)).toString('base64'),
  Amharic: letters(0x1200, 70),
  emoji: letters(0x1f300, 600),
};

test('a long page comes in results of at most 10,000 tokens in any script, and a preview can be moved in', {
  timeout: 180_000,
}, async () => {
  const files = Object.entries(LINES).map(([name, line]) => [
    `${name}.html`,
    `<meta charset=utf-8>${Array.from({ length: 1000 }, (_, at) => `<p>${line(at)}`).join('')}`,
  ]);
  const { call } = await connect([
    '--workspace',
    await folder(Object.fromEntries(files)),
    '--allow',
    'navigate_page@localhost',
  ]);
  const { pageId, text: first } = await call('open_local_preview', { path: 'English.html' });
  const origin = /http:\/\/[^/]+/.exec(first)?.[0];
  for (const name of Object.keys(LINES)) {
    const { status, text } = await call('navigate_page', { pageId, url: `${origin}/${name}.html` });
    const { text: next } = await call('read_page', { pageId, cursor: /cursor: "(.+)"/.exec(text)?.[1] });
    for (const result of [text, next]) {
      expect([name, status, encode(result).length]).toEqual([
        name,
        'ok',
        expect.toSatisfy((n) => n > 1000 && n <= 10_000),
      ]);
      expect(result).not.toMatch(/more characters/);
    }
  }
  const refused = await call('open_browser_page', { url: 'http://localhost:1/' });
  expect(refused.text).toContain('--allow open_browser_page@localhost');
});
