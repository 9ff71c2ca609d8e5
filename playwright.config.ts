import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { CHROMIUM, locate } from './build/tools.mjs';

/** What `npm run test:long` takes: the stories of many steps, and the less used screens. */
const LONG =
  '{practice,recover,reconcile,review-*,fleet,managed,doctor,settings,seed,retry,security-key,line,alerts}.spec.ts';

export default defineConfig({
  testDir: 'e2e/app',
  projects: [
    { name: 'window', testMatch: '*.spec.ts', testIgnore: LONG },
    { name: 'long', testMatch: LONG },
  ],
  // Generous: these only catch a hang, on a machine that may be busy.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  // Each test has a server and a service of its own, and spends part of its time waiting for them.
  fullyParallel: true,
  workers: Math.min(availableParallelism() + 1, 6),
  reporter: 'list',
  use: {
    viewport: { width: 1080, height: 780 },
    launchOptions: { executablePath: process.env.LIFEBOAT_CHROMIUM ?? locate(CHROMIUM) },
    screenshot: 'only-on-failure',
  },
});
