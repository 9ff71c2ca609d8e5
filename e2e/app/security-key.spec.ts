import fs from 'node:fs';
import { expect } from '@playwright/test';
import { plugInSecurityKey } from '../openssh/security-key.ts';
import { write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('OpenSSH asks in the window for a passphrase, and then for a touch', async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'cut.edl', 'final');
  await addFilm(lifeboat, site);
  const token = await plugInSecurityKey(site, 'open sesame');
  const usual = fs.readFileSync(site.sshConfig, 'utf8');
  fs.writeFileSync(site.sshConfig, usual.replace(/IdentityFile.*/, token.config.join('\n')));

  await button(page, 'Sync now').click();
  await page.getByLabel('Passphrase for').fill('open sesame');
  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Touch your security key to sign in to studio');
  await expectSound(page);
  token.touch();
  await expect(dialog).toBeHidden();
  await expect.poll(() => fs.existsSync(site.at('film', 'current', 'cut.edl'))).toBe(true);
});
