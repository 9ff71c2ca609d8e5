// Takes docs/images/window.png: the built app, at the end of a real practice run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from './steps.mjs';
import { CHROMIUM, locate } from './tools.mjs';

const WIDTH = 1020;
const CLICKS = [
  'Try it with a practice studio',
  'Do a day’s edits',
  'Sync the day’s work',
  'Verify the copy',
];

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-'));
const browser = await chromium.launch({ executablePath: locate(CHROMIUM) });
const server = spawn(process.execPath, [path.join(ROOT, 'dist/node/cli.js'), 'serve'], {
  env: { ...process.env, LIFEBOAT_HOME: home },
});
try {
  const [address] = await once(server.stdout, 'data');
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 600 }, deviceScaleFactor: 2 });
  await page.goto(String(address).trim());
  for (const name of CLICKS) await page.getByRole('button', { name }).click({ timeout: 120_000 });
  await page.getByText('No problems').waitFor();
  await page.getByRole('timer').filter({ hasText: /\d\d/ }).waitFor();
  await page.getByRole('heading', { level: 1 }).click();
  await page.getByText('1 day good').waitFor();
  const drills = await page.getByRole('region', { name: 'Rehearse a disaster' }).boundingBox();
  if (!drills) throw new Error('The practice drills are not on the page.');
  await page.screenshot({
    path: path.join(ROOT, 'docs/images/window.png'),
    fullPage: true,
    clip: { x: 0, y: 0, width: WIDTH, height: drills.y - 1 },
  });
} finally {
  server.kill();
  await Promise.all([once(server, 'exit'), browser.close()]);
  fs.rmSync(home, { recursive: true, force: true });
}
