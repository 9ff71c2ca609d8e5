import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { freePort } from '../rig/sshd.ts';
import { dice, write } from '../rig/trees.ts';
import { startAskingServer } from '../ssh/asking-server.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

async function beginAdding(page: Page, site: Site) {
  await button(page, 'Add a mirror').click();
  await page.getByText('More options').click();
  await page.getByLabel('SSH configuration file').fill(site.sshConfig);
}

async function goToFolder(page: Page, path: string) {
  await expect(page.getByRole('group', { name: 'Folders here' })).toContainText('here.');
  await page.getByLabel('Folder on the server').fill(path);
}

async function chooseFolder(page: Page, path: string) {
  await goToFolder(page, path);
  await button(page, 'Mirror this folder').click();
  await expect(page.getByText('will be copied')).toBeVisible();
}

async function placeCopy(page: Page, site: Site) {
  await button(page, 'Continue').click();
  await page.getByLabel('Name').fill('film');
  await page.getByLabel('Folder on this computer').fill(site.at('film'));
}

test('the flow leads from an unknown server to a good copy of what was chosen', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.writeFileSync(site.at('known_hosts'), '');
  write(site.tree, 'shots/010/plate.exr', dice(1).bytes(400_000));
  write(site.tree, 'shots/cache/smoke.vdb', dice(2).bytes(600_000));
  write(site.tree, '<b>cut.edl', 'final');
  write(site.tree, 'scratch.tmp', 'scratch');
  const { stdout } = await must('ssh-keygen', ['-lf', site.at('host_key.pub')]);

  await beginAdding(page, site);
  await button(page, 'studio').click();
  await expect(page.getByRole('alert')).toContainText(stdout.split(' ')[1] as string);
  await expectSound(page);
  await button(page, 'It matches: trust this server').click();

  await goToFolder(page, site.at());
  await page.keyboard.press('Enter');
  await button(page, 'tree').click();
  await expect(page.getByLabel('Folder on the server')).toHaveValue(site.tree);
  await expectSound(page);
  await button(page, 'Mirror this folder').click();

  await expect(page.getByText('1.0 MB in 4 files')).toBeVisible();
  await expect(page.getByRole('checkbox', { name: '<b>cut.edl' })).toBeChecked();
  await button(page, 'Inside shots').click();
  await page.getByRole('checkbox', { name: 'cache' }).press('Space');
  await page.getByLabel('Also leave out').fill('*.tmp\n\n');
  await expect(page.getByText('400 kB in 2 files')).toBeVisible();
  await expect(page.getByRole('checkbox', { name: 'scratch.tmp by a pattern' })).toBeDisabled();
  await expectSound(page);

  await placeCopy(page, site);
  await page.getByLabel('Schedule').selectOption('Every day');
  await button(page, 'Continue').click();
  await expect(page.getByText(/measured at .*B\/s/)).toBeVisible();
  await expect(page.getByRole('main')).toContainText(
    /To copy 400 kB 2 files\s*Free on that disk .* to spare/,
  );
  expect(fs.existsSync(site.at('film'))).toBe(false);
  await expectSound(page);

  await button(page, 'Start the first sync').click();
  await expect(page.getByRole('article', { name: 'film' })).toContainText('Good copy');
  expect(fs.readdirSync(site.at('film', 'current'), { recursive: true }).sort()).toEqual([
    '<b>cut.edl',
    'shots',
    'shots/010',
    'shots/010/plate.exr',
  ]);
  expect((await lifeboat.json('set', 'film')).body.settings).toMatchObject({
    everySeconds: 86_400,
    excludes: ['*.tmp', '/shots/cache/'],
  });
});

test('each mistake is shown at its own field, and changes nothing', async ({ page, site, lifeboat }) => {
  async function expectRefusal(label: string, typed: string, action: string, words: RegExp) {
    await page.getByLabel(label, { exact: true }).fill(typed);
    await button(page, action).click();
    await expect(page.getByLabel(label, { exact: true })).toHaveAttribute('aria-invalid', 'true');
    await expect(page.getByLabel(label, { exact: true })).toHaveAccessibleDescription(words);
    await expect(page.getByLabel(label, { exact: true })).toBeFocused();
  }

  await beginAdding(page, site);
  await expectRefusal('Server', `127.0.0.1:${await freePort()}`, 'Connect', /127\.0\.0\.1/);
  await button(page, 'studio').click();
  await goToFolder(page, '');
  await expectRefusal('Folder on the server', site.at('nowhere'), 'Mirror this folder', /nowhere/);
  await chooseFolder(page, site.tree);
  await expectRefusal('Also leave out', './cache', 'Continue', /starts with a dot folder/);
  await page.getByLabel('Also leave out').clear();
  await placeCopy(page, site);
  await expectRefusal('Folder on this computer', 'film', 'Continue', /not a full path/);
  await expectRefusal('Folder on this computer', site.at(), 'Continue', /already holds other files/);
  await expectRefusal('Name', '/film', 'Continue', /cannot name a mirror/);
  await expectSound(page);

  expect((await lifeboat.json('status')).body.mirrors).toEqual([]);
  expect(fs.existsSync(site.at('film'))).toBe(false);
});

test('a one-time code is asked once for the flow and the first sync, and leaving signs out', async ({
  page,
  site,
}) => {
  const server = await startAskingServer(site, ['publickey', 'keyboard-interactive']);
  write(site.tree, 'cut.edl', 'final');
  async function signIn() {
    await beginAdding(page, site);
    await button(page, 'asking').click();
    await page.getByLabel('Verification code').fill('246810');
    await page.keyboard.press('Enter');
    await chooseFolder(page, site.tree);
  }

  try {
    await signIn();
    await button(page, 'Cancel').click();
    await expect.poll(() => server.seen.connections.size).toBe(0);

    await signIn();
    await placeCopy(page, site);
    await button(page, 'Continue').click();
    await button(page, 'Start the first sync').click();
    await expect(page.getByRole('article', { name: 'film' })).toContainText('Good copy');
    await expect.poll(() => server.seen.connections.size).toBe(0);
    expect(server.seen.signIns).toBe(2);
  } finally {
    server.close();
  }
});

test('a mirror from another computer is opened under its name', async ({ page, site }) => {
  const elsewhere = lifeboatAt(site, 'elsewhere');
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
  await addFilm(elsewhere, site);
  await elsewhere.must('sync');

  await page.getByRole('link', { name: 'Open an existing mirror' }).click();
  await page.getByLabel('The mirror’s folder').fill(site.at('film'));
  await expectSound(page);
  await button(page, 'Open').click();
  await expect(page.getByRole('article', { name: 'film' })).toContainText('Good copy');
});
