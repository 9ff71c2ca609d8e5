import fs from 'node:fs';
import { expect } from '@playwright/test';
import { dice, film, write } from '../rig/trees.ts';
import { addFilm, expectSound, test } from './fixtures.ts';

test('a wipe on the server is announced while it goes on', async ({ page, site, lifeboat }) => {
  const names = film(site.tree, dice('wipe'), 2000);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync', 'film');
  await lifeboat.must('set', 'film', 'live-watch=on');
  await expect(page.getByText('Live watch sees changes on the server as they happen.')).toBeVisible();

  const wipe = (count) => names.splice(0, count).forEach((name) => fs.rmSync(`${site.tree}/${name}`));
  wipe(300);
  // For as long as this goes on, no sync is asked for, and so no hold takes the alarm's place.
  const wiping = setInterval(() => wipe(2), 500);
  try {
    const alarm = page.getByRole('alert').filter({ hasText: 'Mass deletion on the server' });
    await expect(alarm).toContainText(/\d+ files gone so far. Your copy is untouched/);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Files are vanishing from the server');
    await expect(alarm).toContainText('seq0/shot0/anim/');
    await expectSound(page);
    await page.getByRole('link', { name: 'Activity' }).click();
    await expect(page.getByRole('link', { name: 'Files are vanishing from the server' })).toBeVisible();
  } finally {
    clearInterval(wiping);
  }
});

test('an edit by hand is announced, until a sync has set it aside', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  const names = film(site.tree, dice('edit'), 50);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync', 'film');
  const watches = async () =>
    (await (await page.request.post(`${serving.address}calls/overview`, { data: {} })).json()).value.watches;
  await expect.poll(watches).toMatchObject({ film: { localWatch: { folders: 5 } } });

  write(site.at('film/current'), names[0], 'my own version');
  write(site.at('film/current'), '<b>notes.txt', 'to do');
  const warning = page.getByRole('alert').filter({ hasText: 'This copy was edited by hand' });
  await expect(warning.getByRole('listitem')).toHaveText(['<b>notes.txt', names[0]]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Your mirror needs attention');
  await expectSound(page);

  await lifeboat.must('sync', 'film');
  await expect(warning).toBeHidden();
});
