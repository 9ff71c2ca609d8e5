// States that cut across a mirror's tabs.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { LINKS } from '../rig/link.ts';
import { write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

const openTab = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).click();

test.beforeEach(async ({ site, lifeboat }) => {
  write(site.tree, 'cut.edl', 'final');
  for (let index = 0; index < 80; index++) write(site.tree, `shots/${index}.dat`, `shot ${index}`);
  await addFilm(lifeboat, site);
});

test('with its disk away no tab guesses, and the hold is back with the disk', async ({
  page,
  site,
  lifeboat,
}) => {
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await lifeboat.run('sync');
  await button(page, 'Review the hold').click();
  await expect(button(page, 'Keep my copy')).toBeVisible();

  fs.renameSync(site.at('film'), site.at('unplugged'));
  for (const tab of ['Held', 'Activity', 'Files', 'Verify']) {
    await openTab(page, tab);
    await expect(button(page, 'Find its folder')).toBeVisible();
    await expect(page.getByRole('main')).not.toContainText(/not held|Never|lifeboat open/);
  }
  await expectSound(page);
  await openTab(page, 'Settings');
  await expect(button(page, 'Remove this mirror…')).toBeVisible();
  await expect(page.getByRole('main')).toContainText('use “Open existing”');

  fs.renameSync(site.at('unplugged'), site.at('film'));
  await openTab(page, 'Held');
  await expect(button(page, 'Keep my copy')).toBeVisible();
});

test('held and paused, the copy can be kept and restored, but the server is left alone', async ({
  page,
  site,
  lifeboat,
}) => {
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await lifeboat.run('sync');
  await lifeboat.must('pause', 'film');
  await button(page, 'Review the hold').click();
  await expect(page.getByRole('link', { name: 'Syncing is paused' })).toBeVisible();
  await expect(button(page, 'Check again')).toBeDisabled();
  await expect(button(page, 'Accept the change…')).toBeDisabled();

  await button(page, 'Keep my copy').press('Enter');
  await button(page, 'Browse the files').press('Enter');
  await button(page, 'Restore…').press('Enter');
  await page.getByRole('dialog').getByRole('textbox').fill(site.at('rescued'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('81 files written and checked');
  expect(fs.readFileSync(site.at('rescued', 'shots/7.dat'), 'utf8')).toBe('shot 7');
});

test('no copy cannot be verified, and a scheduled sync gives way to a click', async ({
  page,
  site,
  lifeboat,
}) => {
  await openTab(page, 'Verify');
  await expect(button(page, 'Verify now')).toBeDisabled();
  await lifeboat.must('sync');

  fs.writeFileSync(site.at('tree', 'plate.exr'), randomBytes(16_000_000));
  site.link.after(1_000_000, () => (site.link.shape = LINKS.isdn));
  site.link.shape = LINKS.dsl;
  await lifeboat.must('set', 'film', 'every=1s');
  await expect(page.getByRole('main')).toContainText('of 16.0 MB');
  await expect(button(page, 'Verify now')).toBeEnabled();
  await button(page, 'Verify now').click();
  await expect(page.getByRole('main')).toContainText('No problems');
  await expect(page.getByRole('alert')).toHaveCount(0);
});
