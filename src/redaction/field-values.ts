/** A page can put any number of values into its fields, and each costs a scan of every result. */
const MAX_TRACKED = 500;

/** A value, and the site where a field held it. A document such as `about:blank` has no site. */
export interface SeenValue {
  value: string;
  site: string | undefined;
}

/** What protected fields hold and have held, without each prefix along the way. */
export class FieldValues {
  readonly #current = new Map<string, SeenValue & { isShrinking: boolean }>();
  /** What fields held before they were cleared or retyped. */
  readonly #earlier = new Map<string, SeenValue>();

  /** False if that is no news. */
  track(fieldKey: string, { value, site }: SeenValue): boolean {
    const last = this.#current.get(fieldKey) ?? { value: '', site, isShrinking: false };
    if (value === last.value) return false;
    const isShrinking = last.value.slice(0, -1) === value;
    if (!value.startsWith(last.value) && !(isShrinking && last.isShrinking)) {
      this.#earlier.set(`${last.site} ${last.value}`, last);
    }
    this.#current.delete(fieldKey);
    // A field stays on its site, though its last keys may be reported after the tab has left.
    this.#current.set(fieldKey, { value, site: last.site, isShrinking });
    for (const known of [this.#current, this.#earlier]) {
      if (known.size > MAX_TRACKED) known.delete(known.keys().next().value ?? '');
    }
    return true;
  }

  all(): SeenValue[] {
    return [...this.#earlier.values(), ...this.#current.values()];
  }
}
