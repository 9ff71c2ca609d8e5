import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { write } from '../rig/trees.ts';
import { addFilm, button, expectSound } from './fixtures.ts';
import { setPolicy, test } from './managed.ts';

const follow = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).click();

test.use({ permissions: ['clipboard-read'] });

test('locks, a pause, a ban and a mistake in the policy each show as the file changes', async ({
  page,
  site,
  lifeboat,
}) => {
  setPolicy(site, {
    film: ['stale_after = "3d"', 'exclude = ["*.tmp"]', 'locked = ["stale_after", "exclude"]'],
  });
  await follow(page, 'Settings');
  const managed = page.getByRole('group', { name: 'Managed' });
  await expect(managed).toContainText(['Stale after', 'Leave out', 'Folder on the server']);
  await expect(managed.getByLabel('Stale after')).toHaveValue('3d');
  await expect(page.getByLabel('Stale after')).toBeDisabled();
  await expect(page.getByLabel('Leave out')).toBeDisabled();
  await expect(button(page, 'Remove this mirror…')).toBeHidden();
  await page.getByLabel('Speed limit').fill('9M');
  await page.getByLabel('Monthly data budget').fill('5GB');
  await expectSound(page);

  const film = ['limit = "500K"', 'locked = ["limit"]'];
  setPolicy(site, { film });
  await expect(managed.getByLabel('Speed limit')).toHaveValue('500K');
  await expect(page.getByLabel('Stale after')).toBeEnabled();
  await expect(page.getByText('1 change not saved yet')).toBeVisible();
  await button(page, 'Save').click();
  await expect(page.getByText('Saved.')).toBeVisible();
  expect((await lifeboat.must('set', 'film')).stdout).toMatch(/^limit=500K$.*^budget=5GB$/ms);
  setPolicy(site, { film: ['limit = "700K"', 'locked = ["limit"]'] });
  await expect(managed.getByLabel('Speed limit')).toHaveValue('700K');

  setPolicy(site, { top: ['paused = true', 'allow_other_mirrors = false'], film });
  await expect(page.getByText('has paused every mirror')).toBeVisible();
  await expect(page.getByRole('button', { name: /(Resume|Pause) syncing/ })).toBeHidden();
  await follow(page, 'All mirrors');
  await expect(button(page, 'Stopped by policy')).toBeDisabled();
  await expect(page.getByText('has paused every mirror').first()).toBeVisible();
  await button(page, 'Add a mirror').click();
  await expect(page.getByText('allows only those that it lists')).toBeVisible();

  setPolicy(site, { top: ['pased = false'], film });
  await follow(page, 'Mirrors');
  await expect(page.getByRole('alert')).toContainText(/not wholly in force.*line 4.*paused/s);
  await expect(page.getByRole('alert')).not.toContainText('\\x0a');
  await expect(button(page, 'Stopped by policy')).toBeVisible();
  await expectSound(page);
  setPolicy(site, { film });
  await expect(button(page, 'Sync now')).toBeEnabled();
  await expect(page.getByText('not wholly in force')).toBeHidden();
});

test('a cloud folder, a failure to report, the disk and the public key are all in sight', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.rmdirSync(site.at('fleet'));
  fs.writeFileSync(site.at('fleet'), 'not a folder');
  setPolicy(site, {});
  write(site.at('Dropbox'), '.dropbox', '');
  await lifeboat.must(
    'add',
    'film',
    `studio:${site.tree}`,
    site.at('Dropbox', 'film'),
    '--ssh-config',
    site.sshConfig,
  );
  await lifeboat.must('sync', 'film');
  await expect(page.getByText('The copy is in a cloud-synced folder')).toBeVisible();
  await expect(page.getByText('could not report to the fleet')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Your copy is good' })).toBeVisible();
  const { state } = (await lifeboat.json('status')).body.mirrors[0].encryption;
  const words = { encrypted: 'Encrypted disk', plain: 'Disk not encrypted', unknown: 'Encryption unknown' };
  await expect(page.getByText(words[state as keyof typeof words])).toBeVisible();

  await follow(page, 'This computer');
  await button(page, 'Make a key').click();
  await button(page, 'Copy the key').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    (await lifeboat.must('key', 'show')).stdout.trim(),
  );
  await expect(page.getByText('No report has arrived yet')).toBeVisible();
  await expectSound(page);
});

test('retiring needs its words typed, more of them under a hold, and tells the fleet', async ({
  page,
  site,
  lifeboat,
}) => {
  setPolicy(site, {});
  for (let index = 0; index < 60; index++) write(site.tree, `shots/${index}.exr`, `plate ${index}`);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync', 'film');
  await follow(page, 'Settings');
  await button(page, 'Retire this copy…').dblclick();
  await expect(page.getByText('60 files')).toBeVisible();
  const words = page.getByLabel(/to confirm/);
  await words.fill('film');
  await words.press('Enter');
  await expect(button(page, 'Erase it')).toBeDisabled();
  await words.fill('erase film');
  await expect(button(page, 'Erase it')).toBeEnabled();

  fs.rmSync(`${site.tree}/shots`, { recursive: true });
  write(site.tree, 'README', 'gone');
  expect((await lifeboat.run('sync', 'film')).code).toBe(3);
  await expect(page.getByText('may be the only good copy')).toBeVisible();
  await expect(button(page, 'Erase it')).toBeDisabled();
  await expectSound(page);
  expect(fs.readdirSync(site.at('film', 'current', 'shots'))).toHaveLength(60);

  fs.renameSync(site.at('fleet'), site.at('away'));
  fs.writeFileSync(site.at('fleet'), 'not a folder');
  await words.fill('erase film though held');
  await button(page, 'Erase it').click();
  await expect(page.getByText('film is erased, but the fleet still counts it')).toBeVisible();
  expect(fs.existsSync(site.at('film'))).toBe(false);
  fs.rmSync(site.at('fleet'));
  fs.renameSync(site.at('away'), site.at('fleet'));
  await button(page, 'Tell the fleet again').click();
  await expect(page.getByText('The fleet was told.')).toBeVisible();
  await follow(page, 'Fleet');
  await expect(page.getByRole('row', { name: /here/ })).toContainText('Retired');
  await expect(page.getByText('Nobody has one')).toBeVisible();

  setPolicy(site, { film: [] });
  await follow(page, 'Mirrors');
  await expect(page.getByText('film was retired on this computer')).toBeVisible();
  expect((await lifeboat.run('status')).stdout).toContain('lifeboat retire film --forget');
  await button(page, 'Copy film again').click();
  await expect(button(page, 'Sync now')).toBeVisible();
  await expect(page.getByText('film is erased')).toBeHidden();
});
