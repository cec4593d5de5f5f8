import { readFileSync } from 'node:fs';
import { orUndefined } from '../../common/or-undefined.js';

const DEFAULT_EXPORT = /^\s*export\s+default\s+(?:(?:async\s+)?function\s+)?([\w$]+)/m;

/**
 * The name of each JSX file's default export. Vite's React refresh pairs old and new components by name, so after a
 * rename it accepts the update and goes on showing the old component.
 */
export class DefaultExports {
  readonly #names = new Map<string, string>();

  /** Call it as the file is first loaded. */
  note(file: string): void {
    const name = /\.[jt]sx$/.test(file) && !this.#names.has(file) ? nameIn(file) : undefined;
    if (name !== undefined) this.#names.set(file, name);
  }

  /** Call it when the file has been saved. */
  isRenamed(file: string): boolean {
    const before = this.#names.get(file);
    const now = before === undefined ? undefined : nameIn(file);
    if (now !== undefined) this.#names.set(file, now);
    return now !== undefined && now !== before;
  }
}

function nameIn(file: string): string | undefined {
  return orUndefined(() => DEFAULT_EXPORT.exec(readFileSync(file, 'utf8'))?.[1]);
}
