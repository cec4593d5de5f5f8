import { readFile, writeFile } from 'node:fs/promises';

const PAGE = new URL('../../docs/performance.md', import.meta.url);

/** Replaces what lies between the section's markers in docs/performance.md, or adds the section at the end. */
export async function writeSection(name, markdown) {
  const [open, close] = [`<!-- bench:${name} -->`, `<!-- /bench:${name} -->`];
  const page = await readFile(PAGE, 'utf8');
  const section = `${open}\n${markdown}\n${close}`;
  const start = page.indexOf(open);
  const end = page.indexOf(close) + close.length;
  await writeFile(PAGE, start < 0 ? `${page}\n${section}\n` : page.slice(0, start) + section + page.slice(end));
}
