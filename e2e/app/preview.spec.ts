import fs from 'node:fs';
import { expect } from '@playwright/test';
import { dice, film, write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('a preview shows what a sync would do, and leaves the copy alone', async ({ page, site, lifeboat }) => {
  film(site.tree, dice(1), 60);
  for (const name of ['cut.edl', 'old.txt', 'notes.txt']) write(site.tree, name, `first ${name}`);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  write(site.tree, 'cut.edl', 'the second cut');
  write(site.tree, '<b>plate.exr', dice(2).bytes(3e6));
  fs.rmSync(site.at('tree/old.txt'));
  fs.renameSync(site.at('tree/notes.txt'), site.at('tree/seq0/notes.txt'));

  await page.getByRole('link', { name: 'Preview' }).click();
  const panel = page.getByRole('region', { name: 'What a sync would do' });
  await button(page, 'Preview').click();
  await expect(panel).toContainText(/Up to 3.0 MB to fetch, in 2 files.*upper bound/s);
  await expect(panel).toContainText(
    /added\s*<b>plate.*changed\s*cut.edl.*from notes.txt.*removed\s*old.txt/s,
  );
  expect(fs.existsSync(site.at('film/current/old.txt'))).toBe(true);
  await expectSound(page);

  await button(page, 'Sync now').click();
  await expect(panel).not.toContainText('would be added');
  expect(fs.existsSync(site.at('film/current/old.txt'))).toBe(false);
  fs.rmSync(site.at('tree/seq0'), { recursive: true });
  await button(page, 'Preview').click();
  await expect(panel).toContainText(/would hold.*vanished from the server/s);
  await expect(button(page, 'Sync now')).toHaveCount(0);
});
