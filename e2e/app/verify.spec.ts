import fs from 'node:fs';
import { expect } from '@playwright/test';
import { addFilm, button, expectSound, test } from './fixtures.ts';

test('damage is named and repaired, and a version lost everywhere is written off', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'first');
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  fs.writeFileSync(site.at('tree', 'cut.edl'), 'the final cut');
  await lifeboat.must('sync');
  const copy = site.at('film', 'current', 'cut.edl');
  fs.rmSync(copy);
  fs.writeFileSync(copy, 'the f!nal cut');
  const history = site.at('film', '.lifeboat', 'history');
  for (const name of fs.readdirSync(history)) fs.rmSync(`${history}/${name}`, { recursive: true });

  await page.getByRole('link', { name: 'Verify' }).click();
  await button(page, 'Verify now').click();
  await expect(page.getByText('Verify found 2 problems')).toBeVisible();
  await expect(page.getByRole('listitem').filter({ hasText: 'Damaged' })).toContainText('cut.edl');
  await expect(button(page, 'Write off…')).toHaveCount(0);

  await button(page, 'Repair').click();
  await expect(page.getByText('Repaired 1 problem')).toBeVisible();
  await expect(page.getByText('Not repaired, as neither history nor the server')).toBeVisible();
  expect(fs.readFileSync(copy, 'utf8')).toBe('the final cut');

  await button(page, 'Write off…').click();
  await page.getByLabel('Type film to confirm').fill('film');
  await expectSound(page);
  await button(page, 'Write them off').click();
  await expect(page.getByText('1 earlier version written off')).toBeVisible();
  await expect(page.getByText('Good copy')).toBeVisible();

  fs.writeFileSync(site.at('tree', 'cut.edl'), 'one more cut, after all');
  await button(page, 'Compare with the server').click();
  await expect(page.getByText('1 path changed on the server in the ordinary way')).toBeVisible();
});
