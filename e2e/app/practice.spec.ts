import { expect } from '@playwright/test';
import { button, expectSound, test } from './fixtures.ts';
import { confirm, figure } from './recovering.ts';
import { serve } from './serving.ts';

test('a newcomer mirrors the practice studio, and rehearses each disaster', async ({ page, lifeboat }) => {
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

  await button(page, 'Wipe the server').click();
  await expect(button(page, 'Damage a file')).toBeDisabled();
  await button(page, 'Sync after the wipe').click();
  await expect(card).toContainText('Held for safety');
  await button(page, 'Put the files back').click();
  await button(page, 'Sync to lift the hold').click();
  await expect(card).toContainText('Good copy');

  await button(page, 'Damage a file').click();
  await button(page, 'Look for damage').click();
  await expect(card.getByRole('listitem').filter({ hasText: '.anim' })).toContainText('Damaged');
  await expect(page).toHaveTitle(/needs attention/);
  await expectSound(page);
  await button(page, 'Repair').click();
  await expect(card).toContainText('Good copy');

  await button(page, 'Take the studio offline').click();
  await expect(card).toContainText('Out of date');
  await card.getByRole('button', { name: /^(Sync|Try) now$/ }).click();
  await expect(card.getByRole('alert')).toContainText('The last sync failed');
  await button(page, 'Bring the studio back').click();
  await expect(card.getByRole('alert')).toHaveCount(0);
  await expect(card).toContainText('Good copy');
  expect((await lifeboat.json('status')).body.mirrors[0].staleAfterSeconds).toBe(48 * 3600);
});

test('the practice mirror still syncs with no service, and after a restart', async ({
  page,
  lifeboat,
  serving,
}) => {
  await button(page, 'Try it with a practice studio').click();
  await expect(page.getByRole('article')).toContainText('Good copy');
  await serving.stop();
  expect(await lifeboat.json('sync')).toMatchObject({ code: 0, body: { mirrors: [{ outcome: 'synced' }] } });

  const restarted = await serve(lifeboat);
  try {
    await page.goto(restarted.address);
    await lifeboat.must('sync');
    await button(page, 'Sync now').click();
    await expect(page.getByRole('article')).toContainText('Nothing had changed');
  } finally {
    await restarted.stop();
  }
});

test('a newcomer recovers the practice studio from a wipe, and from a bad restore with work on top', async ({
  page,
}) => {
  test.slow();
  const click = async (...names: (string | RegExp)[]) => {
    for (const name of names) await page.getByRole('button', { name, exact: true }).click();
  };
  await click(
    'Try it with a practice studio',
    'Wipe the server',
    'Sync after the wipe',
    'Review the hold',
    'Recover',
  );
  await click('Continue', 'Show me the plan', 'Put back 145 files', 'Continue', 'Sync now', 'Finish');
  await expect(page.getByRole('article')).toContainText('Good copy');

  await click('Wipe the server', 'Sync after the wipe', 'Restore a bad backup', 'Sync after the bad restore');
  await click('Work for a week', 'Recover the studio');
  await page.getByRole('radio', { name: /restored from a backup/ }).check();
  await click('Continue', 'Compare');
  await expect(figure(page, 'To restore')).toHaveText('103');
  await expect(figure(page, 'New work')).toHaveText('6');
  // Over SFTP a base has no hashes, so 6 edits and 10 older files are only probable, beside the 3 conflicts.
  await click('Review 19 files');
  await expect(page.getByRole('listbox', { name: 'Rows' }).getByRole('option').first()).toBeVisible();
  await page.keyboard.type('s'.repeat(19));
  await expect(page.getByText('Every file has a decision.')).toBeVisible();
  await click('See what will change', /^Change \d+ files$/, 'Continue', 'Sync now');
  await confirm(page, 'Accept the change…', 'practice');
  await click('Finish');
  await expect(page.getByRole('article')).toContainText('Good copy');
  await expect(button(page, 'Restore a bad backup')).toBeEnabled();
});
