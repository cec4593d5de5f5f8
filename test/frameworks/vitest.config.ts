import { defineConfig } from 'vitest/config';
import { base } from '../../vitest.config.js';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    globalSetup: ['test/support/whole-run.ts'],
    include: ['test/frameworks/*.check.ts'],
    // Dev servers compete for their usual ports, and for the processor.
    fileParallelism: false,
    // A first run includes the project's install.
    testTimeout: 20 * 60_000,
  },
});
