import { DISTINCTIVE_LENGTH, REDACTED } from '../common/redaction-constants.js';
import {
  couldBeOwnWord,
  isCommon,
  isSecretUrlParameter,
  isUrlParameter,
  siteOf,
  standsAsValue,
} from './common-values.js';
import { FieldValues } from './field-values.js';
import { type Finder, finderFor, readingsOf, type Span } from './secret-forms.js';

/** Shorter values occur in any text, so hiding them would ruin the page and show what they are. */
const MIN_SECRET_LENGTH = 3;

/** Redaction as one tab needs it. `pageUrl` is the tab's own unless given. */
export interface PageRedactor {
  text(text: string, pageUrl?: string): string;
  track(fieldKey: string, value: string, pageUrl?: string): void;
  forPage(urlOf: () => string): PageRedactor;
}

interface Secret {
  value: string;
  find: Finder;
  /** Only for a common value that was seen in a field: the sites where it was. */
  sites?: Set<string | undefined>;
}

/** Whether a secret that is found as it was typed, and not encoded, must be hidden at this place. */
type Rule = (secret: Secret, text: string, span: Span) => boolean;

/** Takes known secrets out of text on its way to the model. */
export class Redactor implements PageRedactor {
  readonly #permanent = new Map<string, Secret>();
  readonly #fields = new FieldValues();
  #tracked = new Map<string, Secret>();
  #isStale = false;

  add(value: string): void {
    const trimmed = value.trim();
    if (trimmed.length >= MIN_SECRET_LENGTH) this.#permanent.set(trimmed, { value: trimmed, find: finderFor(trimmed) });
  }

  /** Follows a protected field as it is typed into. Its values stay hidden. */
  track(fieldKey: string, value: string, pageUrl?: string): void {
    if (this.#fields.track(fieldKey, { value, site: siteOf(pageUrl) })) this.#isStale = true;
  }

  forPage(urlOf: () => string): PageRedactor {
    return {
      text: (text, pageUrl = urlOf()) => this.text(text, pageUrl),
      track: (fieldKey, value, pageUrl = urlOf()) => this.track(fieldKey, value, pageUrl),
      forPage: (other) => this.forPage(other),
    };
  }

  /** For text that we did not write. Without `pageUrl` it may come from any site. */
  text(text: string, pageUrl?: string): string {
    return this.#redact(text, ({ sites }, reading, span) => {
      if (!sites) return true;
      const site = siteOf(pageUrl);
      const isSameSite = site === undefined || sites.has(site) || sites.has(undefined);
      return (isSameSite ? standsAsValue : isSecretUrlParameter)(reading, span);
    });
  }

  /** For our own sentences. They can quote a URL or an argument, but their words are never a secret. */
  ownText(text: string): string {
    return this.#redact(text, ({ value }, reading, span) => !couldBeOwnWord(value) || isUrlParameter(reading, span));
  }

  /** A copy of plain data with every string and key redacted. Instances of classes are passed as they are. */
  deep<T>(value: T, pageUrl?: string): T {
    return this.#secrets().length === 0 ? value : (this.#copy(value, pageUrl, new Map()) as T);
  }

  #redact(text: string, mustHide: Rule): string {
    const secrets = this.#secrets();
    if (secrets.length === 0 || text.length < MIN_SECRET_LENGTH) return text;
    const spans = readingsOf(text).flatMap((reading) =>
      secrets
        .flatMap((secret) =>
          secret.find(reading.text).filter((span) => {
            const isEncoded = !secret.value.includes(reading.text.slice(...span));
            return (isEncoded && secret.value.length >= DISTINCTIVE_LENGTH) || mustHide(secret, reading.text, span);
          }),
        )
        .map(([start, end]) => [reading.origin(start), reading.origin(end)] as const),
    );
    // All are found before any is replaced, so that of two secrets that overlap neither is left half shown.
    let result = '';
    let position = 0;
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      if (start > position || result === '') result += text.slice(position, start) + REDACTED;
      position = Math.max(position, end);
    }
    return result + text.slice(position);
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
      const copied = this.#copy(item, pageUrl, copies);
      Object.defineProperty(copy, name, { value: copied, enumerable: true, writable: true, configurable: true });
    }
    return copy;
  }

  #secrets(): Secret[] {
    if (this.#isStale) {
      const tracked = new Map<string, Secret>();
      for (const seen of this.#fields.all()) {
        const value = seen.value.trim();
        if (value.length < MIN_SECRET_LENGTH || this.#permanent.has(value)) continue;
        const sites = isCommon(value) ? new Set(tracked.get(value)?.sites).add(seen.site) : undefined;
        tracked.set(value, { value, find: this.#tracked.get(value)?.find ?? finderFor(value), sites });
      }
      this.#tracked = tracked;
      this.#isStale = false;
    }
    return [...this.#permanent.values(), ...this.#tracked.values()];
  }
}
