// The installed app, with its archive and fuses. They shut out Playwright's launcher, so only the page is driven.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium, expect, test } from '@playwright/test';
import { start } from '../rig/process.ts';

test('the installed app opens its window and makes a copy', async () => {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-installed-'));
  const app = start(process.env.LIFEBOAT_INSTALLED_APP, ['--remote-debugging-port=0'], {
    env: { ...process.env, LIFEBOAT_HOME: home },
  });
  try {
    const [address] = await app.printed(/ws:\S+(?=\s)/);
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await page.getByRole('button', { name: 'Try it with a practice studio' }).click();
    await expect(page.getByRole('article', { name: 'practice' })).toContainText('Good copy');
  } finally {
    app.child.kill();
    await app.done;
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
});
