import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PDF_JS =
  'It holds pdf.js, Copyright Mozilla Foundation, under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0';

/** The licence of each package that these bundled files come from. */
export function licenceNotices(files: Iterable<string>): string {
  const folders = new Set(
    [...files].flatMap((file) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8').trim());
    // unpdf is a build of pdf.js, and ships only its own licence.
    if (name === 'unpdf') texts.push(PDF_JS);
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  return `${['This build holds code of these packages.', ...new Set(notices.sort())].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
