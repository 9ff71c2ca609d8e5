import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Scenarios mostly wait on a server or a disk, so no core need be kept free.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['{electron,renderer,shared}/**/*.test.ts'], testTimeout: 60_000 } },
      {
        test: {
          name: 'scenarios',
          include: ['e2e/**/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
