import { URL_PARTS } from '../shared/protocol.js';
import { native } from './outside.js';

type Pair = [string, string];

/** How the parameters of a URL write their changes back to it. */
const owners = new WeakMap<SearchParams, (query: string) => void>();
const contents = new WeakMap<SearchParams, Pair[]>();

function pairsOf(params: SearchParams): Pair[] {
  return contents.get(params) ?? [];
}

function update(params: SearchParams, pairs: Pair[]): void {
  contents.set(params, pairs);
  owners.get(params)?.(params.toString());
}

/** `URLSearchParams`. Node parses and formats, on the worker thread. */
export class SearchParams {
  constructor(init: string | Iterable<Pair> | Record<string, unknown> = '') {
    if (typeof init !== 'object' || init === null) {
      contents.set(this, native('parseQuery', String(init)));
      return;
    }
    const pairs = Symbol.iterator in init ? [...(init as Iterable<Pair>)] : Object.entries(init);
    contents.set(
      this,
      pairs.map(([name, value]) => [String(name), String(value)]),
    );
  }

  get size(): number {
    return pairsOf(this).length;
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return pairsOf(this).flatMap(([key, value]) => (key === String(name) ? [value] : []));
  }

  has(name: string, value?: string): boolean {
    return this.getAll(name).some((held) => value === undefined || held === String(value));
  }

  append(name: string, value: string): void {
    update(this, [...pairsOf(this), [String(name), String(value)]]);
  }

  set(name: string, value: string): void {
    const position = pairsOf(this).findIndex(([key]) => key === String(name));
    const others = pairsOf(this).filter(([key]) => key !== String(name));
    others.splice(position < 0 ? others.length : position, 0, [String(name), String(value)]);
    update(this, others);
  }

  delete(name: string, value?: string): void {
    const stays = ([key, held]: Pair): boolean => key !== String(name) || (value !== undefined && held !== `${value}`);
    update(this, pairsOf(this).filter(stays));
  }

  sort(): void {
    const byName = ([a]: Pair, [b]: Pair): number => Number(a > b) - Number(a < b);
    update(this, pairsOf(this).sort(byName));
  }

  forEach(visit: (value: string, name: string, params: SearchParams) => void): void {
    for (const [name, value] of this) visit(value, name, this);
  }

  *keys(): Generator<string> {
    for (const [name] of this) yield name;
  }

  *values(): Generator<string> {
    for (const [, value] of this) yield value;
  }

  *entries(): Generator<Pair> {
    for (const [name, value] of pairsOf(this)) yield [name, value];
  }

  [Symbol.iterator](): Generator<Pair> {
    return this.entries();
  }

  toString(): string {
    return native('formatQuery', pairsOf(this));
  }
}

/** `URL`. */
export class GuestUrl {
  #parts: Record<string, string> = {};
  #params: SearchParams | undefined;

  static {
    for (const part of URL_PARTS) {
      Object.defineProperty(GuestUrl.prototype, part, {
        get(this: GuestUrl): string | undefined {
          return this.#parts[part];
        },
        set(this: GuestUrl, value: unknown): void {
          this.#parse(this.toString(), null, [part, String(value)]);
          if (this.#params) contents.set(this.#params, native('parseQuery', this.#parts.search ?? ''));
        },
      });
    }
  }

  static parse(input: unknown, base?: unknown): GuestUrl | null {
    try {
      return new GuestUrl(input, base);
    } catch {
      return null;
    }
  }

  static canParse(input: unknown, base?: unknown): boolean {
    return GuestUrl.parse(input, base) !== null;
  }

  constructor(input: unknown, base?: unknown) {
    this.#parse(String(input), base === undefined ? null : String(base), null);
  }

  get searchParams(): SearchParams {
    if (!this.#params) {
      this.#params = new SearchParams(this.#parts.search);
      owners.set(this.#params, (query) => this.#parse(this.toString(), null, ['search', query]));
    }
    return this.#params;
  }

  toString(): string {
    return this.#parts.href ?? '';
  }

  toJSON(): string {
    return this.toString();
  }

  #parse(input: string, base: string | null, change: Pair | null): void {
    const parts = native('parseUrl', input, base, change);
    if (!parts) throw new TypeError('Invalid URL');
    this.#parts = parts;
  }
}
