import { LRUCache } from 'lru-cache';
import { isWords } from '../common/credentials/values.js';
import { DISTINCTIVE_LENGTH } from '../common/redaction-constants.js';
import { isCommon, siteOf } from './common-values.js';
import { FieldValues } from './field-values.js';
import { findCredentials, isCredentialSetting, type TextKind } from './find-credentials.js';
import { fieldsOf } from './named-fields.js';
import { type Finder, finderFor, literalFinder, readingsOf } from './secret-forms.js';

/** Shorter values occur in any text, so hiding them would ruin the page and show what they are. */
export const MIN_SECRET_LENGTH = 3;
/** Each value costs a scan of every result, and one in all its encodings costs several. */
const MAX_IN_ANY_ENCODING = 100;
const MAX_SETTINGS = 2000;
const MAX_SENT = 200;
const SENT_LENGTH = { least: 8, most: 8000 };

export interface KnownValue {
  value: string;
  find: Finder;
  name?: string;
  isGuessable: boolean;
  /** Only for a common value that was seen in a field: the sites where it was. */
  sites?: Set<string | undefined>;
}

/** The secrets that a session has come to know, which are then hidden wherever they turn up. */
export class KnownValues {
  readonly #given = new Map<string, KnownValue>();
  readonly #settings = new Map<string, KnownValue>();
  readonly #sent = new LRUCache<string, KnownValue>({ max: MAX_SENT });
  readonly #fields = new FieldValues();
  #typed = new Map<string, KnownValue>();
  #all: KnownValue[] | undefined;

  /** A secret that the host gave. */
  add(given: string): void {
    const value = given.trim();
    if (value.length >= MIN_SECRET_LENGTH) this.#given.set(value, { value, find: finderFor(value), isGuessable: true });
    this.#all = undefined;
  }

  track(fieldKey: string, value: string, pageUrl?: string): void {
    if (this.#fields.track(fieldKey, { value, site: siteOf(pageUrl) })) this.#all = undefined;
  }

  addSetting(value: string, name?: string): void {
    if (isCommon(value) || this.#settings.has(value) || this.#settings.size >= MAX_SETTINGS) return;
    const find = this.#settings.size < MAX_IN_ANY_ENCODING ? finderFor(value) : literalFinder(value);
    this.#settings.set(value, { value, find, name, isGuessable: false });
    this.#all = undefined;
  }

  /** A variable of the environment: its whole value if its name says so, and any credential inside it. */
  addVariable(name: string, value: string): void {
    if (isCredentialSetting(name, value.trim())) this.addSetting(value.trim(), name);
    this.addSettings(value, 'settings');
  }

  /** The secrets in a file. */
  addSettings(text: string, kind: TextKind): void {
    const found = findCredentials(text, kind);
    const starts = new Set(found.map(({ span }) => span[0]));
    // With POSTGRES_USER=shop_dev beside it, the password shop_dev is also an ordinary name.
    const ordinary = new Set<string>();
    for (const { value, span } of fieldsOf(text, undefined, true)) if (!starts.has(span[0])) ordinary.add(value);
    for (const { span, name } of found) {
      const value = text.slice(...span);
      if (!(isWords(value) && ordinary.has(value))) this.addSetting(value, name);
    }
  }

  /** The tokens in a URL, a header or a body. A page may go on to show or log them without their names. */
  addSent(text: string, kind: TextKind, withPasswords: boolean): void {
    for (const credential of findCredentials(text, kind)) {
      const value = readingsOf(text.slice(...credential.span)).at(-1)?.text ?? '';
      const isGuessable = credential.kind === 'password';
      // The id of a chat's session, or a row's key, is ordinary in other places.
      if (credential.kind === 'session' || credential.kind === 'key' || (isGuessable && !withPasswords)) continue;
      if (value.length < (isWords(value) ? 2 * DISTINCTIVE_LENGTH : SENT_LENGTH.least)) continue;
      if (value.length > SENT_LENGTH.most || isCommon(value) || this.#sent.get(value)) continue;
      const own = Buffer.from(value).toString(); // A slice would keep the whole body in memory.
      this.#sent.set(own, { value: own, find: literalFinder(own), name: credential.name, isGuessable });
    }
  }

  /** Those of the host, the workspace and the person. */
  get own(): KnownValue[] {
    this.#all ??= [...this.#given.values(), ...this.#settings.values(), ...this.#updateTyped()];
    return this.#all;
  }

  /** Those that pages have sent or received. */
  get sent(): KnownValue[] {
    return [...this.#sent.values()];
  }

  #updateTyped(): Iterable<KnownValue> {
    const typed = new Map<string, KnownValue>();
    for (const seen of this.#fields.all()) {
      const value = seen.value.trim();
      if (value.length < MIN_SECRET_LENGTH || this.#given.has(value)) continue;
      const sites = isCommon(value) ? new Set(typed.get(value)?.sites).add(seen.site) : undefined;
      typed.set(value, { value, find: this.#typed.get(value)?.find ?? finderFor(value), sites, isGuessable: true });
    }
    this.#typed = typed;
    return typed.values();
  }
}
