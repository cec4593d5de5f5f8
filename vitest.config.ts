import { dirname, resolve } from 'node:path';
import { defaultExclude, defineConfig, mergeConfig } from 'vitest/config';
import { BUNDLE_SUFFIX, bundleForPage } from './scripts/page-bundle.js';

const source = (path: string): string => resolve(import.meta.dirname, 'src', path);

/** These mock a module, so each needs a process of its own. The rest share theirs, and its browser. */
const MOCKING = ['test/sandbox/footprint.test.ts', 'test/adapters/ai-sdk-7.test.ts'];
const LEFT_OUT: string[] = JSON.parse(process.env.TESTS_LEFT_OUT ?? '[]');

export const base = defineConfig({
  plugins: [
    {
      name: 'page-bundle',
      enforce: 'pre',
      resolveId: (id, importer = '') => (BUNDLE_SUFFIX.test(id) ? `\0${resolve(dirname(importer), id)}` : null),
      load: (id) => (BUNDLE_SUFFIX.test(id) ? bundleForPage(id.slice(1)) : null),
    },
  ],
  resolve: {
    // Tests import the package by name, as its users do.
    alias: [
      { find: /^tabwarden$/, replacement: source('index.ts') },
      { find: /^tabwarden\/(policy|workspace|mcp)$/, replacement: source('$1/index.ts') },
      { find: /^tabwarden\/(.+)$/, replacement: source('adapters/$1.ts') },
    ],
  },
  test: {
    setupFiles: ['test/support/each-file.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000 } },
  },
});

export default defineConfig({
  test: {
    globalSetup: ['test/support/whole-run.ts'],
    projects: [
      mergeConfig(base, { test: { name: 'alone', include: MOCKING } }),
      mergeConfig(base, {
        test: {
          name: 'shared',
          include: ['test/**/*.test.ts', 'examples/**/*.test.ts'],
          exclude: [...defaultExclude, ...MOCKING, ...LEFT_OUT],
          isolate: false,
        },
      }),
    ],
  },
});
