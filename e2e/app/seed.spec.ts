import fs from 'node:fs';
import { expect } from '@playwright/test';
import { must } from '../rig/process.ts';
import { dice, differences, write } from '../rig/trees.ts';
import { button, expectSound, test } from './fixtures.ts';

for (const move of [false, true]) {
  test(`a mirror starts from a copy that is ${move ? 'moved in' : 'left as it is'}`, async ({
    page,
    site,
    lifeboat,
  }) => {
    write(site.tree, 'shots/plate.exr', dice(1).bytes(400_000));
    await must('cp', ['-r', site.tree, site.at('usb')]);
    write(site.at('usb'), 'notes.txt', 'only here');

    await button(page, 'Add a mirror').click();
    await page.getByText('More options').click();
    await page.getByLabel('SSH configuration file').fill(site.sshConfig);
    await button(page, 'studio').click();
    await expect(page.getByRole('group', { name: 'Folders here' })).toContainText('here.');
    await page.getByLabel('Folder on the server').fill(site.tree);
    await button(page, 'Mirror this folder').click();
    await expect(page.getByText('will be copied')).toBeVisible();
    await button(page, 'Continue').click();
    await page.getByLabel('Name').fill('film');
    await page.getByLabel('Folder on this computer').fill(site.at('film'));

    const seed = page.getByLabel('Start from a copy you already have');
    await seed.fill(site.at('nowhere'));
    await button(page, 'Continue').click();
    await expect(seed).toHaveAccessibleDescription(/There is no folder/);
    await seed.fill(site.at('usb'));
    await page.getByLabel('Move it in').setChecked(move);
    if (move) await expectSound(page);
    await button(page, 'Continue').click();
    await expect(page.getByText('if none of your copy matches')).toBeVisible();
    await expect(page.getByRole('main')).toContainText('usb (2 files, 400 kB)');
    await button(page, 'Start the first sync').click();

    await expect(page.getByRole('article', { name: 'film' })).toContainText('Good copy');
    expect(differences(site.tree, site.at('film/current'))).toEqual([]);
    expect(fs.existsSync(site.at('usb/notes.txt'))).toBe(!move);
    if (move) await expect(page.getByRole('main')).toContainText('seed-kept');
    const [status] = (await lifeboat.json('status', 'film')).body.mirrors;
    expect(status.lastSync.wireBytes).toBeLessThan(100_000);
  });
}
