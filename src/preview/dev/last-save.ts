import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE = /\.(?:[cm]?[jt]sx?|html?|css|s[ac]ss|less|styl|vue|svelte|astro|mdx?|json|svg)$/i;
const NOT_SOURCE =
  /^(?:\..*|node_modules|dist|build|out|coverage|vendor|target|package-lock\.json)$|\.d\.ts$|\.(?:test|spec)\./;
const MOST_ENTRIES = 4_000;

/**
 * When a source file of the project last changed. A bundler does not say which files a page came from, so this is
 * how a look made straight after a save knows that an update is due. It is bounded, shallow folders first.
 */
export function lastSave(project: string): number {
  const folders = [project];
  let newest = 0;
  let budget = MOST_ENTRIES;
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (budget-- === 0) return newest;
        if (NOT_SOURCE.test(entry.name)) continue;
        const path = join(folder, entry.name);
        if (entry.isDirectory()) folders.push(path);
        else if (SOURCE.test(entry.name)) newest = Math.max(newest, statSync(path).ctimeMs);
      }
    } catch {
      // Unreadable, or changed under us: the next look sees it.
    }
  }
  return newest;
}
