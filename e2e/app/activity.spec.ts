import fs from 'node:fs';
import { expect } from '@playwright/test';
import { addFilm, expectSound, test } from './fixtures.ts';
import { HOSTILE, HOSTILE_SHOWN, list, openTab, put, row } from './history.ts';

test('each run is listed, down to its paths', async ({ page, site, lifeboat }) => {
  for (const name of ['cut.edl', 'gone.txt', 'shot.scn']) put(site, name, `first ${name}`);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  put(site, 'cut.edl', 'the second cut');
  put(site, HOSTILE, 'new');
  fs.rmSync(site.at('tree', 'gone.txt'));
  fs.renameSync(site.at('tree', 'shot.scn'), site.at('tree', 'take.scn'));
  for (let count = 0; count < 3; count++) await lifeboat.must('sync');
  await lifeboat.must('verify', 'film');
  await lifeboat.must('drill', 'film');
  fs.renameSync(site.tree, site.at('away'));
  fs.mkdirSync(site.tree);
  await lifeboat.run('sync');
  await openTab(page, 'activity');
  await expect(row(page, 'Runs', 'Sync held')).toBeVisible();

  site.link.close();
  await lifeboat.run('verify', 'film', '--source');
  await lifeboat.run('sync');
  await expect(row(page, 'Runs', '')).toHaveText([
    /Sync failed/,
    /Verify failed/,
    /Sync held/,
    /Drill passed/,
    /Verified, no problems/,
    /Nothing changed, 2 times/,
    /1 added, 1 changed, 1 moved, 1 removed/,
    /3 added/,
  ]);
  for (const key of ['End', 'ArrowUp']) await list(page, 'Runs').press(key);
  const paths = row(page, 'Changed paths', '');
  await expect(paths).toContainText([
    HOSTILE_SHOWN,
    /Changed\s*cut/,
    /Removed\s*gone/,
    /Moved\s*take.scn\s*from shot/,
  ]);
  await expect(page.locator('main img')).toHaveCount(0);

  await expect(page.getByRole('img', { name: /^Size of the tree/ })).toHaveAccessibleName(/31 B now/);
  await page.getByText('Show as a table').press('Enter');
  await expect(page.getByRole('row').last()).toContainText('31 B');
  await expectSound(page);

  await page.getByLabel('Kind of change').selectOption('removed');
  await expect(paths).toHaveText([/gone.txt/]);
  for (const key of ['ArrowDown', 'Enter']) await list(page, 'Changed paths').press(key);
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('first gone.txt');
});
