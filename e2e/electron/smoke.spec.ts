// The real desktop app. It uses the practice studio, so it needs no SSH server.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';

const root = fileURLToPath(new URL('../..', import.meta.url));

const test = base.extend<{ folder: string; launch: (...flags: string[]) => Promise<ElectronApplication> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folder({}, use) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-electron-'));
    await use(folder);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  async launch({ folder }, use) {
    let app: ElectronApplication | undefined;
    await use(async (...flags) => {
      // With no `executablePath`, Playwright takes the package's binary and holds the app until it has attached.
      app = await _electron.launch({
        args: [path.resolve(root), ...flags],
        // Playwright turns the sandbox off unless told. Root cannot have one.
        chromiumSandbox: process.getuid?.() !== 0,
        env: {
          ...(process.env as Record<string, string>),
          LIFEBOAT_HOME: path.join(folder, 'home'),
          XDG_CONFIG_HOME: path.join(folder, 'config'),
        },
      });
      return app;
    });
    await app?.close();
  },
});

async function practise(app: ElectronApplication) {
  const page = await app.firstWindow();
  await page.getByRole('button', { name: 'Try it with a practice studio' }).click();
  await expect(verdict(page)).toContainText('Good copy');
  return page;
}

const verdict = (page: Page) => page.getByRole('article', { name: 'practice' });
const windowCount = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
const servicePid = (app: ElectronApplication) =>
  app.evaluate(({ app }) => {
    const named = (name?: string) => name === 'Lifeboat service';
    return app.getAppMetrics().find(({ name, serviceName }) => named(name) || named(serviceName))?.pid;
  });

test('it makes a copy, starts a killed service again, and outlives its window', async ({ launch }) => {
  const app = await launch();
  const page = await practise(app);

  const first = await servicePid(app);
  if (!first) throw new Error('The service has no process.');
  // The outage may be over between two of Playwright's looks, so the page watches for it.
  const seen = await page.evaluateHandle(() => {
    const seen = { outage: false };
    const look = () => (seen.outage ||= document.body.innerText.includes('is being started again'));
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  process.kill(first, 'SIGKILL');
  await expect.poll(() => seen.jsonValue()).toEqual({ outage: true });
  await expect(verdict(page)).toContainText('Good copy');
  const second = await servicePid(app);
  expect(second).toBeDefined();
  expect(second).not.toBe(first);

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close());
  await expect.poll(() => windowCount(app)).toBe(0);
  const reopened = app.waitForEvent('window');
  await app.evaluate(({ app }) => void app.emit('activate'));
  await expect(verdict(await reopened)).toContainText('Good copy');
  expect(await servicePid(app)).toBe(second);
});

test('the page has no Node, no permissions, no other windows and no inline script', async ({ launch }) => {
  const app = await launch();
  const page = await app.firstWindow();
  await expect(page.getByRole('button', { name: 'Try it with a practice studio' })).toBeVisible();
  expect(page.url()).toBe('lifeboat://app/');
  const seen = await page.evaluate(async () => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return {
      globals: ['require', 'process', 'ran', 'lifeboat'].filter((name) => name in window),
      opened: window.open('lifeboat://app/') !== null,
      notifications: await Notification.requestPermission(),
    };
  });
  expect(seen).toEqual({ globals: ['lifeboat'], opened: false, notifications: 'denied' });
  expect(await windowCount(app)).toBe(1);
});

test('started at login, it runs the service and opens no window', async ({ launch }) => {
  const app = await launch('--hidden');
  await expect.poll(() => servicePid(app)).toBeDefined();
  expect(await windowCount(app)).toBe(0);
});

// Elsewhere the switch would change the real account's login items.
if (process.platform === 'linux') {
  test('the switch writes an autostart entry', async ({ launch, folder }) => {
    const page = await practise(await launch());
    await page.getByLabel('Start at login').check();
    await expect.poll(() => fs.existsSync(path.join(folder, 'config/autostart/lifeboat.desktop'))).toBe(true);
  });
}
