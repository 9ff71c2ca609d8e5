import fs from 'node:fs';
import { expect } from '@playwright/test';
import { must } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('a changed key shows both fingerprints, and no click alone replaces it', async ({
  page,
  site,
  lifeboat,
}) => {
  const fingerprint = async () =>
    (await must('ssh-keygen', ['-lf', site.at('host_key')])).stdout.split(' ')[1];
  const card = page.getByRole('article');
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'final');
  await addFilm(lifeboat, site);
  const old = await fingerprint();
  fs.rmSync(site.at('host_key'));
  await makeKey(site.at('host_key'));
  await lifeboat.run('sync', 'film');

  await expect(card).toContainText(`It was ${old}`);
  await expect(card).toContainText(`It is now ${await fingerprint()}`);
  await button(page, 'Replace the key…').click();
  await page.keyboard.press('Enter');
  await expect(button(page, 'Trust the new key')).toBeDisabled();
  await expectSound(page);
  expect(fs.existsSync(site.at('settings', 'known_hosts'))).toBe(false);

  await page.keyboard.type('studio\n');
  await expect(card).toContainText('1 added');
  await expect(card).not.toContainText('key has changed');
});
