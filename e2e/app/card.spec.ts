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

  await button(page, 'Verify').click();
  const card = page.getByRole('article');
  await expect(card.getByRole('listitem').filter({ hasText: `${markup}\\u202e\\x0along` })).toContainText(
    'Missing',
  );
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
