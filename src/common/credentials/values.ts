// What a value looks like, apart from its name.

const PLACEHOLDER = new RegExp(
  `^(?:${[
    String.raw`\$\{|\$\(|\{\{|\{%|<|%[({]|#\{|\[(?:redacted|hidden|filtered)|env\(|op://`,
    String.raw`(?:true|false|yes|no|on|off|null|nil|none|undefined|string|required|optional|todo|\*+|x+|\.+|•+|…|[01])$`,
    '(?:your|insert|replace|put)[-_ ]|change[-_]?(?:me|it|this)$|.*[-_ ]here$',
  ].join('|')})`,
  'i',
);
const VARIABLE = /^(?:\$[A-Z_][A-Z_\d]*|\$[a-z_]+|%\w+%|\{\w+\}|:[a-z_]+)$/;
const SENTENCE_WORD =
  /(?:^|\s)(?:is|are|was|be|has|have|must|should|can|can't|cannot|does|doesn't|not|no|too|your|at least|please|required|invalid|incorrect|wrong|missing|expired|password|token|key)(?:$|[\s.,!?])/i;
/** As `Base64String`. */
const TYPE_NAME = /^[A-Za-z][a-z]+(?:[A-Z][a-z]+)*(?:8|16|32|64|256|2)(?:[A-Z][a-z]{2,})+$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Stands for a value without being one, as `${API_KEY}`, `your-key-here` and `true` do. */
export function isPlaceholder(value: string): boolean {
  return value.trim() === '' || PLACEHOLDER.test(value) || VARIABLE.test(value);
}

/** A message or a label, as in `{"password": "is too short"}`. */
export function isProse(value: string): boolean {
  if (/^(?:Bearer|Basic|Token) \S+$/i.test(value)) return false;
  return /\s/.test(value) && (SENTENCE_WORD.test(value) || /^\p{Lu}[\p{Ll}\s',]+[.!?]$|[^\p{ASCII}]{3}/u.test(value));
}

/** Words or a name in code, such as `same-origin`, `getAccessToken` or `blue.500`. */
export function isWords(value: string): boolean {
  const isWord = (part: string): boolean =>
    /^(?:\d{0,3}|\p{Lu}+\d{0,2}|\p{L}+\d{0,2})$/u.test(part) && !changesCaseOften(part);
  return value.split(/[-_./: ]/).every((part) => part.length <= 40 && isWord(part));
}

/** Made by a generator: it has a long run in which letters, digits and cases mix. */
export function isRandom(value: string): boolean {
  if (/\s/.test(value)) return false;
  const mixes = (part: string): boolean =>
    ((part.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 2 && !TYPE_NAME.test(part)) || changesCaseOften(part);
  return isUuid(value) || value.split(/[-_./:]/).some((part) => part.length >= 8 && mixes(part));
}

export function isUuid(value: string): boolean {
  return UUID.test(value);
}

/** A path names where a key is, and is none itself. Base64 may start with a slash too. */
export function isPath(value: string): boolean {
  return /^(?:~|\.{1,2}|[a-z]:)?(?:[\\/][\w.@ -]+)+[\\/]?$/i.test(value) && (/[.\\-]/.test(value) || !isRandom(value));
}

function changesCaseOften(text: string): boolean {
  const changes = text.match(/[a-z][A-Z]/g)?.length ?? 0;
  return changes >= 3 && changes > text.length / 6;
}
