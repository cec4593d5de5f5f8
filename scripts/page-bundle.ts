import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'esbuild';

/**
 * Importing `file.js?bundle` gives the text of that module, bundled to run inside a page or a worker thread.
 * `package/file.js?text` gives a package's file as it is. Text survives a host's bundler and minifier unchanged.
 */
export const BUNDLE_SUFFIX = /\.js\?(?:bundle|text)$/;

/** Every file that has gone into such a text, for the licence notices. */
export const bundledFiles = new Set<string>();

/** `specifier` is absolute for a bundle, whose text is an expression that evaluates to the entry's exports. */
export async function bundleForPage(specifier: string): Promise<string> {
  const text = specifier.endsWith('?text')
    ? await textOf(specifier.slice(0, -'?text'.length))
    : await bundleOf(specifier);
  return `export default ${JSON.stringify(text)};`;
}

function textOf(name: string): Promise<string> {
  const file = createRequire(import.meta.url).resolve(name);
  bundledFiles.add(file);
  return readFile(file, 'utf8');
}

async function bundleOf(specifier: string): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [specifier.replace(BUNDLE_SUFFIX, '.ts')],
    bundle: true,
    write: false,
    minify: true,
    metafile: true,
    format: 'iife',
    globalName: 'entry',
    target: 'chrome120',
    // A worker thread has `require`.
    external: ['node:*', 'fs', 'path', 'url', 'crypto'],
  });
  for (const file of Object.keys(metafile.inputs)) bundledFiles.add(file);
  return `(()=>{${outputFiles[0]?.text}return entry})()`;
}
