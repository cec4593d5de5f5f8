import { readFile } from 'node:fs/promises';
import { slashed } from '../../common/confine.js';
import { encodePath, suffixesOf } from '../paths.js';
import { probe } from './probe.js';

/** The files from which frameworks make their home page. */
const HOME = /^(?:(?:src|public|app|src\/pages)\/)?index\.html?$|^src\/app\.html$/i;

/**
 * The URL at which the dev server shows a file, or nothing if it has none. Each framework serves from a folder
 * of its own (`public`, `src/pages`, a configured root), so ever shorter ends of the path are tried. Many answer
 * any path with the home page, so an answer counts only if it differs from that, and holds the file's title.
 */
export async function pageUrl(home: URL, project: string, page: string, signal: AbortSignal): Promise<URL | undefined> {
  const path = slashed(project, page);
  const { parseTags } = await import('../../inspect/sources/parse-html.js');
  const titleOf = (html = ''): string =>
    parseTags(html)
      .find(({ name }) => name === 'title')
      ?.text.trim() ?? '';
  // A title that a template fills in says nothing.
  const title = titleOf(await readFile(page, 'utf8').catch(() => '')).replace(/^.*[<%{].*$/s, '');
  const homePage = await probe(home, signal);
  const showsTitle = homePage !== undefined && titleOf(homePage.body).includes(title);
  if (HOME.test(path) && (showsTitle || !path.includes('/'))) return home;

  const base =
    home.pathname.endsWith('/') || /\.html?$/.test(home.pathname) ? home : new URL(`${home.pathname}/`, home);
  const tails = suffixesOf(path).map(encodePath);
  for (const tail of [...tails, ...tails.map((tail) => tail.replace(/(?:\/index)?\.html?$/i, ''))]) {
    if (/^index(?:\.html?)?$/i.test(tail)) continue;
    const url = new URL(tail, base);
    const answer = await probe(url, signal);
    if (answer && answer.status < 300 && answer.body !== homePage?.body && titleOf(answer.body).includes(title))
      return url;
  }
  return HOME.test(path) || (title !== '' && showsTitle) ? home : undefined;
}
