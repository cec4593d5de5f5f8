import { LRUCache } from 'lru-cache';
import { kindOfName } from '../common/credentials/names.js';
import { DISTINCTIVE_LENGTH, REDACTED } from '../common/redaction-constants.js';
import { parseUrl } from '../common/url.js';
import {
  couldBeOwnWord,
  isCommon,
  isSecretUrlParameter,
  isUrlParameter,
  siteOf,
  standsAsValue,
} from './common-values.js';
import { findCredentials, type TextKind } from './find-credentials.js';
import { type KnownValue, KnownValues, MIN_SECRET_LENGTH } from './known-values.js';
import { type Hidden, Marks, merged, replaced } from './marks.js';
import { readingsByLine, readingsOf, type Span } from './secret-forms.js';

const URL_CHARS = 8000;
const SHOWN_URLS = { max: 500, maxSize: 500_000, sizeCalculation: (url: string): number => url.length };

/** Redaction as one tab needs it. `pageUrl` is the tab's own unless given. */
export interface PageRedactor {
  text(text: string, pageUrl?: string): string;
  /** For the data of a request or a response, in which a field's name is enough. */
  body(text: string, pageUrl?: string): string;
  /** Leaves a page's own tokens, which the agent's code may need for its next request. */
  forCode(text: string, pageUrl?: string): string;
  track(fieldKey: string, value: string, pageUrl?: string): void;
  /** Remembers the tokens in a URL, a header or a body. */
  learn(text: string, kind: 'text' | 'body'): void;
  forPage(urlOf: () => string): PageRedactor;
}

/** A file as the agent sees it. It has the lines of the original. */
export interface RedactedFile {
  text: string;
  /** What each mark stands for. */
  values: Map<string, string>;
}

/** Whether a secret that is found as it was typed, and not encoded, must be hidden at this place. */
type Rule = (secret: KnownValue, text: string, span: Span) => boolean;

/** Takes known secrets, and whatever has the name or the format of a credential, out of text on its way to the model. */
export class Redactor implements PageRedactor {
  readonly known = new KnownValues();
  readonly #marks = new Marks();
  /** The URLs that were shown with a mark in them. */
  readonly #shownUrls = new LRUCache<string, string>(SHOWN_URLS);
  readonly #hidesPasswords: () => boolean;

  /** Without `hidesPasswords`, as for a test app, fields that are named as a password or a card are ordinary. */
  constructor(hidesPasswords = (): boolean => true) {
    this.#hidesPasswords = hidesPasswords;
  }

  add(value: string): void {
    this.known.add(value);
  }

  /** Follows a protected field as it is typed into. Its values stay hidden. */
  track(fieldKey: string, value: string, pageUrl?: string): void {
    this.known.track(fieldKey, value, pageUrl);
  }

  learn(text: string, kind: 'text' | 'body'): void {
    this.known.addSent(asFields(text, kind), kind, this.#hidesPasswords());
  }

  forPage(urlOf: () => string): PageRedactor {
    return {
      text: (text, pageUrl = urlOf()) => this.text(text, pageUrl),
      body: (text, pageUrl = urlOf()) => this.body(text, pageUrl),
      forCode: (text, pageUrl = urlOf()) => this.forCode(text, pageUrl),
      track: (fieldKey, value, pageUrl = urlOf()) => this.track(fieldKey, value, pageUrl),
      learn: (text, kind) => this.learn(text, kind),
      forPage: (other) => this.forPage(other),
    };
  }

  /** For text that we did not write. Without `pageUrl` it may come from any site. */
  text(text: string, pageUrl?: string): string {
    return this.#replace(text, this.find(text, 'text', pageUrl), pageUrl);
  }

  body(text: string, pageUrl?: string): string {
    const fields = asFields(text, 'body');
    return this.#replace(fields, this.find(fields, 'body', pageUrl), pageUrl).slice(fields.length - text.length);
  }

  forCode(text: string, pageUrl?: string): string {
    return this.#replace(text, this.#find(text, this.known.own, onPage(pageUrl)));
  }

  /** For our own sentences. They can quote a URL or an argument, but their words are never a secret. */
  ownText(text: string): string {
    const mustHide: Rule = ({ value }, reading, span) => !couldBeOwnWord(value) || isUrlParameter(reading, span);
    return this.#replace(text, this.#find(text, this.#everyValue, mustHide, 'text'));
  }

  /** Every mark has a tag, and stands for one spelling, so that an edit can put each value back. */
  file(text: string, kind: TextKind): RedactedFile {
    const values = new Map<string, string>();
    const markOf = (line: string): string => {
      const usual = this.#marks.of(line);
      const mark = (values.get(usual) ?? line) === line ? usual : this.#marks.ofExactly(` ${line}`);
      values.set(mark, line);
      return mark;
    };
    return { text: replaced(text, this.find(text, kind), (value) => value.replace(/\S(?:.*\S)?/g, markOf)), values };
  }

  /** A copy of plain data with every string and key redacted. Instances of classes are passed as they are. */
  deep<T>(value: T, pageUrl?: string): T {
    return this.#copy(value, pageUrl, new Map()) as T;
  }

  /** The places that are hidden, in order. */
  find(text: string, kind: TextKind = 'text', pageUrl?: string): Hidden[] {
    return this.#find(text, this.#everyValue, onPage(pageUrl), kind);
  }

  holdsKnownValue(text: string): boolean {
    return this.#find(text, this.#everyValue, onPage()).length > 0;
  }

  /** The URL that was shown as this one. Only a whole URL is restored, so a token cannot be sent anywhere else. */
  realUrl(shown: string, base?: string): string | undefined {
    return this.#shownUrls.get(parseUrl(shown, base)?.href ?? '');
  }

  get #everyValue(): KnownValue[] {
    return [...this.known.own, ...this.known.sent];
  }

  #find(text: string, values: KnownValue[], mustHide: Rule, kind?: TextKind): Hidden[] {
    if (text.length < MIN_SECRET_LENGTH || (!kind && values.length === 0)) return [];
    const hidesPasswords = this.#hidesPasswords() || kind === 'settings';
    // What a person typed is also looked for across lines.
    const readings = values.some(({ isGuessable }) => isGuessable) ? readingsOf(text) : readingsByLine(text);
    const places = readings.flatMap((reading) => {
      const known = values.flatMap((secret) =>
        secret
          .find(reading.text)
          .filter((span) => {
            const isEncoded = !secret.value.includes(reading.text.slice(...span));
            return (isEncoded && secret.value.length >= DISTINCTIVE_LENGTH) || mustHide(secret, reading.text, span);
          })
          .map((span) => ({ span, name: secret.name, isGuessable: secret.isGuessable })),
      );
      const named = (kind ? findCredentials(reading.text, kind) : [])
        .filter((each) => hidesPasswords || each.kind !== 'password' || each.name === 'url password')
        .map(({ span, name, kind }) => ({ span, name, isGuessable: kind === 'password' }));
      return [...known, ...named].map(
        ({ span: [start, end], ...rest }): Hidden => ({ ...rest, span: [reading.origin(start), reading.origin(end)] }),
      );
    });
    return merged(places);
  }

  #replace(text: string, places: Hidden[], pageUrl?: string): string {
    const first = places.slice(0, SHOWN_URLS.max);
    for (const place of first) this.#rememberUrl(text, first, place, pageUrl);
    return replaced(text, places, this.#markOf);
  }

  readonly #markOf = (value: string, { isGuessable }: Hidden): string =>
    isGuessable ? REDACTED : this.#marks.of(value);

  /** The agent must be able to follow a link that holds a token, as from a mail or a server's log. */
  #rememberUrl(text: string, places: Hidden[], { span, isGuessable }: Hidden, pageUrl?: string): void {
    if (isGuessable) return;
    const inUrl = (at: number): boolean => /[^\s"'`<>()]/.test(text.charAt(at));
    let [start, end] = span;
    while (inUrl(start - 1) && span[0] - start < URL_CHARS) start--;
    if (!/^(?:https?:\/|\/)/.test(text.slice(start, start + 7))) return;
    while (inUrl(end) && end - span[1] < URL_CHARS) end++;
    const url = text.slice(start, end).replace(/[.,;]$/, '');
    const inside = places
      .filter((each) => each.span[0] >= start && each.span[1] <= end)
      .map((each): Hidden => ({ ...each, span: [each.span[0] - start, each.span[1] - start] }));
    const shown = replaced(url, inside, this.#markOf);
    const [key, real] = [shown, url].map((each) => parseUrl(each, pageUrl)?.href);
    if (key && real) this.#shownUrls.set(key, real);
  }

  #copy(value: unknown, pageUrl: string | undefined, copies: Map<object, object>): unknown {
    if (typeof value === 'string') return this.text(value, pageUrl);
    if (typeof value === 'number') {
      const digits = String(value);
      return digits.length >= DISTINCTIVE_LENGTH && this.text(digits, pageUrl) === REDACTED ? REDACTED : value;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
    const known = copies.get(value);
    if (known) return known;
    const copy = Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    for (const [key, item] of Object.entries(value)) {
      // Such a key is the name of a property far more often than it is a secret.
      const name = isCommon(key) ? key : this.text(key, pageUrl);
      const copied = typeof item === 'string' ? this.#field(key, item, pageUrl) : this.#copy(item, pageUrl, copies);
      Object.defineProperty(copy, name, { value: copied, enumerable: true, writable: true, configurable: true });
    }
    return copy;
  }

  /** A value whose key is in plain data is judged as if both stood in JSON. */
  #field(key: string, value: string, pageUrl?: string): string {
    const json = kindOfName(key) && `"${key}":"${value}"`;
    const whole = json && findCredentials(json, 'text').find(({ span }) => span[1] - span[0] === value.length);
    if (!whole || (whole.kind === 'password' && !this.#hidesPasswords())) return this.text(value, pageUrl);
    return whole.kind === 'password' ? REDACTED : this.#marks.of(value);
  }
}

function onPage(pageUrl?: string): Rule {
  return ({ sites }, reading, span) => {
    if (!sites) return true;
    const site = siteOf(pageUrl);
    const isSameSite = site === undefined || sites.has(site) || sites.has(undefined);
    return (isSameSite ? standsAsValue : isSecretUrlParameter)(reading, span);
  };
}

/** The first field of a form has nothing before it that marks it as one. */
function asFields(text: string, kind: TextKind): string {
  return kind === 'body' && /^[\w.%[\]-]+=\S*$/.test(text) ? `&${text}` : text;
}
