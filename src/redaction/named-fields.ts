import type { Span } from './secret-forms.js';

/** A name and its value, in whatever syntax the text has. */
export interface Field {
  name: string;
  value: string;
  span: Span;
  /** `parameter` is in a URL or a form. `quoted` is a string, or the content of a tag or a part. `bare` may be code. */
  syntax: 'parameter' | 'quoted' | 'bare';
}

const JOINTS = [
  // <meta name="token" content=…, {"name": "token", "value": …, and "token": {"value": …
  String.raw`["']?(?:,|\s*:\s*\{)?\s{0,40}["']?(?<![\w.-])(?:value|content)["']?[ \t]*[:=][ \t]*`,
  // JSON, YAML, TOML, .env, a query, and most languages.
  String.raw`["']?\]?[ \t]*(?:=>|:=|=(?!=)|:(?!:|//))[ \t]*(?:\r?\n[ \t]*(?=["'][^\n"']*["'](?!\s*:)))?`,
  // PHP's define('NAME', …), and arguments such as --token ….
  String.raw`(?<=\(\s?["']\w+|--[\w-]+)["'],\s*(?=["'])|(?<=--[\w-]+) `,
  // An XML element, and a part of a multipart form.
  String.raw`(?<content>(?<=<[\w:.-]+)>|\]?"\r?\n\r?\n)`,
];
const ANY_NAME = /[\w.%-]{1,100}/g;
const NAME_AROUND = /(?<=(?<![\w.%-])([\w.%-]{0,100}))[\w.%-]{1,100}(?![\w.%-])/y;
/** A field can lie in another's value, as in a URL. Past this many, a text is made to be slow. */
const MAX_NESTED = 32;
const JOINT = new RegExp(JOINTS.join('|'), 'y');
const STRING = /"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'|`([^`\n]*)`/y;
const LIST = /\[(?:\s*"[^"\n]*"\s*,?)+/y;
/** The place of a line in a stack, and a sentence's punctuation, are no part of a URL. */
const PARAMETER = /[^\s&#"'`<>\\]*?(?=(?::\d+:\d+)?[).,;…]{0,4}(?:[\s&#"'`<>\\]|\]\(|$))/y;
const CONTENT = /[^<\r\n]*/y;
const WORD = /[^\s,;&"'`<>)}\]…]*/y;
const REST_OF_LINE = /[^\r\n]*?(?=[ \t]{1,20}#|[ \t,;]{0,20}(?:[\r\n]|$))/y;

/** The fields in whose names `hint` is found. With `isLineBased`, a value with no quotes runs to the end of its line. */
export function* fieldsOf(text: string, hint = ANY_NAME, isLineBased = false): Generator<Field> {
  const at = (pattern: RegExp, index: number): RegExpExecArray | null => {
    pattern.lastIndex = index;
    return pattern.exec(text);
  };
  let [nameEnd, valueEnd, nested] = [0, 0, 0];
  for (const found of text.matchAll(hint)) {
    nested = found.index < valueEnd ? nested + 1 : 0;
    const around = found.index >= nameEnd && nested <= MAX_NESTED && at(NAME_AROUND, found.index);
    if (!around) continue;
    const index = found.index - (around[1]?.length ?? 0);
    nameEnd = found.index + around[0].length;
    const joint = at(JOINT, nameEnd);
    if (!joint) continue;
    const start = joint.index + joint[0].length;
    const name = text.slice(index, nameEnd).replace(/%[\da-f]{2}/gi, '_');
    const field = (syntax: Field['syntax'], value = '', from = start): Field => {
      valueEnd = Math.max(valueEnd, from + value.length);
      return { name, value, span: [from, from + value.length], syntax };
    };
    const before = text.slice(Math.max(index - 100, 0), index);
    const [string, list] = [at(STRING, start), at(LIST, start)];
    if (joint.groups?.content) yield field('quoted', at(CONTENT, start)?.[0]);
    else if (string) yield field('quoted', string[1] ?? string[2] ?? string[3], start + 1);
    else if (list) {
      for (const item of list[0].matchAll(/"([^"]*)"/g)) yield field('bare', item[1], start + item.index + 1);
    } else if (/^\]?=$/.test(joint[0]) && /(?:[?&#]|&amp;|\/[\w.-]*;)(?:[\w.-]+(?:\[\w*\])*\[)?$/.test(before)) {
      yield field('parameter', at(PARAMETER, start)?.[0]);
    } else {
      const startsLine = isLineBased && /(?:^|\n)[\s\ufeff-]*(?:export )?$/.test(before);
      yield field('bare', at(startsLine ? REST_OF_LINE : WORD, start)?.[0]);
    }
  }
}
