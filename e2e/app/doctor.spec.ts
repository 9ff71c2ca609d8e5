import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { openPamSite, type PamSite } from '../rig/pam.ts';
import type { Site } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';
import { dice, write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test as base } from './fixtures.ts';

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, use) {
    const site = await openPamSite();
    await use(site);
    await site.close();
  },
  async lifeboat({ site, lifeboat }, use) {
    fs.writeFileSync(site.at('policy.toml'), '');
    Object.assign(lifeboat.options.env, { LIFEBOAT_POLICY: site.at('policy.toml') });
    await use(lifeboat);
  },
});

const step = (page: Page, label: string) =>
  page
    .getByRole('list', { name: 'Steps of the test' })
    .getByRole('listitem')
    .filter({ has: page.getByText(label, { exact: true }) });

async function beginAdding(page: Page, site: Site) {
  await button(page, 'Add a mirror').click();
  await page.getByText('More options').click();
  await page.getByLabel('SSH configuration file').fill(site.sshConfig);
  await page.getByLabel('Server', { exact: true }).fill('studio');
}

async function typePassword(page: Page, site: Site) {
  await page
    .getByRole('dialog')
    .getByLabel(/^Password for/)
    .fill((site as PamSite).password);
  await page.keyboard.press('Enter');
}

test('a failed sync leads to the step at fault, and "Sign-in needed" to a key', async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'plate.exr', dice(1).bytes(200_000));
  await addFilm(lifeboat, site);
  fs.renameSync(site.tree, site.at('away'));
  await button(page, 'Sync now').click();
  await button(page, 'Test connection').click();
  await expect(step(page, 'Reading the source')).toContainText(/Failed.*Check the path/s);
  await expect(step(page, 'Sign-in')).toContainText('Fine');
  await expect(step(page, 'Speed')).toContainText('Not run');
  await page.getByText('Support report').click();
  await expect(page.getByLabel('Support report')).toHaveValue(/"code": "source-missing"/);
  await page.getByLabel('Save it in').fill(site.at('nowhere'));
  await button(page, 'Save the report').click();
  await expect(page.getByText(/could not use .*nowhere/)).toBeVisible();
  await page.getByLabel('Save it in').fill(site.at());
  await button(page, 'Save the report').click();
  await expect(page.getByText('Saved as')).toContainText(site.at('lifeboat-report.json'));
  await expect(page.getByLabel('Support report')).toHaveValue(
    fs.readFileSync(site.at('lifeboat-report.json'), 'utf8'),
  );
  await expectSound(page);

  fs.renameSync(site.at('away'), site.tree);
  fs.writeFileSync(site.at('user_key.pub'), '');
  await button(page, 'Test connection').click();
  await expect(step(page, 'Sign-in')).toContainText('Testing…');
  await expect(step(page, 'Host key')).toContainText('Fine');
  await button(page, 'Not now').click();
  await expect(step(page, 'Sign-in')).toContainText('Failed');

  await lifeboat.run('sync', 'film');
  fs.writeFileSync(site.at('policy.toml'), 'allow_key_setup = false');
  await page.getByRole('link', { name: 'All mirrors' }).click();
  await expect(page.getByText('policy does not let Lifeboat set up a key')).toBeVisible();
  await expect(button(page, 'Set up a key for me')).toBeHidden();
  await expect(page.getByText('lifeboat key install')).toBeHidden();

  fs.writeFileSync(site.at('policy.toml'), 'allow_key_setup = true');
  await page.reload();
  await button(page, 'Set up a key for me').click();
  await typePassword(page, site);
  await expect(page.getByText('The copy matched the server')).toBeVisible();
  await expect(page.getByText('Sign-in needed')).toBeHidden();
  await lifeboat.must('sync', 'film');
});

test('server commands run only at their own button', async ({ page, site, lifeboat }) => {
  await addFilm(lifeboat, site);
  await lifeboat.must('set', 'film', 'before-sync=false');
  await button(page, 'Sync now').click();
  await button(page, 'Test connection').click();
  await expect(step(page, 'Reading the source')).toContainText(/Warning.*were not run, and one failed/s);
  await button(page, 'Test with the server commands').click();
  await expect(step(page, 'Reading the source')).toContainText(/Failed.*runs before a sync/s);
});

test('while adding a mirror, the server can be tested, and its one password sets up a key', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.writeFileSync(site.at('known_hosts'), '');
  fs.writeFileSync(site.at('user_key.pub'), '');
  await beginAdding(page, site);
  await button(page, 'Test connection').click();
  await expect(step(page, 'Host key')).toContainText('Failed');
  await button(page, 'It matches: trust this server').click();
  await page.getByLabel('Keep it in memory').uncheck();
  await typePassword(page, site);
  await expect(page.getByText('No step failed')).toBeVisible();
  await expect(step(page, 'Sign-in')).toContainText('Note');
  await expectSound(page);

  await button(page, 'Connect').click();
  await typePassword(page, site);
  await button(page, 'Set up a key for me').click();
  await expect(page.getByText('key now signs in by itself')).toBeVisible();
  await button(page, 'Mirror this folder').click();
  await expect(page.getByText('will be copied')).toBeVisible();
  await addFilm(lifeboat, site);
});

test('while adding a mirror, a changed host key can be replaced', async ({ page, site }) => {
  fs.writeFileSync(
    site.at('known_hosts'),
    `[127.0.0.1]:${site.link.port} ${await makeKey(site.at('old'))}\n`,
  );
  await beginAdding(page, site);
  await button(page, 'Connect').click();
  await button(page, 'Replace the key…').click();
  await page.getByLabel('Type studio to confirm').fill('studio');
  await button(page, 'Trust the new key').click();
  await expect(page.getByRole('heading', { name: 'Which folder?' })).toBeVisible();
});
