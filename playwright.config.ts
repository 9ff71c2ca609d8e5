import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { CHROMIUM, locate } from './build/tools.mjs';

export default defineConfig({
  testDir: 'e2e/app',
  testMatch: '*.spec.ts',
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
