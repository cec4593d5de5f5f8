import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';

/** The links of these pages, given by path, that lead to no file or heading of the project. */
export function brokenLinks(pages: Map<string, string>): string[] {
  return [...pages].flatMap(([path, page]) => {
    const links = [...prose(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)/g)];
    const broken = links.filter(([, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      const text = pages.get(target);
      if (text === undefined) return !existsSync(target);
      return anchor !== undefined && !anchors(text).includes(anchor);
    });
    return broken.map(([link]) => `${path}: ${link.slice(2, -1)}`);
  });
}

function prose(page: string): string {
  return page.replace(/^```.*?^```/gms, '');
}

/** As GitHub makes them from headings. */
function anchors(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}
