// Fails on an import that goes against the layers. Biome finds the cycles between files.
import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import ts from 'typescript';

/** From the bottom up. A folder may import only from the rows above its own. */
const LAYERS = [
  ['common'],
  ['policy', 'redaction', 'snapshot', 'storage', 'viewer'],
  ['page', 'site-data'],
  ['browser/proxy'],
  ['browser/launch', 'browser/frames'],
  ['browser/collectors'],
  ['browser/tab'],
  ['browser/read', 'browser/conditions', 'browser/emulation', 'browser/live-view', 'browser/pdf', 'browser/prompts'],
  ['browser/input'],
  ['browser/screenshot'],
  ['inspect', 'sandbox', 'export'],
  ['preview'],
  ['verify'],
  ['tools'],
  ['session', 'workspace'],
  ['adapters'],
  ['mcp'],
  ['cli', 'index.ts'],
];
/** These run in a page, or load without a browser, so they reach less far down. */
const ONLY = {
  page: ['common', 'snapshot'],
  'site-data': ['common', 'storage'],
  workspace: ['common', 'policy', 'redaction', 'snapshot', 'storage', 'tools'],
  adapters: ['common', 'policy', 'redaction', 'snapshot', 'session', 'tools'],
};
const USES_PLAYWRIGHT = /^(?:site-data|browser|inspect|sandbox|export|preview|verify|cli)\b/;

const folderOf = (path) => LAYERS.flat().find((folder) => path === folder || path.startsWith(`${folder}/`));
const rowOf = (folder) => LAYERS.findIndex((row) => row.includes(folder));

function mayImport(path, specifier) {
  const from = folderOf(path);
  if (specifier === 'playwright-core') return USES_PLAYWRIGHT.test(from);
  if (!specifier.startsWith('.')) return true;
  const target = posix.join(posix.dirname(path), specifier);
  const to = folderOf(target);
  return target.startsWith('../') || to === from || (rowOf(to) < rowOf(from) && (ONLY[from]?.includes(to) ?? true));
}

const faults = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) => {
    if (!folderOf(path)) return `src/${path} is in no layer.`;
    const { importedFiles } = ts.preProcessFile(readFileSync(`src/${path}`, 'utf8'));
    return importedFiles
      .filter(({ fileName }) => !mayImport(path, fileName))
      .map(({ fileName }) => `src/${path} must not import ${fileName}.`);
  });
if (faults.length > 0) {
  console.error(`${faults.join('\n')}\nImports go one way: see scripts/layers.mjs and docs/architecture.md.`);
  process.exitCode = 1;
}
