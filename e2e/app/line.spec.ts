import { expect } from '@playwright/test';
import { dice, write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('limits, quiet hours and a budget are set in the window, and the card shows them', async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'noise', dice(1).bytes(300_000));
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  await lifeboat.must('set', 'film', 'quiet-hours=sat 22-7');
  await page.evaluate(() => (location.hash = '#/mirror/film/settings'));
  const quiet = page.getByRole('group', { name: 'Quiet hours' });
  const timed = page.getByRole('group', { name: 'Limits by time of day' });
  await expect(quiet.getByLabel('Saturday')).toBeChecked();
  await expect(quiet.getByText('Ends the next day.')).toBeVisible();

  await page.getByLabel('Speed limit').fill('1MB');
  await page.getByLabel('Back off when').check();
  await page.getByLabel('Monthly data budget').fill('250kB');
  await quiet.getByLabel('Sunday').check();
  await button(page, 'Add a timed limit').click();
  await timed.getByLabel('Wednesday').uncheck();
  await timed.getByLabel('Until').fill('17:30');
  await timed.getByLabel('Bytes a second').fill('slow');
  await button(page, 'Save').click();
  await expect(timed.getByLabel('Bytes a second')).toBeFocused();
  await expect(timed.getByLabel('Bytes a second')).toHaveAccessibleDescription(/like 500K/);
  await expectSound(page);
  await timed.getByLabel('Bytes a second').fill('200k');
  await button(page, 'Save').click();
  await expect(page.getByText('Saved.')).toBeVisible();
  expect((await lifeboat.must('set', 'film')).stdout).toContain(
    'limit=1MB\nlimit-times=mon-tue,thu-fri 09:00-17:30 200K\nback-off=on\nquiet-hours=sat-sun 22:00-07:00\nbudget=250kB\n',
  );

  await timed.getByRole('button', { name: 'Remove' }).click();
  await button(page, 'Discard').click();
  await timed.getByRole('button', { name: 'Remove' }).click();
  await button(page, 'Save').click();
  await expect(page.getByText('Saved.')).toBeVisible();
  await page.evaluate(() => (location.hash = '#/'));
  const line = page.getByRole('list', { name: 'The line' });
  await expect(line).toContainText(/3\d\d kB of 250 kB used/);
  await expect(line).toContainText('Limited to 1.0 MB/s; backs off');
  await expect(page.getByText('The month’s data budget is spent')).toBeVisible();
  await expectSound(page);
});
