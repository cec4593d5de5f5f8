import { resolve } from 'node:path';
import { defineConfig } from 'tsup';
import { BUNDLE_SUFFIX, bundleForPage } from './scripts/page-bundle.js';

/** What package.json exports. */
const library = {
  index: 'src/index.ts',
  policy: 'src/policy/index.ts',
  workspace: 'src/workspace/index.ts',
  'ai-sdk': 'src/adapters/ai-sdk.ts',
  anthropic: 'src/adapters/anthropic.ts',
  langchain: 'src/adapters/langchain.ts',
  mcp: 'src/mcp/index.ts',
  openai: 'src/adapters/openai.ts',
  'openai-agents': 'src/adapters/openai-agents.ts',
};

/** Files that are run, never imported, and so need no declarations. */
const programs = { cli: 'src/cli/main.ts' };

export default defineConfig({
  entry: { ...library, ...programs },
  // One copy of each class, so that `instanceof` holds whichever entry it came from.
  splitting: true,
  format: 'esm',
  target: 'node20',
  clean: true,
  removeNodeProtocol: false,
  // Checking types would more than double the build's time, and `npm run typecheck` does it.
  dts: { entry: library, compilerOptions: { ignoreDeprecations: '6.0', stripInternal: true, noCheck: true } },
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
