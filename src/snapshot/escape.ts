import { oneLine } from '../common/text.js';

export const UNCHANGED = '<unchanged>';
const FENCE = 'page_data';
const OUR_TAGS = [FENCE, 'unchanged'];

/** Characters that take no room, with which a page could hide a forgery from these patterns but not from a model. */
const INVISIBLE = '[\\p{Default_Ignorable_Code_Point}\\p{Cc}]*';
const GAP = '[\\s\\p{Default_Ignorable_Code_Point}\\p{Cc}]*';
const UNSEEN = /[\p{Default_Ignorable_Code_Point}\p{Cc}]/gu;

/** A tag's bracket, and as many characters of its name as ours have. */
const TAG = new RegExp(
  `[<＜﹤‹](?=${GAP}(?:[/／∕⁄]${GAP})?((?:[^\\s\\p{Default_Ignorable_Code_Point}\\p{Cc}]${INVISIBLE}){9}))`,
  'gu',
);
const REF_LIKE = new RegExp(`[[［](${GAP}[eｅе](?:${INVISIBLE}\\p{Nd})+${GAP})[\\]］]`, 'giu');
const SUSPECT = /[[［<＜﹤‹]/;

/**
 * Tag characters and runs of variation selectors or of joiners are drawn as nothing, yet can spell text that a model reads.
 * The three flags that are made of tag characters are captured, to be kept.
 */
const SMUGGLED =
  /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})|[\u{e0000}-\u{e007f}]+|\p{Default_Ignorable_Code_Point}{3,}/gu;
const MAY_SMUGGLE = /\p{Default_Ignorable_Code_Point}/u;

/** What starts a diff line, a heading, a table row, a gap, a header, an event or a group. */
const MARKUP_AT_START = new RegExp(
  `^\\s*(?:[-+](?:[\\s…]|$)|@@|#+\\s|[|…!]|(?:Title|URL):|` +
    '(?:main|navigation|banner|contentinfo|complementary|search|form|region|group|dialog|alertdialog|alert|status|' +
    'iframe|embed|img|table|menu|menubar|tablist|tabpanel|toolbar|tooltip|tree|radiogroup|grid|treegrid|canvas|audio|video|meter|progressbar|hidden)(?:$| "| modal$))',
  'u',
);
export const STATES =
  'checked|mixed|selected|pressed|expanded|collapsed|disabled|required|readonly|invalid|protected|playing|active|' +
  'current|inert|on-hover|transparent';
const STATE_AT_START = new RegExp(`^(?:(?:${STATES})\\b|\\w+=")`);

/** Whether `word` is `name`, perhaps with letters of other alphabets in the place of some of its own. */
function resembles(word: string, name: string): boolean {
  const letters = [...word.replace(UNSEEN, '').normalize('NFKC').toLowerCase()];
  const isSame = (letter: string, at: number): boolean => letter === name[at];
  return letters.some(isSame) && letters.every((letter, at) => isSame(letter, at) || letter > '~');
}

function withoutTags(text: string, names: string[], escaped: string): string {
  return text.replace(TAG, (bracket, word: string) =>
    names.some((name) => resembles(word, name)) ? escaped : bracket,
  );
}

function withoutSmuggled(text: string): string {
  return MAY_SMUGGLE.test(text) ? text.replace(SMUGGLED, '$1') : text;
}

/** Page text in which nothing reads as a ref, the fence or `<unchanged>`. */
export function inert(given: string): string {
  const text = withoutSmuggled(given);
  return SUSPECT.test(text) ? withoutTags(text, OUR_TAGS, '&lt;').replace(REF_LIKE, '\\[$1\\]') : text;
}

/** Page text that follows a label of ours on the same line. */
export function inertLine(text: string): string {
  return inert(oneLine(text));
}

/** Inert text that begins a line. */
export function escapeLineStart(text: string): string {
  return MARKUP_AT_START.test(text.replace(UNSEEN, '')) ? `\\${text}` : text;
}

/** Inert text that follows a control, where it could be taken for one of its states. */
export function escapeAfterControl(text: string): string {
  return STATE_AT_START.test(text) ? `\\${text}` : text;
}

/** A name or value as a JSON string that parses back to the text, yet holds no ref and no tag of ours. */
export function quote(text: string): string {
  const json = JSON.stringify(withoutSmuggled(text)).replace(/[\u0085\u2028\u2029]/g, '\\n');
  return SUSPECT.test(json) ? withoutTags(json, OUR_TAGS, '\\u003c').replace(REF_LIKE, '\\u005b$1]') : json;
}

/** Marks untrusted text as data. Nothing inside can close the fence or open another. */
export function fence(content: string): string {
  return `<${FENCE}>\n${withoutTags(content, [FENCE], '&lt;')}\n</${FENCE}>`;
}
