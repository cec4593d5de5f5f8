import { defineConfig } from 'vitest/config';

// These install from the registry and take minutes, so they run apart from `npm test`.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.check.ts'],
    globalSetup: ['pack.ts'],
    // Most of the work is one Node process at a time, so a second file uses the core that would be idle.
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true },
  },
});
