import { defineConfig } from 'vitest/config';

// These install from the registry and take minutes, so they run apart from `npm test`.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['*.check.ts'],
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true },
  },
});
