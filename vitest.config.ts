import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const UNITS = ['{electron,renderer,shared}/**/*.test.ts'];
/** These replace modules, so each needs a process of its own. */
const MOCKING = ['electron/main/main.test.ts', 'electron/service/setup.test.ts'];

/** What `npm run test:long` takes, so that `npm test` stays under ten minutes on two cores. */
const LONG = [
  // Real installs, and tables of servers, clients and disks.
  '{packages,servers,openssh}/*',
  'ssh/{jumps,joints,dropbear,sign-in-*}',
  'doctor/{steps,key,key-servers}',
  'trees/{odd-trees,exfat}',
  'remote/hostile',
  // Sweeps over many instants, seeds or kinds of work.
  'faults/{every-instant,histories,batches}',
  'guard/{ordinary,bases}',
  'reconcile/{stories,plan-edges}',
  'history/packing',
  // Byte counts, and services that must be waited for.
  '{bench/bytes,faults/resume-bytes,restore/resume,fleet/reading}',
  '{watch,schedule,line}/service',
  'line/limit',
  '{seed,demo,host/retire}',
].map((files) => `e2e/${files}.test.ts`);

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
