import { DISTINCTIVE_LENGTH, REDACTED } from './constants.js';
import { type Finder, finderFor, readingsOf } from './secret-forms.js';

/** Shorter values occur in any text, so hiding them would ruin the page and show what they are. */
const SHORTEST_SECRET = 3;
/** A page can put any number of values into its fields, and each costs a scan of every result. */
const MAX_TRACKED = 500;

/** Takes known secrets out of text on its way to the model. */
export class Redactor {
  readonly #permanent = new Map<string, Finder>();
  readonly #fields = new Map<string, { value: string; isShrinking: boolean }>();
  /** What fields held before they were cleared or retyped. */
  readonly #earlier = new Set<string>();
  #tracked: Map<string, Finder> = new Map();
  #isStale = false;

  add(value: string): void {
    const trimmed = value.trim();
    if (trimmed.length >= SHORTEST_SECRET) this.#permanent.set(trimmed, finderFor(trimmed));
  }

  /** Follows a protected field as it is typed into. Its values stay hidden, but not each prefix along the way. */
  track(fieldKey: string, value: string): void {
    const last = this.#fields.get(fieldKey) ?? { value: '', isShrinking: false };
    if (value === last.value) return;
    const isShrinking = last.value.slice(0, -1) === value;
    if (!value.startsWith(last.value) && !(isShrinking && last.isShrinking)) this.#earlier.add(last.value);
    this.#fields.delete(fieldKey);
    this.#fields.set(fieldKey, { value, isShrinking });
    for (const known of [this.#fields, this.#earlier]) {
      if (known.size > MAX_TRACKED) known.delete(known.keys().next().value ?? '');
    }
    this.#isStale = true;
  }

  text(text: string): string {
    const finders = this.#finders();
    if (finders.length === 0 || text.length < SHORTEST_SECRET) return text;
    const spans = readingsOf(text).flatMap((reading) =>
      finders
        .flatMap((find) => find(reading.text))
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

  /** A copy of plain data with every string and key redacted. Instances of classes are passed as they are. */
  deep<T>(value: T): T {
    return this.#finders().length === 0 ? value : (this.#copy(value, new Map()) as T);
  }

  #copy(value: unknown, copies: Map<object, object>): unknown {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number') {
      const digits = String(value);
      return digits.length >= DISTINCTIVE_LENGTH && this.text(digits) === REDACTED ? REDACTED : value;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
    const known = copies.get(value);
    if (known) return known;
    const copy = Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    for (const [key, item] of Object.entries(value)) {
      // A short key is the name of a property far more often than it is a secret.
      const name = key.length < DISTINCTIVE_LENGTH ? key : this.text(key);
      const property = { value: this.#copy(item, copies), enumerable: true, writable: true, configurable: true };
      Object.defineProperty(copy, name, property);
    }
    return copy;
  }

  #finders(): Finder[] {
    if (this.#isStale) {
      const values = [...this.#earlier, ...[...this.#fields.values()].map(({ value }) => value)]
        .map((value) => value.trim())
        .filter((value) => value.length >= SHORTEST_SECRET && !this.#permanent.has(value));
      this.#tracked = new Map(values.map((value) => [value, this.#tracked.get(value) ?? finderFor(value)]));
      this.#isStale = false;
    }
    return [...this.#permanent.values(), ...this.#tracked.values()];
  }
}
