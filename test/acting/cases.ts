import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A small page that behaves as some part of a real application does. */
export function casePage(name: string) {
  return readFileSync(join(import.meta.dirname, 'cases', `${name}.html.txt`), 'utf8');
}
