import { resolve } from 'node:path';
import { defineConfig } from 'tsup';
import { BUNDLE_SUFFIX, bundleForPage } from './scripts/page-bundle.js';

export default defineConfig({
  entry: { index: 'src/index.ts' },
  format: 'esm',
  target: 'node20',
  clean: true,
  removeNodeProtocol: false,
  dts: { compilerOptions: { ignoreDeprecations: '6.0' } },
  esbuildPlugins: [
    {
      name: 'page-bundle',
      setup(build): void {
        build.onResolve({ filter: BUNDLE_SUFFIX }, ({ path, resolveDir }) => ({
          path,
          namespace: 'page',
          pluginData: resolve(resolveDir, path),
        }));
        build.onLoad({ filter: /./, namespace: 'page' }, async ({ pluginData }) => ({
          contents: await bundleForPage(pluginData),
        }));
      },
    },
  ],
});
