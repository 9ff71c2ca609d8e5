import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { button, expectSound, test } from './fixtures.ts';
import { serve } from './serving.ts';

test('a newcomer mirrors the practice studio, and verify names a damaged file', async ({
  page,
  lifeboat,
}) => {
  await expect(button(page, 'Add a mirror')).toBeVisible();
  await expectSound(page);
  await button(page, 'Try it with a practice studio').click();
  const card = page.getByRole('article', { name: 'practice' });
  await expect(card).toContainText('Good copy');
  await expect(card).toContainText('Copied over SFTP alone');

  await button(page, 'Do a day’s edits').click();
  await button(page, 'Sync the day’s work').click();
  await button(page, 'Verify the copy').click();
  await expect(card).toContainText('No problems');
  const [mirror] = (await lifeboat.json('status')).body.mirrors;
  expect(mirror.lastSync.wireBytes).toBeLessThan(mirror.bytes / 5);
  await expect(page.getByRole('region', { name: 'Practice run' })).toContainText(
    /Crossed in the last sync.*\d%/s,
  );
  await expectSound(page);

  const current = path.join(mirror.folder, 'current');
  const names = fs.readdirSync(current, { recursive: true, encoding: 'utf8' });
  const victim = names.find((name) => name.endsWith('.anim')) as string;
  const content = fs.readFileSync(path.join(current, victim));
  fs.writeFileSync(path.join(current, victim), content.reverse());

  await button(page, 'Verify').click();
  await expect(card.getByRole('listitem').filter({ hasText: victim })).toContainText('Damaged');
  await expect(card).not.toContainText('Good copy');
  await expect(page).toHaveTitle(/needs attention/);
  await expectSound(page);

  await button(page, 'Sync now').click();
  await expect(card).toContainText('1 local edit moved into history');
  await button(page, 'Verify').click();
  await expect(card).toContainText('Good copy');
});

test('the practice mirror still syncs after a restart', async ({ page, lifeboat, serving }) => {
  await button(page, 'Try it with a practice studio').click();
  await expect(page.getByRole('article')).toContainText('Good copy');
  await serving.stop();

  const restarted = await serve(lifeboat);
  try {
    await page.goto(restarted.address);
    await button(page, 'Sync now').click();
    await expect(page.getByRole('article')).toContainText('Nothing had changed');
  } finally {
    await restarted.stop();
  }
});
