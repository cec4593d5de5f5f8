// Writes the parts of the docs that come from code: the tool reference, the command's flags and the examples.
// Fails on a link that leads nowhere.
import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Flag } from '../../src/cli/flags.js';
import { MCP_FLAGS } from '../../src/cli/mcp-flags.js';
import { writeOrCheck } from './files.js';
import { brokenLinks } from './links.js';
import { table } from './markdown.js';
import { toolReference } from './tool-reference.js';

const read = (path: string): string => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

/** `<!-- example: path -->` makes the code block after it a copy of that file. */
function withExamples(page: string): string {
  return page.replace(/^(<!-- example: (\S+) -->\s*)```\w*\n.*?^```/gms, (_block, marker: string, path: string) => {
    return `${marker}\`\`\`${extname(path) === '.ts' ? 'ts' : 'js'}\n${read(path)}\`\`\``;
  });
}

function withFlags(page: string): string {
  const rows = Object.entries<Flag>(MCP_FLAGS).map(([name, { value, help, repeats }]) => [
    `\`--${name}${value ? ` <${[value].flat().join('|')}>` : ''}\``,
    `${help.replaceAll('*', '\\*')}${repeats ? ' May be repeated.' : ''}`,
  ]);
  return page.replace(
    /^(<!-- flags -->\n)(\|.*\n)*/m,
    (_table, marker) => `${marker}${table(['Flag', 'Meaning'], rows)}\n`,
  );
}

const pages = [...readdirSync('.'), ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const files = new Map(pages.map((path) => [path, withFlags(withExamples(read(path)))]));
files.set('docs/tools.md', await toolReference());
writeOrCheck(files, 'npm run docs');
for (const link of brokenLinks(files)) {
  console.error(`A link leads nowhere, in ${link}`);
  process.exitCode = 1;
}
