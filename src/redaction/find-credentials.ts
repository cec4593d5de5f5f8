import { PRIVATE_KEY, TOKEN_FORMATS, URL_PASSWORD } from '../common/credentials/formats.js';
import { isAboutCredential, kindOfName, kindOfSetting, type NameKind, wordsOf } from '../common/credentials/names.js';
import { isPath, isPlaceholder, isProse, isRandom, isUuid, isWords } from '../common/credentials/values.js';
import { type Field, fieldsOf } from './named-fields.js';
import type { Span } from './secret-forms.js';

/**
 * What a text is. The further down, the more a name alone counts:
 * - `text`: a page, a log or source code, where `token: next` is ordinary;
 * - `body`: the data of a request or a response;
 * - `settings`: configuration, or a variable of the environment;
 * - `secrets`: a protected file, in which a random value is a secret under any name.
 */
export type TextKind = 'text' | 'body' | 'settings' | 'secrets';

export interface Credential {
  span: Span;
  /** The field that held it, or what it is. */
  name: string;
  kind: NameKind;
}

const everywhere = ({ source }: RegExp): RegExp => new RegExp(source, 'dg');
const FORMATS = new RegExp(TOKEN_FORMATS.map(([, { source }]) => source).join('|'), 'g');
const PRIVATE_KEYS = everywhere(PRIVATE_KEY);
const URL_PASSWORDS = everywhere(URL_PASSWORD);
const AUTHORIZATIONS = /\b(?:[Bb]earer|[Aa]uthorization["']?[:=] ?["']?(?:Basic|Token|Bot)) ([\w.~+/=|-]{8,})/dg;
const SCHEME = /^(?:Bearer|Basic|Token|Bot) /i;
/** Most names in a text are passed over by this alone. */
const MAY_BE_CREDENTIAL =
  /pass|pw|secret|token|key|auth|jwt|sess|sid|sig|hmac|cv[cv]|card|cred|code|otp|saml|cookie|ticket|bearer|assertion/gi;
const CODE = /^(?:[\w$.]+[([]|(?:process|import|os|env|var|local|data|self|this|config|settings)\.|[[{|>&*!]$|![A-Z])/;
/** The last field of `.pgpass` and `.htpasswd`, a password in `.netrc`, and a file that is only a key. */
const UNNAMED =
  /^(?:[^\s:]+:[\d*]+:[^\s:]+:[^\s:]+:|[\w.@-]+:(?=[${])|.*\bpassword[ \t]+(?![=:]))(\S+)|^([\w+/.-]{16,}=*)$/dgm;
const MIN_RANDOM_LENGTH = 16;

/** The credentials in a text, known by their format or by the name of their field. They may overlap. */
export function findCredentials(text: string, textKind: TextKind): Credential[] {
  const found: Credential[] = [];
  const add = (name: string, kind: NameKind, span: Span | undefined): void => {
    if (span && !isPlaceholder(text.slice(...span))) found.push({ name, kind, span });
  };
  const isSettings = textKind === 'settings' || textKind === 'secrets';
  for (const field of fieldsOf(text, isSettings ? undefined : MAY_BE_CREDENTIAL, isSettings)) {
    const scheme = SCHEME.exec(field.value)?.[0].length ?? 0;
    const kind = credentialIn({ ...field, value: field.value.slice(scheme) }, textKind);
    if (kind) add(field.name, kind, [field.span[0] + scheme, field.span[1]]);
  }
  for (const { 0: token, index } of text.matchAll(FORMATS)) add('token', 'secret', [index, index + token.length]);
  for (const { indices } of text.matchAll(PRIVATE_KEYS)) add('private key', 'secret', indices?.[1]);
  for (const { indices } of text.matchAll(URL_PASSWORDS)) {
    add('url password', 'password', indices?.[1]);
    add('url token', 'secret', indices?.[2]);
  }
  for (const { 1: token = '', indices } of text.matchAll(AUTHORIZATIONS)) {
    if (!isWords(token)) add('token', 'secret', indices?.[1]);
  }
  if (textKind === 'secrets' && !text.includes('-----BEGIN')) {
    for (const { indices } of text.matchAll(UNNAMED)) add('secret', 'secret', indices?.[1] ?? indices?.[2]);
  }
  return found;
}

export function isCredentialSetting(name: string, value: string): boolean {
  return credentialIn({ name, value, span: [0, value.length], syntax: 'quoted' }, 'settings') !== undefined;
}

function credentialIn(field: Field, textKind: TextKind): NameKind | undefined {
  const { name, value, syntax } = field;
  const isSetting = textKind === 'settings' || textKind === 'secrets';
  const isUpperCase = /^[A-Z]+_[A-Z\d_]+$/.test(name);
  const kind = isSetting || isUpperCase ? kindOfSetting(name) : kindOfName(name);
  if (isPlaceholder(value) || isProse(value) || isLabel(field) || (syntax === 'bare' && CODE.test(value)))
    return undefined;
  const isLongAndRandom =
    value.length >= MIN_RANDOM_LENGTH && isRandom(value) && !isPath(value) && !value.includes('://');
  if (!kind) {
    const isPlural = /(?:token|secret|(?:api|access).?key)s$/i.test(name);
    const isUnexplained = textKind === 'secrets' && !isAboutCredential(name) && !/publi[cs]/i.test(name);
    return isLongAndRandom && (isPlural || isUnexplained) ? 'token' : undefined;
  }
  if (isPath(value)) return undefined;
  if (kind === 'session') return isLongAndRandom ? kind : undefined;
  if (kind === 'key') {
    // A file's name and a row's id are keys too.
    const isToken = isLongAndRandom && (isSetting || (syntax === 'parameter' && !/\.\w{2,4}$/.test(value)));
    return isToken && !(isUuid(value) && /key$/i.test(name) && !isSetting) ? kind : undefined;
  }
  const isData =
    syntax === 'parameter' || isSetting || (textKind === 'body' && (syntax === 'quoted' || /^\d+$/.test(value)));
  return (isData ? isValueOf(kind, field, isSetting) : isLiteralOf(kind, field)) ? kind : undefined;
}

/** In data, what stands under a credential's name is one, unless it is plainly something else. */
function isValueOf(kind: NameKind, { value, syntax }: Field, isSetting: boolean): boolean {
  if (kind === 'password') return true;
  if (kind === 'secret') return value.length >= 4;
  if (value.length < 6 || /^0x[\da-f]{40}$/i.test(value)) return false;
  if (!isWords(value)) return true;
  const isName = /^\p{L}{1,15}$|[. ]/u.test(value);
  return !isName && (syntax === 'parameter' || isSetting || value.length >= MIN_RANDOM_LENGTH);
}

/** In code and prose, the value must look the part too. */
function isLiteralOf(kind: NameKind, { value, syntax }: Field): boolean {
  if (!/^[!-~]{8,}$/.test(value) || /[()[\]{}<>]|:\/\//.test(value)) return false;
  // The name of a variable, or of one of the session's secrets.
  if (syntax === 'bare' || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(value)) return isRandom(value);
  if (kind === 'secret' && /[\d_-]/.test(value)) return true;
  return isRandom(value) || (/\d/.test(value) && !isWords(value));
}

/** As in `"password": "Password"` and `API_KEY = 'x-api-key'`. */
function isLabel({ name, value }: Field): boolean {
  const [named, said] = [wordsOf(name), wordsOf(value)];
  return value !== 'password' && said.length > 0 && said.every((word) => word === 'x' || named.includes(word));
}
