import { isPlaceholder } from './values.js';

/** Credentials that their issuers made recognisable. Each pattern matches the whole of one. */
export const TOKEN_FORMATS: readonly (readonly [kind: string, format: RegExp])[] = [
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})/],
  ['a GitLab token', /\bgl(?:pat|rt|dt)-[\w-]{20,}/],
  ['a Slack token', /\b(?:xox[abeprs]|xapp)-\d[\w-]{9,}|\bhooks\.slack\.com\/services\/T\w+\/B\w+\/\w{16,}/],
  ['a Discord webhook', /\bdiscord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{30,}/],
  ['a Google key', /\b(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/],
  ['a Stripe key', /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/],
  ['an API key', /\bsk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[\w-]{0,20}[A-Za-z0-9]{20}[\w-]*)/],
  [
    'an access token',
    /\b(?:npm|hf|gsk|shpat|shpss|dop_v1|sbp|r8|lin_api|ntn)_[A-Za-z0-9]{30,}|\bsb_secret_[\w-]{20,}|\b(?:xai|pplx)-[A-Za-z0-9]{40,}|\bpypi-AgE[\w-]{30,}|\bSG\.[\w-]{20,30}\.[\w-]{30,}/,
  ],
  ['a Yandex Cloud key', /\b(?:AQVN[\w-]{35,}|y[0-3]_[\w-]{50,})/],
  ['a Telegram bot token', /(?<!\d)\d{8,10}:AA[\w-]{32,}/],
  ['a JSON Web Token', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}/],
];

/** The group is the key itself, which may be in a JSON string, or cut short. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*([\w+/=]{16,}(?:(?:\s|\\[nr])+(?:[\w+/=]{16,}|[\w+/=]+(?=(?:\s|\\[nr])*-----END)))*)/;

/** The group is the password. A token may also stand alone, in the place of the user's name. */
export const URL_PASSWORD = /:\/\/(?:[^\s/:@"'<>]*:([^\s/?#"<>]+)|([\w.~%-]{20,}))@(?=[\w[])/;

/** Whether the text holds a credential that can be told without its name. */
export function holdsKnownFormat(text: string): boolean {
  const [, password, token] = URL_PASSWORD.exec(text) ?? [];
  if (!isPlaceholder(password ?? token ?? '')) return true;
  return PRIVATE_KEY.test(text) || TOKEN_FORMATS.some(([, format]) => format.test(text));
}
