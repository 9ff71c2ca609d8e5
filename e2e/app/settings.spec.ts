import fs from 'node:fs';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import { GROUPS } from '../../renderer/settings/fields.ts';
import { must, run } from '../rig/process.ts';
import { dice, write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

const openSettings = (page: Page, name = 'film') =>
  page.evaluate((hash) => (location.hash = hash), `#/mirror/${name}/settings`);

test('all that the command line sets is here, and mistakes are shown at their fields', async ({
  page,
  site,
  lifeboat,
}) => {
  await addFilm(lifeboat, site, '--every', 'never');
  const shown = async () => (await lifeboat.must('set', 'film')).stdout;
  const before = await shown();
  const keys = GROUPS.flatMap(({ fields }) => fields.map(({ key }) => key));
  expect(keys.sort()).toEqual(
    [...(before.match(/^[^=\n]+(?==)/gm) ?? []), 'excludes', 'scratch', 'priority'].sort(),
  );

  await openSettings(page);
  await page.getByLabel('Stale after').fill('soon');
  await page.getByLabel('Webhook').fill('ftp://127.0.0.1/');
  await page.getByLabel('Scratch').fill('/renders/');
  await page.getByText('Show the limits').click();
  await page.getByLabel('Many files gone: share').fill('200%');
  await page.getByText('Show the limits').click();
  await button(page, 'Save').click();
  await expect(page.getByLabel('Stale after')).toBeFocused();
  await expect(page.getByLabel('Stale after')).toHaveAccessibleDescription(/write it like 48h/);
  await expect(page.getByLabel('Webhook')).toHaveAccessibleDescription(/must start with http/);
  await expect(page.getByText('up to 100%')).toBeVisible();
  expect(await shown()).toBe(before);
  await expectSound(page);

  await lifeboat.must('set', 'film', 'keep.daily-days=7');
  await page.getByLabel('Webhook').clear();
  await page.getByLabel('Many files gone: share').fill('25%');
  await page.getByLabel('Stale after').fill('72 hours');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Saved.')).toBeVisible();
  await expect(page.getByLabel('Stale after')).toHaveValue('3d');
  expect((await lifeboat.json('set', 'film')).body.settings).toMatchObject({
    staleAfterSeconds: 3 * 86_400,
    scratch: ['/renders/'],
    guard: { goneShare: 0.25 },
    retention: { dailyDays: 7 },
  });
});

test('what is left out can be freed, and a mirror paused and removed with its files kept', async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'cut.edl', 'final');
  write(site.tree, 'cache/smoke.vdb', dice(1).bytes(500_000));
  await addFilm(lifeboat, site, '--every', 'never');
  await lifeboat.must('sync');

  await openSettings(page);
  await page.getByLabel('Leave out').fill('/cache/');
  await button(page, 'Save').click();
  await expect(page.getByText('still holds 1 file (500 kB)')).toBeVisible();
  await button(page, 'Sync now').click();
  await button(page, 'Free the space of what is left out…').click();
  await expect(button(page, 'Keep it')).toBeFocused();
  await button(page, 'Delete those versions').click();
  await expect(page.getByText('History went from 500 kB to 0 B')).toBeVisible();

  await button(page, 'Pause syncing').click();
  await expect(button(page, 'Resume syncing')).toBeVisible();
  expect((await lifeboat.json('status')).body.mirrors[0].paused).toBe(true);

  fs.renameSync(site.at('film'), site.at('unplugged'));
  await page.reload();
  await expect(page.getByText('The settings cannot be read just now')).toBeVisible();
  await button(page, 'Remove this mirror…').click();
  await expectSound(page);
  await button(page, 'Remove, and keep the files').click();
  await expect(button(page, 'Add a mirror')).toBeVisible();
  expect((await lifeboat.json('status')).body.mirrors).toEqual([]);
  expect(fs.readdirSync(site.at('unplugged', 'current'))).toEqual(['cut.edl']);
});

test('a passphrase is asked in the window, serves the schedule, and is dropped once refused', async ({
  page,
  site,
  lifeboat,
}) => {
  const relock = (from: string, to: string) =>
    must('ssh-keygen', ['-p', '-a', '1', '-P', from, '-N', to, '-f', site.at('user_key')]);
  const lastSync = async () => (await lifeboat.json('status')).body.mirrors[0].lastSync;
  write(site.tree, 'cut.edl', 'final');
  await addFilm(lifeboat, site, '--every', 'never');
  await lifeboat.must('sync');
  await relock('', 'open sesame');

  await button(page, 'Sync now').click();
  const field = page.getByLabel('Passphrase for');
  await field.fill('wrong');
  await page.keyboard.press('Enter');
  await expect(field).toHaveAccessibleDescription(/not accepted/);
  await expect(field).toBeFocused();
  await expectSound(page);
  await field.fill('open sesame');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(button(page, 'Sync now')).toBeEnabled();

  write(site.tree, 'later.edl', 'later');
  await lifeboat.must('set', 'film', 'every=2s');
  await expect
    .poll(() => fs.existsSync(site.at('film', 'current', 'later.edl')), { timeout: 60_000 })
    .toBe(true);
  await openSettings(page);
  await expect(page.getByText('keeps 1 secret in memory')).toBeVisible();
  expect((await run('grep', ['-r', 'open sesame', site.at('settings'), site.at('film')])).stdout).toBe('');

  await relock('open sesame', 'another');
  await expect.poll(async () => (await lastSync()).error?.code, { timeout: 60_000 }).toBe('sign-in-needed');
  await expect(page.getByText('secret in memory')).toBeHidden();
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('the practice mirror can be removed, and begun again', async ({ page }) => {
  const begin = page.getByRole('button', { name: /practice studio/ });
  await begin.click();
  await expect(page.getByRole('article', { name: 'practice' })).toContainText('Good copy');
  await openSettings(page, 'practice');
  await button(page, 'Remove this mirror…').click();
  await button(page, 'Remove, and keep the files').click();
  await begin.click();
  await expect(page.getByRole('article', { name: 'practice' })).toContainText('Good copy');
});

test("what an overwrite saved can be freed, and a mirror's namesake opens under another name", async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'a', 'ours');
  await addFilm(lifeboat, site, '--every', 'never');
  await lifeboat.must('sync');
  const theirs = write(site.at('elsewhere'), 'a', 'theirs');
  await lifeboat.must('restore', 'film', path.dirname(theirs), '--overwrite', '--yes');
  await openSettings(page);
  await button(page, 'Free what a recovery replaced (r1, 6 B)…').click();
  await button(page, 'Delete r1').click();
  await expect(page.getByText('History went from')).toBeVisible();
  expect(fs.readdirSync(site.at('film', '.lifeboat/replaced/r1'))).toEqual([]);

  await lifeboat.must('remove', 'film');
  await lifeboat.must(
    'add',
    'film',
    `studio:${site.tree}`,
    site.at('second'),
    '--ssh-config',
    site.sshConfig,
  );
  await page.evaluate(() => (location.hash = '#/open'));
  await page.getByLabel('The mirror’s folder').fill(site.at('film'));
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('A name for it here')).toHaveAccessibleDescription(
    /give this one a new name\.$/,
  );
  await page.getByLabel('A name for it here').fill('older');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article')).toHaveCount(2);
});
