import { dirname, resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BUNDLE_SUFFIX, bundleForPage } from './scripts/page-bundle.js';

const source = (path: string): string => resolve(import.meta.dirname, 'src', path);

export default defineConfig({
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
      { find: /^tabwarden\/(policy|workspace)$/, replacement: source('$1/index.ts') },
      { find: /^tabwarden\/(.+)$/, replacement: source('adapters/$1.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts', 'examples/**/*.test.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000 } },
  },
});
