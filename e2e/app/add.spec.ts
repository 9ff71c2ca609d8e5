import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { freePort } from '../rig/sshd.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

async function fillForm(page: Page, site: Site, source = `studio:${site.tree}`) {
  await button(page, 'Add a mirror').click();
  await page.getByLabel('Name').fill('film');
  await page.getByLabel('Folder on the server').fill(source);
  await page.getByLabel('Folder on this computer').fill(site.at('film'));
  await page.getByText('More options').click();
  await page.getByLabel('SSH configuration file').fill(site.sshConfig);
}

test('an unknown server is trusted only on a deliberate yes to its fingerprint', async ({ page, site }) => {
  fs.writeFileSync(site.at('known_hosts'), '');
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
  fs.writeFileSync(site.at('tree', 'scratch.tmp'), 'scratch');
  const { stdout } = await must('ssh-keygen', ['-lf', site.at('host_key.pub')]);

  await fillForm(page, site);
  await expect(page.locator('datalist option[value="studio-lan:"]')).toBeAttached();
  await page.getByLabel('Leave out').fill('*.tmp\n\n');
  await page.getByLabel('Name').press('Enter');
  await expect(page.getByRole('alert')).toContainText(stdout.split(' ')[1] as string);
  expect(fs.existsSync(site.at('film'))).toBe(false);
  await expectSound(page);

  await button(page, 'It matches: trust this server').click();
  await expect(page.getByRole('article', { name: 'film' })).toContainText('Good copy');
  expect(fs.readdirSync(site.at('film', 'current'))).toEqual(['cut.edl']);
});

test('each mistake is shown at its own field, and changes nothing', async ({ page, site, lifeboat }) => {
  async function expectRefusal(label: string, words: RegExp) {
    await button(page, 'Add and sync').click();
    await expect(page.getByLabel(label)).toHaveAttribute('aria-invalid', 'true');
    await expect(page.getByLabel(label)).toHaveAccessibleDescription(words);
    await expect(page.getByLabel(label)).toBeFocused();
  }

  await fillForm(page, site, `ssh://127.0.0.1:${await freePort()}/srv/film`);
  await expectRefusal('Folder on the server', /127\.0\.0\.1/);
  await expectSound(page);

  await page.getByLabel('Folder on the server').fill(`studio:${site.at('nowhere')}`);
  await expectRefusal('Folder on the server', /nowhere/);

  await page.getByLabel('Folder on the server').fill(`studio:${site.tree}`);
  await page.getByLabel('Folder on this computer').fill('film');
  await expectRefusal('Folder on this computer', /not a full path/);

  expect((await lifeboat.json('status')).body.mirrors).toEqual([]);
  expect(fs.existsSync(site.at('film'))).toBe(false);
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
