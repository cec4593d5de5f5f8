import { mkdirSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { resolve } from 'node:path';
import { build as esbuild } from 'esbuild';
import { defineConfig } from 'tsup';
import { licenceNotices } from './scripts/licence-notices.js';
import { BUNDLE_SUFFIX, bundledFiles, bundleForPage } from './scripts/page-bundle.js';

/** What package.json exports. */
const library = {
  index: 'src/index.ts',
  policy: 'src/policy/index.ts',
  workspace: 'src/workspace/index.ts',
  'ai-sdk': 'src/adapters/ai-sdk.ts',
  anthropic: 'src/adapters/anthropic.ts',
  'anthropic-browser': 'src/adapters/anthropic-browser.ts',
  langchain: 'src/adapters/langchain.ts',
  mcp: 'src/mcp/index.ts',
  openai: 'src/adapters/openai.ts',
  'openai-agents': 'src/adapters/openai-agents.ts',
};

/** It runs in a host's web page, so it is one file that imports nothing. */
const VIEWER = 'src/viewer/index.ts';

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
  dts: {
    entry: { ...library, viewer: VIEWER },
    compilerOptions: { ignoreDeprecations: '6.0', stripInternal: true, noCheck: true },
  },
  async onSuccess(): Promise<void> {
    await esbuild({ entryPoints: [VIEWER], outfile: 'dist/viewer.js', bundle: true, format: 'esm' });
  },
  // What is not among the dependencies is bundled. A package's UMD build would break in a host's bundler.
  esbuildOptions(options): void {
    options.mainFields = ['module', 'main'];
  },
  esbuildPlugins: [
    {
      // An ES module has no `require`, neither ours nor a host's bundle, so a CommonJS package gets Node's modules by import.
      name: 'import-builtins',
      setup(build): void {
        const filter = new RegExp(`^(?:node:)?(?:${builtinModules.join('|')})$`);
        build.onResolve({ filter }, ({ path, kind }) =>
          kind === 'require-call' ? { path: path.replace('node:', ''), namespace: 'builtin' } : undefined,
        );
        build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
          contents: `import builtin from 'node:${path}'; module.exports = builtin;`,
        }));
      },
    },
    {
      name: 'licence-notices',
      setup(build): void {
        build.onEnd(({ metafile }) => {
          mkdirSync('dist', { recursive: true });
          writeFileSync(
            'dist/THIRD-PARTY-NOTICES.txt',
            licenceNotices([...Object.keys(metafile?.inputs ?? {}), ...bundledFiles]),
          );
        });
      },
    },
    {
      name: 'page-bundle',
      setup(build): void {
        build.onResolve({ filter: BUNDLE_SUFFIX }, ({ path, resolveDir }) => ({
          path,
          namespace: 'page',
          pluginData: path.startsWith('.') ? resolve(resolveDir, path) : path,
        }));
        build.onLoad({ filter: /./, namespace: 'page' }, async ({ pluginData }) => ({
          contents: await bundleForPage(pluginData),
        }));
      },
    },
  ],
});
