import fs from 'node:fs';
import { expect } from '@playwright/test';
import { addFilm, button, expectSound, test } from './fixtures.ts';
import { openTab, put } from './history.ts';

test('a wipe is held and mapped; the copy is kept, and then the change is accepted', async ({
  page,
  site,
  lifeboat,
}) => {
  for (const [folder, count] of Object.entries({ 'shots/reel-1': 20, 'shots/reel-2': 60, sound: 20 })) {
    fs.mkdirSync(site.at('tree', folder), { recursive: true });
    for (let index = 0; index < count; index++)
      fs.writeFileSync(site.at('tree', folder, `${index}.dat`), `${folder} ${index}`);
  }
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'shots/reel-2'), { recursive: true });
  const inCopy = () => fs.existsSync(site.at('film', 'current', 'shots/reel-2/0.dat'));

  await expect(page.getByRole('article')).toContainText('Good copy');
  await button(page, 'Sync now').click();
  await expect(page.getByRole('article')).toContainText('1 day held');
  await expect(page.getByRole('article')).not.toContainText('lifeboat ');
  await button(page, 'Review the hold').click();
  await expect(page.getByRole('img', { name: 'Map of the copy: 60 of 100 lost' })).toContainText(
    /reel-2\s+60 of 60 lost/,
  );
  await expect(page.getByRole('row', { name: /^sound/ })).toContainText('0 of 20');
  await button(page, 'shots').press('Enter');
  await expect(page.getByRole('row', { name: /^reel-2/ })).toContainText('100%');
  await expect(page.getByText('60 files missing from the server')).toBeVisible();

  await button(page, 'Keep my copy').click();
  await expect(button(page, 'Browse the files')).toBeVisible();
  await button(page, 'Check again').click();
  await expect(page.getByText('still held')).toBeVisible();
  await page.reload();
  await expect(button(page, 'Browse the files')).toBeVisible();

  await button(page, 'Accept the change…').press('Enter');
  await expect(page.getByLabel('Type film to confirm')).toHaveAccessibleDescription(/removes 60 files/);
  await page.keyboard.type('yes\n');
  await expect(button(page, 'Accept the change')).toBeDisabled();
  await expectSound(page);
  expect(inCopy()).toBe(true);

  await page.getByLabel('Type film to confirm').fill('film');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('This mirror is not held');
  expect(inCopy()).toBe(false);
  expect((await lifeboat.must('history', 'film', '--json')).stdout).toContain('Pinned by hand');
});

test('a hold over installed packages alone is ended by no longer guarding them', async ({
  page,
  site,
  lifeboat,
}) => {
  for (const name of ['main', ...[1, 2, 3, 4, 5].map((index) => `node_modules/${index}`)])
    put(site, name, name);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'node_modules'), { recursive: true });
  await button(page, 'Sync now').click();
  await button(page, 'Review the hold').click();
  await button(page, 'Stop guarding it').click();
  await expect(page.getByRole('alert')).toContainText('This mirror is not held');

  // As in half a laptop's screen, or at twice the zoom.
  await page.setViewportSize({ width: 400, height: 780 });
  for (const tab of ['activity', 'files', 'verify', 'settings']) {
    await openTab(page, tab);
    await expect(page.locator('main .panel').first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBeLessThanOrEqual(400);
  }
  await page.getByRole('link', { name: 'Mirrors', exact: true }).click();
  await expect(button(page, 'Sync now')).toBeInViewport({ ratio: 1 });
});
