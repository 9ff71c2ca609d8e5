import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { button, expectSound, test } from './fixtures.ts';
import { call, decisions, diverge, expectRow, expectSaved, many, openQueue, plan, queue } from './review.ts';
import { serve } from './serving.ts';

test('keys typed far ahead of a slow service each land on their own row, and outlast a restart', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  await diverge(lifeboat, site, many('shots', 230, 'mirror'), many('shots', 230, 'server'));
  await plan(lifeboat, site);
  await openQueue(page, serving.address);
  await expect(queue(page)).toBeInViewport({ ratio: 0.99 });
  await page.route(/decideRows|undoDecision|readReviewRows/, (route) =>
    sleep(200).then(() => route.continue()),
  );

  // Past the end of a page of rows, with undos and skips on the way.
  const typed = 'msmussnm'.repeat(4) + 'msssnm'.repeat(32);
  const expected: Record<string, string> = {};
  const names = Object.keys(many('shots', 230, ''));
  for (const [index, decision] of Array(36)
    .fill(['mirror', 'server', 'server', 'server', '', 'mirror'])
    .flat()
    .entries())
    if (decision) expected[names[index]] = decision;
  await page.keyboard.type(typed);
  await expectSaved(page, '180 of 230');
  await expectRow(page, 'shots/216.txt');
  await expect(page.getByRole('option', { name: /^218/ })).toBeInViewport();
  await page.unrouteAll({ behavior: 'wait' });
  expect(await decisions(page, serving.address)).toEqual(expected);

  // A held key decides once; a row with no merge refuses one; a field takes its own letters.
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('m');
  await page.keyboard.up('m');
  await page.keyboard.press('b');
  await expect(queue(page).getByRole('status')).toContainText('217.txt: no merge is proposed');
  await page.keyboard.type('/SHOTS 22\ns');
  await expectSaved(page, '182 of 230');
  Object.assign(expected, { 'shots/216.txt': 'mirror', 'shots/022.txt': 'server' });
  expect(await decisions(page, serving.address)).toEqual(expected);

  await page.reload();
  await expectSaved(page, '182 of 230');
  await expectRow(page, 'shots/004.txt');
  await serving.stop('SIGKILL');
  await page.keyboard.press('m');
  await expect(page.getByText('Lifeboat cannot tell how your mirrors are')).toBeVisible();
  const banner = await page.getByRole('alert').filter({ hasText: 'cannot tell how' }).boundingBox();
  const warning = await page.getByText('1 decision could not be saved').boundingBox();
  expect(warning?.y).toBeGreaterThan(banner ? banner.y + banner.height : Infinity);
  page.on('dialog', (dialog) => dialog.accept());
  const again = await serve(lifeboat);
  try {
    await page.goto(`${again.address}#/mirror/film/recover`);
    await expectSaved(page, '182 of 230');
    await page.keyboard.press('ControlOrMeta+z');
    await expectSaved(page, '181 of 230');
    await expectRow(page, 'shots/022.txt');
  } finally {
    await again.stop('SIGKILL');
  }
});

test('a decision that cannot be saved is shown, kept and sent again', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  await diverge(lifeboat, site, many('shots', 2, 'mirror'), many('shots', 2, 'server'));
  await plan(lifeboat, site);
  await openQueue(page, serving.address);
  await page.route(/decideRows/, (route) => route.abort());
  await page.keyboard.press('m');
  await expect(queue(page).getByRole('alert')).toContainText('1 decision could not be saved');
  await expect(button(page, 'See what will change')).toBeDisabled();
  await page.keyboard.press('m');
  await page.unrouteAll();
  await queue(page).getByRole('alert').getByRole('button', { name: 'Try again' }).click();
  await expectSaved(page, '1 of 2');

  // The second key finds no row, and so changes nothing.
  await page.keyboard.type('sm');
  await expectSaved(page, '2 of 2');
  await expect(queue(page)).toContainText('Every row here is decided');
  expect(await decisions(page, serving.address)).toEqual({
    'shots/000.txt': 'mirror',
    'shots/001.txt': 'server',
  });

  const step = (number: number, decision: string) =>
    call(page, serving.address, 'decideRows', { name: 'film', plan: 'p1', steps: [{ number, decision }] });
  expect(await step(2, 'mirror')).toMatchObject({ failure: { code: 'not-found' } });
  expect(await step(0, 'merged')).toMatchObject({ failure: { code: 'usage' } });
});

test('folders and filters are decided at once, undone at once, and applied', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  const [both, mirror, server] = ['a\nb\nc\nd\ne\n', 'A\nb\nc\nd\ne\n', 'a\nb\nc\nd\nE\n'];
  const trees = (content: string, text: string) => ({
    ...many('art', 5, content),
    ...many('art/deep', 3, content),
    ...many('art-2', 2, content),
    'notes/story.md': text,
  });
  await diverge(
    lifeboat,
    site,
    { ...trees('mirror', mirror), 'lost.txt': 'lost' },
    { ...trees('server', server), 'new/one.txt': 'one', 'new/two.txt': 'two' },
  );
  await plan(lifeboat, site, trees('base', both));
  await openQueue(page, serving.address);
  const dialog = page.getByRole('dialog');
  await expect(button(page, 'art 8')).toBeVisible();

  await page.keyboard.type('sfm');
  await expect(dialog).toContainText('Decide 7 rows at once');
  await expect(dialog).toContainText('In art and below');
  await expect(dialog).toContainText('Replaces 7 files on the server.');
  await expect(button(page, 'Cancel')).toBeFocused();
  await expectSound(page);
  await button(page, 'Mirror for 7').click();
  await expectSaved(page, '8 of 11');
  await page.keyboard.press('u');
  await expectSaved(page, '1 of 11');
  expect(await decisions(page, serving.address)).toEqual({ 'art/000.txt': 'server' });

  await page.keyboard.press('a');
  await button(page, 'Merged for 1').click();
  await expectSaved(page, '2 of 11');

  // Someone else decides a row while the question is open.
  await page.keyboard.press('a');
  await expect(dialog).toContainText('Decide 9 rows at once');
  await call(page, serving.address, 'decideRows', {
    name: 'film',
    plan: 'p1',
    steps: [{ number: 1, decision: 'server' }],
  });
  await button(page, 'Mirror for 9').click();
  await expect(queue(page).getByRole('alert')).toContainText('Nothing was decided');
  await button(page, 'Read the list again').click();
  await page.keyboard.press('a');
  await button(page, 'Mirror for 8').click();
  await expectSaved(page, '11 of 11');

  // An automatic verdict is overruled, with a warning that it removes.
  await button(page, 'Verdict: Needs a person').click();
  await button(page, 'Kept automatically 2').click();
  await expectRow(page, 'new/one.txt');
  await expect(page.getByRole('option', { name: /two/ })).toContainText('Auto: Server');
  await expect(button(page, 'Mirror Removes the file from the server')).toBeVisible();
  await page.keyboard.press('a');
  await expect(dialog).toContainText('Removes 2 files from the server.');
  await page.keyboard.press('Escape');
  await page.getByRole('option', { name: /two/ }).click();
  await page.keyboard.press('m');
  await expect(queue(page).getByRole('status')).toContainText('two.txt: will be removed from the server');
  await expectSaved(page, '11 of 11');

  await lifeboat.must('reconcile', 'film', '--apply', site.at('plan.csv'), '--yes');
  const read = (name: string) => fs.readFileSync(site.at('tree', name), 'utf8');
  expect(['art/001.txt', 'art/002.txt', 'notes/story.md'].map(read)).toEqual([
    'art/001.txt server\n',
    'art/002.txt mirror\n',
    'A\nb\nc\nd\nE\n',
  ]);
  expect(fs.readdirSync(site.at('tree', 'new'))).toEqual(['one.txt']);
});
