import { join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLE_SUFFIX } from '../../scripts/page-bundle.js';

export const PROJECT = join(import.meta.dirname, '../..');

/** Bundles a program that imports the package by name, to run in a process of its own. It can open no page. */
export async function bundle(contents: string) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: PROJECT },
    absWorkingDir: PROJECT,
    alias: { tabwarden: './src/index.ts', 'tabwarden/workspace': './src/workspace/index.ts' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
    metafile: true,
    plugins: [
      {
        name: 'no-page-code',
        setup(plugin) {
          plugin.onResolve({ filter: BUNDLE_SUFFIX }, ({ path }) => ({ path, namespace: 'page' }));
          plugin.onLoad({ filter: /./, namespace: 'page' }, () => ({ contents: 'export default "";' }));
        },
      },
    ],
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports.map(({ path }) => path));
  return { code: outputFiles[0].text, imports };
}
