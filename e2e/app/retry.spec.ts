import fs from 'node:fs';
import { expect } from '@playwright/test';
import { must } from '../rig/process.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test.beforeEach(async ({ site, lifeboat }) => {
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
});

test('a retry that is waiting says so, and can be tried at once', async ({ page, site, lifeboat }) => {
  const card = page.getByRole('article');
  fs.renameSync(site.tree, site.at('away'));
  await lifeboat.run('sync', 'film');
  await lifeboat.must('set', 'film', 'every=1d');
  await expect(card.getByRole('alert')).toContainText(/The last sync failed.*Waiting to try again in/s);
  await button(page, 'Try now').click();
  await expect(card).toContainText(/retry [2-9]/);

  fs.renameSync(site.at('away'), site.tree);
  await lifeboat.must('sync', 'film');
  await expect(button(page, 'Sync now')).toBeVisible();
  await expect(card.getByRole('alert')).toHaveCount(0);
});

test('the schedule asks for no secret, and waits for its owner to sign in', async ({
  page,
  site,
  lifeboat,
}) => {
  const card = page.getByRole('article');
  await must('ssh-keygen', ['-q', '-p', '-P', '', '-N', 'open sesame', '-f', site.at('user_key')]);
  await lifeboat.must('set', 'film', 'every=1s');
  await expect(card.getByRole('alert')).toContainText('Sign-in needed');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Your mirror needs attention');
  await expect(card).toContainText('for you to sign in');
  await expect(card).not.toContainText('Waiting to try again');
  await expect(card).not.toContainText('nobody is here');
  await card.getByRole('link', { name: 'Files' }).click();
  await expect(page.getByRole('link', { name: 'Sign-in needed' })).toBeVisible();
  await expectSound(page);
  await page.getByRole('link', { name: 'Sign-in needed' }).press('Enter');

  await lifeboat.must('set', 'film', 'every=1d');
  fs.writeFileSync(site.at('tree', 'notes.txt'), 'new');
  await button(page, 'Sign in').press('Enter');
  await expect(page.getByRole('dialog').locator('input').first()).toBeFocused();
  await page.keyboard.type('open sesame\n');
  await expect(card).toContainText('1 added');
  await expect(card.getByRole('alert')).toHaveCount(0);
});
