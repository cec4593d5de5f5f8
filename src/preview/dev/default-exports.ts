import { readFileSync } from 'node:fs';

const DEFAULT_EXPORT = /^\s*export\s+default\s+(?:(?:async\s+)?function\s+)?([\w$]+)/m;

/**
 * The name of each JSX file's default export. Vite's React refresh pairs old and new components by name, so after a
 * rename it accepts the update and goes on showing the old component.
 */
export class DefaultExports {
  readonly #names = new Map<string, string>();

  /** Reads these files afresh, and returns those whose default export has another name than before. */
  update(files: Iterable<string>): string[] {
    return [...files].filter((file) => {
      const [before, now] = [this.#names.get(file), /\.[jt]sx$/.test(file) ? nameIn(file) : undefined];
      if (now === undefined) return false;
      this.#names.set(file, now);
      return before !== undefined && before !== now;
    });
  }
}

function nameIn(file: string): string | undefined {
  try {
    return DEFAULT_EXPORT.exec(readFileSync(file, 'utf8'))?.[1];
  } catch {
    return undefined;
  }
}
