import { defineConfig } from 'vitest/config';
import { base } from '../../vitest.config.js';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    globalSetup: ['test/support/whole-run.ts'],
    include: ['test/apps/*.check.ts'],
    // Judges are plain functions that use node:assert, and each is first seen to fail.
    expect: { requireAssertions: false },
    // One app at a time.
    maxWorkers: 1,
    reporters: ['verbose'],
    testTimeout: 5 * 60_000,
    // A first run includes the app's install.
    hookTimeout: 20 * 60_000,
  },
});
