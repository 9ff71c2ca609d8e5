import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const UNITS = ['{electron,renderer,shared}/**/*.test.ts'];
/** These replace modules, so each needs a process of its own. */
const MOCKING = ['electron/main/main.test.ts', 'electron/service/setup.test.ts'];

/** Real installs, tables of servers, and sweeps over every instant of a fault. */
const LONG = ['packages/global.test.ts'].map((files) => `e2e/${files}`);

const scenario = { testTimeout: 300_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Scenarios spend much of their time waiting on a server or a disk.
    maxWorkers: availableParallelism() + 2,
    projects: [
      { test: { name: 'unit', include: UNITS, exclude: MOCKING, isolate: false, testTimeout: 60_000 } },
      { test: { name: 'mocked', include: MOCKING, testTimeout: 60_000 } },
      { test: { name: 'scenarios', include: ['e2e/**/*.test.ts'], exclude: LONG, ...scenario } },
      { test: { name: 'long', include: LONG, ...scenario } },
    ],
  },
});
