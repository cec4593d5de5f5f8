import { dirname, resolve } from 'node:path';
import { defaultExclude, defineConfig, mergeConfig } from 'vitest/config';
import { BUNDLE_SUFFIX, bundleForPage } from './scripts/page-bundle.js';

const source = (path: string): string => resolve(import.meta.dirname, 'src', path);

/** `npm run test:slow`: differential and fuzzing runs, large inputs, real deadlines, and processes of their own. */
const SLOW = ['{test,examples}/**/*.slow.test.ts'];
/** `npm run test:unit`: these need no browser, and take seconds. */
const UNIT = [
  'test/policy/{domains,engine,files,settings}.test.ts',
  'test/snapshot/*.test.ts',
  'test/waiting/traces.test.ts',
  'test/host-tools/{arguments,commands,mcp-schemas,summary}.test.ts',
  'test/workspace/{files,review}.test.ts',
];
/** These mock a module, so each needs a process of its own. The rest share theirs, and its browser. */
const MOCKING = ['test/sandbox/footprint.slow.test.ts', 'test/adapters/ai-sdk-7.test.ts'];
const LEFT_OUT: string[] = JSON.parse(process.env.TESTS_LEFT_OUT ?? '[]');

export const base = defineConfig({
  plugins: [
    {
      name: 'page-bundle',
      enforce: 'pre',
      // A bundle depends on many files, which the cache of transformed modules knows nothing of.
      configureVitest: (context) =>
        context.experimental_defineCacheKeyGenerator(({ id }) => (BUNDLE_SUFFIX.test(id) ? false : undefined)),
      resolveId: (id, importer = '') =>
        BUNDLE_SUFFIX.test(id)
          ? `\0${id.startsWith('.') ? resolve(dirname(importer), id) : id.replace('\0', '')}`
          : null,
      load: (id) => (BUNDLE_SUFFIX.test(id) ? bundleForPage(id.slice(1)) : null),
    },
  ],
  resolve: {
    // Tests import the package by name, as its users do.
    alias: [
      { find: /^tabwarden$/, replacement: source('index.ts') },
      { find: /^tabwarden\/(policy|workspace|mcp|viewer)$/, replacement: source('$1/index.ts') },
      { find: /^tabwarden\/(.+)$/, replacement: source('adapters/$1.ts') },
    ],
  },
  test: {
    setupFiles: ['test/support/each-file.ts'],
    maxWorkers: 2,
    experimental: { fsModuleCache: true },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000 } },
  },
});

function project(name: string, include: string[], exclude: string[], isolate = false) {
  return mergeConfig(base, { test: { name, include, exclude: [...defaultExclude, ...LEFT_OUT, ...exclude], isolate } });
}

export default defineConfig({
  test: {
    globalSetup: ['test/support/whole-run.ts'],
    projects: [
      project('unit', UNIT, SLOW),
      project('browser', ['test/**/*.test.ts', 'examples/**/*.test.ts'], [...UNIT, ...SLOW, ...MOCKING]),
      project('mocking', MOCKING, SLOW, true),
      project('slow', SLOW, MOCKING),
      project(
        'slow-mocking',
        MOCKING.filter((file) => file.includes('.slow.')),
        [],
        true,
      ),
    ],
  },
});
