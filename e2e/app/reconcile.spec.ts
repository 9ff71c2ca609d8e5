import fs from 'node:fs';
import { expect } from '@playwright/test';
import { Docket } from '../../electron/engine/reconcile/docket/docket.ts';
import { must } from '../rig/process.ts';
import { differences, write } from '../rig/trees.ts';
import { addFilm, button, test } from './fixtures.ts';
import { atStep, confirm, figure, openRecover } from './recovering.ts';

const script = (changes: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, line) => `${changes[line] ?? `Line ${line}.`}\n`).join('');

function save(root: string, name: string, data: string, daysAgo: number) {
  const date = Date.now() / 1000 - daysAgo * 86_400;
  fs.utimesSync(write(root, name, data), date, date);
}

test('a bad restore and a week of work are reviewed, shared, applied, and end in a good copy', async ({
  page,
  site,
  lifeboat,
}) => {
  test.slow();
  const { tree, at } = site;
  const right = at('right');
  for (let index = 0; index < 100; index++) save(tree, `shots/${index}.dat`, `shot ${index}`, 60);
  save(tree, 'story/script.txt', script(), 60);
  save(tree, 'art/poster.txt', 'first poster', 60);
  await must('cp', ['-a', tree, at('backup')]);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  save(tree, 'story/script.txt', script({ 2: 'A better opening.' }), 20);
  save(tree, 'art/poster.txt', 'second poster', 20);
  await lifeboat.must('sync');
  await must('cp', ['-a', tree, right]);

  for (const folder of ['shots', 'story', 'art']) fs.rmSync(at('tree', folder), { recursive: true });
  write(tree, 'left.txt', 'all that is left');
  write(right, 'left.txt', 'all that is left');
  await lifeboat.run('sync');
  for (let index = 0; index < 30; index++) fs.rmSync(at('backup', `shots/${index}.dat`));
  for (let index = 30; index < 40; index++) save(at('backup'), `shots/${index}.dat`, '', 60);
  await must('cp', ['-a', `${at('backup')}/.`, tree]);
  await lifeboat.run('sync');
  for (const root of [tree, right]) {
    write(root, 'shots/99.dat', 'new work on a sound file');
    write(root, 'art/poster.txt', 'third poster');
    fs.rmSync(`${root}/shots/98.dat`);
  }
  write(tree, 'story/script.txt', script({ 27: 'A better ending.' }));
  write(right, 'story/script.txt', script({ 2: 'A better opening.', 27: 'A better ending.' }));
  await lifeboat.run('sync');
  await must('cp', ['-a', tree, at('before')]);

  await openRecover(page, /restored from a backup/);
  await expect(page.getByRole('radio', { name: /As Lifeboat recorded it/ })).toBeChecked();
  await expect(page.getByLabel('Recorded on')).toHaveValue('b2');
  await atStep(page, 'What did the server look like before work went on?');
  await button(page, 'Compare').click();
  await atStep(page, '3 files need a person');
  await expect(figure(page, 'To restore')).toHaveText('40');
  await expect(figure(page, 'New work')).toHaveText('2');
  await button(page, 'Review 3 files').click();

  // The first in the queue is the poster, and the server's is the one to keep.
  await expect(page.getByRole('main')).toContainText('third poster');
  await atStep(page, 'Choose which version stays');
  await page.keyboard.press('s');
  await expect(page.getByText('2 files still to decide')).toBeVisible();
  await button(page, 'See what will change').click();
  await atStep(page, 'This is what will change');
  expect(differences(at('before'), tree)).toEqual([]);
  await button(page, 'Change 40 files').click();
  await atStep(page, 'Done, with some files left to settle');
  await button(page, 'Decide the rest').click();

  await page.getByText('Share the work in spreadsheets').click();
  await page.getByLabel('Folder for the sheets').fill(at('sheets'));
  await page.getByLabel('Split', { exact: true }).selectOption('folder');
  await button(page, 'Save the sheets').click();
  await expect(page.getByText('4 sheets saved')).toBeVisible();
  const lines = fs
    .readdirSync(at('sheets'))
    .flatMap((name) => fs.readFileSync(at('sheets', name), 'utf8').split('\n'));
  const idOf = (path: string) => lines.find((line) => line.includes(path))?.split(',')[1];
  const answer = (word: string) =>
    write(
      at('answers'),
      'ana.csv',
      `id;decision\n${idOf('shots/98.dat')};Server\n${idOf('script.txt')};${word}\n`,
    );
  answer('both');
  await page.getByLabel('Filled-in sheets').fill(at('answers'));
  await button(page, 'Read them back').click();
  await expect(page.getByRole('listitem').filter({ hasText: 'ana.csv, row 3' })).toContainText('both');
  await expect(page.getByText('2 files still to decide')).toBeVisible();
  await atStep(page, 'Choose which version stays', { focused: false });
  write(at('sheets'), 'plan.csv', `id,decision\n${idOf('shots/98.dat')},server\n`);
  await page.getByLabel('Split', { exact: true }).selectOption('whole');
  await button(page, 'Save the sheets').click();
  await expect(page.getByText('1 file still to decide')).toBeVisible();
  answer('merged');
  await button(page, 'Read them back').click();
  await expect(page.getByText('1 new decision in 2 rows')).toBeVisible();
  await page.reload();
  await expect(page.getByText('Every file has a decision.')).toBeVisible();
  await expect(page.getByRole('listbox').getByRole('option')).toHaveCount(3);
  await button(page, 'Back').click();
  await expect(page.getByText('3 earlier decisions still stand')).toBeVisible();
  await button(page, 'Review 3 files').click();

  await button(page, 'See what will change').click();
  await expect(button(page, 'Change 1 file')).toBeVisible();
  // Somebody else decides otherwise once the summary is on show, and then takes that back.
  const docket = Docket.open(at('settings'), 'film');
  docket.decide([idOf('art/poster.txt')], 'mirror');
  await button(page, 'Change 1 file').click();
  await expect(page.getByRole('alert')).toContainText('The decisions have changed');
  expect(fs.readFileSync(at('tree', 'art/poster.txt'), 'utf8')).toBe('third poster');
  docket.undo();
  await button(page, 'Change 2 files').click();
  await button(page, 'Change 1 file').click();
  await atStep(page, 'The server is put right');
  expect(differences(right, tree, { times: false })).toEqual([]);
  await button(page, 'Continue').click();
  await button(page, 'Sync now').click();
  await atStep(page, 'One last confirmation');
  await expect(page.getByText('1 file missing from the server')).toBeVisible();
  await expect(page.getByRole('main'), 'the wipe is mended').not.toContainText('vanished');
  await confirm(page, 'Accept the change…');
  await button(page, 'Finish').click();
  await expect(page.getByRole('article')).toContainText('Good copy');
  expect(differences(right, at('film', 'current'), { times: false })).toEqual([]);
});
