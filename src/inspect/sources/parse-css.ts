import type { Root } from 'postcss';
import scss from 'postcss-scss';
import parseValue from 'postcss-value-parser';
import { parseTags } from './parse-html.js';

/** The style sheets of a file: itself, or the `<style>` blocks of a page or a component. Lines and columns are the file's. */
export function parseSheets(source: string): Root[] {
  const blocks = parseTags(source).filter(({ name }) => name === 'style');
  const texts = blocks.map(({ text, textOffset }) => source.slice(0, textOffset).replace(/[^\n]/g, ' ') + text);
  return (/^\s*(?:<|---)/.test(source) && texts.length > 0 ? texts : [source]).flatMap((text) => {
    try {
      // The syntax of SCSS takes in that of CSS. A source map that the text names is none of our business.
      return scss.parse(text, { map: false });
    } catch {
      return [];
    }
  });
}

/** What the sheets import, in order. */
export function importsOf(sheets: Root[]): string[] {
  const names: string[] = [];
  for (const sheet of sheets) {
    sheet.walkAtRules(/^(?:import|use|forward)$/i, ({ params }) => {
      const [first] = parseValue(params).nodes;
      const name = first?.type === 'function' ? first.nodes[0]?.value : first?.value;
      if (name) names.push(name);
    });
  }
  return names;
}

/** The pictures and fonts that the sheets name. */
export function urlsOf(sheets: Root[]): string[] {
  const urls: string[] = [];
  for (const sheet of sheets) {
    sheet.walkDecls(({ value }) => {
      parseValue(value).walk((node) => {
        if (node.type === 'function' && node.value.toLowerCase() === 'url') urls.push(node.nodes[0]?.value ?? '');
      });
    });
  }
  return urls;
}
