import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '../..');

test('each message that the troubleshooting page quotes is in the source, so a search for it finds the page', () => {
  const page = readFileSync(join(root, 'docs/troubleshooting.md'), 'utf8');
  const quoted = [...page.matchAll(/^### `(.+)`$/gm)].map(([, message]) => message);
  const source = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(join(root, 'src', path), 'utf8'))
    .join('\n');

  expect(quoted.length).toBeGreaterThan(10);
  expect(quoted.filter((message) => !source.includes(message))).toEqual([]);
});
