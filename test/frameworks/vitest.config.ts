import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    maxWorkers: 2,
    include: ['test/frameworks/*.check.ts'],
    // A first run includes the project's install.
    testTimeout: 20 * 60_000,
  },
});
