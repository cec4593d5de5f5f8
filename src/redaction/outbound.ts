import { readingsOf } from './secret-forms.js';

const TOKEN_SHAPES: [kind: string, shape: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----(?:\s|\\n)*(?:[\w+/]{16}|Proc-Type|Version|$)/],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{22})/],
  ['a GitLab token', /\bglpat-[\w-]{20}/],
  ['a Slack token', /\b(?:xox[abeprs]|xapp)-\d[\w-]{9}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{16}/],
  ['a Google key', /\b(?:AIza[\w-]{30}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20})/],
  ['a Stripe key', /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16}/],
  ['an API key', /\bsk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20}|[\w-]{0,20}[A-Za-z0-9]{20})/],
  [
    'an access token',
    /\b(?:npm|hf|gsk|shpat|dop_v1)_[A-Za-z0-9]{30}|\bpypi-AgE[\w-]{30}|\bSG\.[\w-]{20,30}\.[\w-]{30}/,
  ],
  ['a Yandex Cloud key', /\b(?:AQVN[\w-]{35}|y[0-3]_[\w-]{50})/],
  ['a Telegram bot token', /(?<!\d)\d{8,10}:AA[\w-]{32}/],
  ['a JSON Web Token', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8}/],
];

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
    for (const [kind, shape] of TOKEN_SHAPES) if (shape.test(spelling)) return kind;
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
