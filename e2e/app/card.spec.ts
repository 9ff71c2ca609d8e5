import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect } from '@playwright/test';
import { LINKS } from '../rig/link.ts';
import { must } from '../rig/process.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test.beforeEach(async ({ site, lifeboat }) => {
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
  await addFilm(lifeboat, site);
});

test('the window follows the command line, and the age ticks', async ({ page, lifeboat }) => {
  await expect(page.getByRole('article')).toContainText('No copy yet');
  await lifeboat.must('sync');
  await expect(page.getByRole('article')).toContainText('Good copy');
  await expect(page.getByRole('timer')).not.toHaveText(
    (await page.getByRole('timer').textContent()) as string,
  );
});

test('a hostile file name is shown as text', async ({ page, site, lifeboat }) => {
  const markup = '<img src=x onerror=document.title=1>';
  const name = `${markup}\u202e\n${'long'.repeat(45)}`;
  fs.writeFileSync(site.at('tree', name), 'content');
  await lifeboat.must('sync');
  fs.rmSync(site.at('film', 'current', name));

  await lifeboat.run('verify', 'film');
  const card = page.getByRole('article');
  // The warning of an edit by hand may list the file too.
  const problem = card.getByRole('listitem').filter({ hasText: 'Missing' });
  await expect(problem).toContainText(`${markup}\\u202e\\x0along`);
  await expect(card.locator('img')).toHaveCount(0);
  await expectSound(page);
});

test('a sync shows its progress, outlives a reload, and is cancelled from the keyboard', async ({
  page,
  site,
}) => {
  fs.writeFileSync(site.at('tree', 'plate.exr'), randomBytes(64_000_000));
  site.link.shape = LINKS.dsl;
  const card = page.getByRole('article');
  await button(page, 'Sync now').press('Enter');
  await expect(card).toContainText(/of 64\.0 MB.*B\/s.*left/s);
  await expect(button(page, 'Cancel')).toBeFocused();

  await page.reload();
  await expect(card.getByRole('progressbar')).toBeVisible();
  await button(page, 'Cancel').press('Enter');
  await expect(button(page, 'Sync now')).toBeFocused();
  await expect(card).not.toContainText('Good copy');
  await expect(card.getByRole('alert')).toHaveCount(0);

  site.link.shape = LINKS.open;
  await page.keyboard.press('Enter');
  await expect(card).toContainText('Good copy');
});

test('a pause stops a sync and freezes the mirror, and resuming fetches only the rest', async ({
  page,
  site,
  lifeboat,
}) => {
  const size = 24_000_000;
  fs.writeFileSync(site.at('tree', 'plate.exr'), randomBytes(size));
  site.link.after(size / 2, () => (site.link.shape = LINKS.isdn));
  site.link.shape = { ...LINKS.open, down: 80e6 };
  const card = page.getByRole('article');
  await button(page, 'Sync now').click();
  await expect(card).toContainText(/crossed the link, for [12]\d\.\d MB of changed files/);
  await expect(card).toContainText('plate.exr');
  await button(page, 'Pause').click();
  await expect(button(page, 'Resume')).toBeVisible();
  await expect(card).toContainText('Syncing is paused');
  await expect(card.getByRole('alert')).toHaveCount(0);
  expect((await lifeboat.json('sync', 'film')).body.error.code).toBe('paused');

  site.link.shape = LINKS.open;
  await button(page, 'Resume').click();
  await expect(card).toContainText('Good copy');
  expect((await lifeboat.json('status')).body.mirrors[0].lastSync.wireBytes).toBeLessThan(size * 0.75);
});

test('a sync on the command line shows its progress, and can be cancelled from the window', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.writeFileSync(site.at('tree', 'plate.exr'), randomBytes(64_000_000));
  site.link.shape = LINKS.dsl;
  const card = page.getByRole('article');
  const sync = lifeboat.start('sync', 'film', '--json');
  await expect(card).toContainText(/Started on the command line.*of 64\.0 MB/s);
  await button(page, 'Cancel').click();
  expect(JSON.parse((await sync.done).stdout).error.code).toBe('cancelled');

  const killed = lifeboat.start('sync', 'film');
  await expect(card).toContainText(/Copying.*Started on the command line/s);
  killed.child.kill('SIGKILL');
  await expect(button(page, 'Sync now')).toBeVisible();
});

test('a path that cannot be read is left out with one button', async ({ page, site }) => {
  fs.writeFileSync(site.at('tree', 'budget[1].xlsx'), 'private', { mode: 0 });
  const card = page.getByRole('article');
  await button(page, 'Sync now').click();
  await expect(card).toContainText('1 path could not be copied');
  await button(page, 'Leave out').click();
  await expect(card).toContainText('Good copy');
});

test('what a sync left out is listed', async ({ page, site }) => {
  await must('mkfifo', [site.at('tree', 'render.pipe')]);
  await button(page, 'Sync now').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'render.pipe' })).toContainText('pipe or device');
});

test('a failed sync is shown on a copy that is still good', async ({ page, site, lifeboat }) => {
  await lifeboat.must('sync');
  site.link.close();
  await button(page, 'Sync now').click();
  await expect(page.getByRole('alert')).toContainText('The last sync failed');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Your mirror needs attention');
  await expectSound(page);
});

test('a service that freezes or dies never leaves a mirror looking healthy', async ({
  page,
  lifeboat,
  serving,
}) => {
  const card = page.getByRole('article');
  await lifeboat.must('sync');
  await expect(card).toContainText('Good copy');

  serving.child.kill('SIGSTOP');
  await expect(card).toContainText('Unknown');
  serving.child.kill('SIGCONT');
  await expect(card).toContainText('Good copy');

  await serving.stop('SIGKILL');
  await expect(page.getByRole('alert')).toContainText('not answering');
  await expect(page.locator('[data-tone="good"]')).toHaveCount(0);
  await expect(button(page, 'Sync now')).toBeDisabled();
  await expectSound(page);
});

test('a long name leaves the card’s buttons side by side', async ({ page, site, lifeboat }) => {
  const name = 'the-feature-film-with-a-very-long-working-title';
  await lifeboat.must(
    'add',
    name,
    `studio:${site.tree}`,
    site.at('long'),
    '--ssh-config',
    site.sshConfig,
    '--every',
    'never',
  );
  await page.setViewportSize({ width: 800, height: 780 });
  const buttons = page.getByRole('article', { name }).getByRole('button');
  await expect(buttons).toHaveText(['Pause', 'Sync now']);
  const tops = await buttons.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().top));
  expect(new Set(tops).size).toBe(1);
});
