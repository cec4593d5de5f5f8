import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE = /\.(?:[cm]?[jt]sx?|html?|css|s[ac]ss|less|styl|vue|svelte|astro|mdx?|json|svg)$/i;
/** What servers outside the known frameworks make pages from. */
const SERVER_SOURCE =
  /\.(?:ejs|pug|hbs|handlebars|njk|liquid|erb|rb|php|twig|py|jinja2?|j2|go|tmpl|cshtml|razor|heex)$/i;
const NOT_SOURCE =
  /^(?:\..*|node_modules|dist|build|out|coverage|vendor|target|venv|__pycache__|package-lock\.json)$|\.d\.ts$|\.(?:test|spec)\./;
const MAX_ENTRIES = 4_000;

/**
 * When each source file of a project last changed. A bundler does not say which files a page came from, so this is
 * how a read made straight after a save knows that an update is due. It is bounded, shallow folders first.
 */
export function sourceSaves(project: string, withServerSources = false): Map<string, number> {
  const saves = new Map<string, number>();
  const isSource = (name: string): boolean => SOURCE.test(name) || (withServerSources && SERVER_SOURCE.test(name));
  const folders = [project];
  let budget = MAX_ENTRIES;
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (budget-- === 0) return saves;
        if (NOT_SOURCE.test(entry.name)) continue;
        const path = join(folder, entry.name);
        if (entry.isDirectory()) folders.push(path);
        else if (isSource(entry.name)) saves.set(path, statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0);
      }
    } catch {
      // A folder that we cannot read, the dev server cannot either.
    }
  }
  return saves;
}
