import { build } from 'esbuild';

/** Importing `file.js?bundle` gives the text of that module, bundled to run inside a page. */
export const BUNDLE_SUFFIX = /\.js\?bundle$/;

/** The module's default export is an expression that evaluates to the entry's exports. */
export async function bundleForPage(specifier: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [specifier.replace(BUNDLE_SUFFIX, '.ts')],
    bundle: true,
    write: false,
    minify: true,
    format: 'iife',
    globalName: 'entry',
    target: 'chrome120',
  });
  return `export default ${JSON.stringify(`(()=>{${outputFiles[0]?.text}return entry})()`)};`;
}
