/**
 * What a name says of its value:
 * - `password`: a person chose it, so it can look like anything;
 * - `secret`: a key or token, as in `client_secret`;
 * - `token`: usually one, but lexers and design systems use the word too;
 * - `session`: one if the value is random, as in `sid` or `signature`;
 * - `key`: the same, but only in a URL or a setting. In data, `key` and `code` are ordinary.
 */
export type NameKind = 'password' | 'secret' | 'token' | 'session' | 'key';

/** These may follow a name without changing what it holds, as in `password_confirmation` and `API_KEY_2`. */
const SUFFIX = /^(?:\d+|v|value|hash|digest|confirm|confirmation|again|repeat|base|b|string|raw|plain|pem|json)$/;

/** Matched against a name's words with a space before each. ` ?` lets words run together, as in `PGPASSWORD`. */
const KINDS: [kind: NameKind | undefined, ending: RegExp][] = [
  [undefined, /^ (?:is|has|show|hide|use|with|forgot|needs?|requires?) /],
  [
    'password',
    /(?:pass ?(?:word|phrase|code)|passwd|pwd| cv[cv]| card ?number|(?:^| (?:db|user|smtp|mail|admin|auth|redis)) (?:pass|pw))$/,
  ],
  [
    undefined,
    /(?:page|next|prev|previous|continuation|pagination|cursor|sync|delta|cancel|cancellation|design) ?token$/,
  ],
  [
    undefined,
    /(?:public|publishable|pub|site|primary|foreign|sort|partition|cache|idempotency|routing|object|storage|config|translation) ?key$/,
  ],
  [
    'secret',
    /(?:api|access|secret|private|signing|encryption|master|licen[cs]e|consumer|app|application|auth|account|admin|subscription|service|role|session|deploy|ssh|functions) ?key(?: id)?$/,
  ],
  ['secret', /(?:access|refresh|\bid|auth|bearer|api|session|[cx]srf|private|security|reset|bot) ?token$/],
  ['secret', /(?:secret| jwt| auth ident| code verifier| client assertion| saml ?response)$/],
  ['token', /(?:token| authorization| credentials?| bearer| otp| (?:auth|authorization|device|recovery) code)$/],
  ['session', /(?:sess(?:ion)? ?id| session| sid| sig| signature| hmac| auth| cookie| ticket)$/],
  ['key', / (?:key|code|pass|pat|salt|dsn|webhook)$/],
];

const CREDENTIAL_WORD = /^(?:passwords?|passwd|secrets?|token|apikey|credentials?|webhook)$/;
/** A setting that ends in one of these is about a credential, and is not one. */
const DESCRIBING_WORD =
  /^(?:types?|kind|name|id|ids|arn|url|uri|endpoint|host|port|path|file|dir|header|prefix|field|length|size|limit|count|ttl|expiry|expires|expiration|lifetime|timeout|age|in|at|seconds|minutes|hours|days|ms|enabled|disabled|required|mode|policy|provider|algorithm|alg|issuer|audience|scopes?|version|region|helper|store|backend|validators?|hashers?|rounds|label|hint|text|message|user|username)$/;

/** `X-Api-Key`, `apiKey`, `API_KEY` and `user[api_key]` all end in the same words. */
export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g)?.map((word) => word.toLowerCase()) ?? [];
}

export function kindOfName(name: string): NameKind | undefined {
  const words = wordsOf(name);
  while (words.length > 1 && SUFFIX.test(words.at(-1) ?? '')) words.pop();
  const spaced = ` ${words.join(' ')}`;
  return KINDS.find(([, ending]) => ending.test(spaced))?.[0];
}

/** Settings also put a qualifier last, as in `API_KEY_STAGING`, and mean a secret by a bare `KEY`. */
export function kindOfSetting(name: string): NameKind | undefined {
  // The shell's own, and the names (not the values) of git's settings.
  if (/^(?:(?:OLD)?PWD|GIT_CONFIG_KEY_\d+)$/.test(name)) return undefined;
  const words = wordsOf(name);
  const kind = kindOfName(name);
  if (kind === 'key') return words.length > 1 && words.at(-1) !== 'code' ? 'token' : kind;
  if (kind || isAboutCredential(name)) return kind;
  const isQualified = words.some(
    (word, at) => CREDENTIAL_WORD.test(word) || (word === 'key' && words[at - 1] === 'api'),
  );
  return isQualified ? 'token' : undefined;
}

/** As `TOKEN_URL` and `CLIENT_ID` are. */
export function isAboutCredential(name: string): boolean {
  return DESCRIBING_WORD.test(wordsOf(name).at(-1) ?? '');
}
