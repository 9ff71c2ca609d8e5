import fs from 'node:fs';
import { expect } from '@playwright/test';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('a drill is run from the card, and its failures are shown and cleared', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'the final cut');
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  const drill = page.getByRole('group', { name: 'Drill' });
  await expect(drill).toContainText('Drill never run');
  await button(page, 'Run a drill').click();
  await expect(drill).toContainText('Drill passed just now');
  await expect(drill).toContainText('A full recovery takes under a minute');

  fs.rmSync(site.at('film', 'current', 'cut.edl'));
  fs.writeFileSync(site.at('film', 'current', 'cut.edl'), 'the f!nal cut');
  await button(page, 'Run a drill').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Damaged' })).toContainText('cut.edl');
  await button(page, 'Repair').click();
  await expect(drill).toContainText('since mended');

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByLabel('Command that must succeed').fill('echo "<b>no rule</b> to make film"; exit 2');
  await page.getByRole('button', { name: /^Save/ }).click();
  await expect.poll(async () => (await lifeboat.must('set', 'film')).stdout).toContain('no rule');
  await page.getByRole('link', { name: 'Verify' }).click();
  await button(page, 'Run a full drill').click();
  await expect(page.getByText('<b>no rule</b> to make film')).toBeVisible();
  await expect(button(page, 'Repair')).toHaveCount(0);
  await expectSound(page);

  await page.evaluate(() => location.assign('#/'));
  await expect(button(page, 'See the drill')).toBeVisible();
  await expectSound(page);
});
