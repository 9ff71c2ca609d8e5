import { defineConfig } from '@playwright/test';

/** Outside `npm test`, since it needs Electron's binary and a display. */
export default defineConfig({
  testMatch: ['smoke.spec.ts', ...(process.env.LIFEBOAT_INSTALLED_APP ? ['installed.spec.ts'] : [])],
  outputDir: '../../test-results/electron',
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 1,
  reporter: 'list',
});
