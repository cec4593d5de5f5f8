import { TOKEN_FORMATS } from '../common/credentials/formats.js';
import { readingsOf } from './secret-forms.js';

/** A key's first line is enough, since a text may be sent in parts. */
const KEY_OPENING = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----(?:\s|\\n)*(?:[\w+/]{16}|Proc-Type|Version|$)/;

/** Places where a secret stands. The first group is judged, since people also write `password: string` there. */
const SECRET_PLACES: [kind: string, place: RegExp, isSecret: (value: string) => boolean][] = [
  ['a password in a URL', /:\/\/[^\s/:@]*:([^\s/@]+)@/g, (value) => !isPlaceholder(value)],
  [
    'an authorization header',
    /\b(?:Bearer|Authorization["']?:\s*["']?(?:Basic|Token))\s+([\w.~+/=-]{12,})/gi,
    isRandom,
  ],
  ['a password', /(?:pass(?:word|wd|phrase)|pwd|пароль)["']?\s*=\s*["']?([^\s"'&;,]{6,})/gi, isLiteral],
  ['a password', /(?:pass(?:word|wd|phrase)|пароль)["']?(?:\s*:\s*|\s+is\s+)["']?([^\s"'&;,]{6,})/gi, isRandom],
  [
    'a key or token',
    /(?:(?:api|access|secret|private|account)[ _-]?key|secret|token)["']?\s*[=:]\s*["']?([\w.~+/=-]{12,})/gi,
    isRandom,
  ],
];

/** The kind of secret that the text holds, such as "a GitHub token"; never the secret itself. */
export function findSecret(text: string, holdsKnownSecret: (text: string) => boolean): string | undefined {
  const visible = text.normalize('NFKC').replace(/\p{Cf}/gu, '');
  if (holdsKnownSecret(text) || holdsKnownSecret(visible)) return 'a secret or password';
  for (const { text: spelling } of readingsOf(visible)) {
    if (KEY_OPENING.test(spelling)) return 'a private key';
    for (const [kind, format] of TOKEN_FORMATS) if (format.test(spelling)) return kind;
    for (const [kind, place, isSecret] of SECRET_PLACES) {
      for (const [, value = ''] of spelling.matchAll(place)) if (isSecret(value)) return kind;
    }
  }
  return undefined;
}

function isPlaceholder(value: string): boolean {
  return /^(?:[$<{[%]|(?:your|my)?[_-]?(?:pass(?:word)?|pwd|secret)$|your[_-]|[*x.…]+$)/i.test(value);
}

/** Not a placeholder, a path as in `PWD=/srv/app`, or code such as `process.env.PASSWORD` or `getPassword()`. */
function isLiteral(value: string): boolean {
  if (/^[.~]?(?:\/[a-z_.][\w.-]{1,15}){2,}$/.test(value)) return false;
  return !isPlaceholder(value) && !/^(?:[a-z_]+[.([][a-z_.)[\]]*|undefined|required|string)\)?$/i.test(value);
}

/** Unlike a word or a name in code: it has digits or symbols, or changes case often. */
function isRandom(value: string): boolean {
  return (
    isLiteral(value) && (/[\d@#$%^*]|!./.test(value) || (value.match(/[a-z][A-Z]/g)?.length ?? 0) > value.length / 6)
  );
}
