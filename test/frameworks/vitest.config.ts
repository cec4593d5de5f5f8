import { defineConfig } from 'vitest/config';
import { base } from '../../vitest.config.js';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    globalSetup: ['test/support/whole-run.ts'],
    include: ['test/frameworks/*.check.ts'],
    // A first run includes the project's install.
    testTimeout: 20 * 60_000,
  },
});
