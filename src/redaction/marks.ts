import { createHmac, randomBytes } from 'node:crypto';
import { readingsOf, type Span } from './secret-forms.js';

/** A place in a text that is not shown. */
export interface Hidden {
  span: Span;
  /** The variable or field that is known to hold it. */
  name?: string;
  /** Its mark has no tag, since a tag would confirm a guess. */
  isGuessable: boolean;
}

/** Makes the marks that stand for credentials. Within a session, equal values get equal marks. */
export class Marks {
  readonly #key = randomBytes(32);

  /** The same for a value in a URL, in JSON and on a page. */
  of(spelling: string): string {
    return this.ofExactly(readingsOf(spelling).at(-1)?.text ?? spelling);
  }

  ofExactly(text: string): string {
    return `[redacted:${createHmac('sha256', this.#key).update(text).digest('hex').slice(0, 6)}]`;
  }
}

/** In order, with those that overlap or touch made one, so that neither is left half shown. */
export function merged(places: Hidden[]): Hidden[] {
  const result: Hidden[] = [];
  for (const place of places.toSorted((a, b) => a.span[0] - b.span[0])) {
    const last = result.at(-1);
    if (!last || place.span[0] > last.span[1]) result.push({ ...place });
    else {
      last.span = [last.span[0], Math.max(last.span[1], place.span[1])];
      last.isGuessable ||= place.isGuessable;
      last.name ??= place.name;
    }
  }
  return result;
}

/** `places` are in order, and do not overlap. */
export function replaced(text: string, places: Hidden[], markOf: (value: string, place: Hidden) => string): string {
  let result = '';
  let position = 0;
  for (const place of places) {
    result += text.slice(position, place.span[0]) + markOf(text.slice(...place.span), place);
    position = place.span[1];
  }
  return result + text.slice(position);
}
