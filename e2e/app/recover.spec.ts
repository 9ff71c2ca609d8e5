import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect } from '@playwright/test';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { writeDocument } from '../../electron/engine/store/document.ts';
import { readState } from '../../electron/engine/store/state.ts';
import { LINKS } from '../rig/link.ts';
import { must } from '../rig/process.ts';
import { openSite } from '../rig/site.ts';
import { differences, write } from '../rig/trees.ts';
import { addFilm, button, test } from './fixtures.ts';
import { atStep, confirm, figure, openRecover } from './recovering.ts';
import { call } from './review.ts';
import { serve } from './serving.ts';

test.beforeEach(async ({ site, lifeboat }) => {
  write(site.tree, 'cut.edl', 'final');
  for (let index = 0; index < 80; index++) write(site.tree, `shots/${index}.dat`, `shot ${index}`);
  await addFilm(lifeboat, site, '--exclude', '*.tmp');
  await lifeboat.must('sync');
  await must('cp', ['-a', site.tree, site.at('before')]);
});

test('a wipe is refilled from the Held screen by keyboard alone, and the mirror resumes', async ({
  page,
  site,
  lifeboat,
}) => {
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await lifeboat.run('sync');
  // The machine that the mirror was carried from had its clock ahead.
  const layout = layoutOf(site.at('film'));
  const ahead = JSON.stringify(readState(layout)).replace(
    /"(\d{4})(?=-\d\d-\d\dT)/g,
    (_, year) => `"${Number(year) + 4}`,
  );
  writeDocument(layout.state, JSON.parse(ahead));
  await button(page, 'Review the hold').press('Enter');
  await button(page, 'Recover').press('Enter');

  await atStep(page, 'What happened?');
  await expect(page.getByText(/Your copy is safe: 81 files .*, as of /)).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('radio', { name: 'Files are gone from the server' })).toBeFocused();
  await page.keyboard.press('Enter');
  await atStep(page, 'Where should the files go?');
  await expect(page.getByLabel('Your copy as of')).toContainText('kept by the hold');
  await button(page, 'Show me the plan').press('Enter');

  await atStep(page, 'Here is the plan');
  await expect(figure(page, 'Missing')).toHaveText('80');
  await expect(page.getByText('*.tmp')).toBeVisible();
  expect(fs.readdirSync(site.tree)).toEqual(['cut.edl']);
  await page.reload();
  await button(page, 'Put back 80 files').press('Enter');

  await atStep(page, 'The files are back');
  await expect(figure(page, 'Proved right')).toHaveText('81');
  expect(differences(site.at('before'), site.tree)).toEqual([]);
  expect(
    fs.readFileSync(
      await page
        .getByText(/\.html$/)
        .last()
        .innerText(),
      'utf8',
    ),
  ).toContain('film');
  await button(page, 'Show in folder').press('Enter');
  await expect(page.getByRole('status').filter({ hasText: 'No file manager' })).toContainText('.html');
  await button(page, 'Continue').press('Enter');

  await atStep(page, 'Resume the mirror');
  await button(page, 'Sync now').press('Enter');
  await atStep(page, 'The mirror is running again');

  // Nobody presses Finish, and the next disaster must not pass for this recovery's last confirmation.
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await lifeboat.run('sync');
  await atStep(page, 'This is new trouble');
  await button(page, 'Start a new recovery').press('Enter');
  await expect(page.getByRole('heading', { name: 'What happened?' })).toBeFocused();
});

test('a restore outlives the window, and carries on after a cancel and after a crash', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  write(site.tree, 'plate.exr', randomBytes(6_000_000));
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'plate.exr'));
  await openRecover(page, /Files are gone/);
  await button(page, 'Show me the plan').click();
  await expect(button(page, 'Put back 1 file')).toBeVisible();
  const open = site.link.shape;
  site.link.shape = LINKS.dsl;
  await button(page, 'Put back 1 file').click();
  await expect(page.getByRole('main')).toContainText('of 6.0 MB');
  await atStep(page, 'Putting the files back');

  await page.getByRole('link', { name: 'All mirrors' }).click();
  const card = page.getByRole('article');
  await expect(card.getByRole('progressbar', { name: 'Progress of the restore' })).toBeVisible();
  await button(page, 'Cancel').click();
  await expect(card).toContainText('The restore has stopped');
  await button(page, 'Go back to it').click();
  await button(page, 'Carry on').click();
  await expect(page.getByRole('main')).toContainText('of 6.0 MB');
  await serving.stop('SIGKILL');
  await expect(page.getByRole('main')).toContainText('When last seen, your copy held');
  await expect(page.getByRole('heading', { name: 'The restore may have stopped' })).toBeVisible();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  expect(fs.existsSync(site.at('tree', 'plate.exr'))).toBe(false);

  site.link.shape = open;
  const restarted = await serve(lifeboat);
  try {
    await page.goto(`${restarted.address}#/mirror/film/recover`);
    await atStep(page, 'The restore has stopped');
    await button(page, 'Carry on').click();
    await expect(page.getByRole('heading', { name: 'The files are back' })).toBeVisible();
    expect(differences(site.at('film', 'current'), site.tree, { times: false })).toEqual([]);
  } finally {
    await restarted.stop();
  }
});

test('what differs is left alone until it is replaced on purpose, and that can be undone', async ({
  page,
  site,
}) => {
  const cut = () => fs.readFileSync(site.at('tree', 'cut.edl'), 'utf8');
  write(site.tree, 'cut.edl', 'a newer cut');
  write(site.tree, 'shots/8.dat', 'a newer shot');
  fs.rmSync(site.at('tree', 'shots/7.dat'));
  await openRecover(page, /Files are gone/);
  await button(page, 'Show me the plan').click();
  await expect(figure(page, 'Different')).toHaveText('2');
  await expect(page.getByText('That folder does not exist yet')).toHaveCount(0);
  await button(page, 'Put back 1 file').click();
  await atStep(page, 'Done, with some files left to settle');
  await expect(button(page, 'Sort out what differs')).toBeVisible();
  expect(cut()).toBe('a newer cut');

  await confirm(page, 'Replace them…');
  await atStep(page, 'The files are back');
  expect(cut()).toBe('final');

  // One file is worked on before the undo, and a folder stands in the way of the other.
  write(site.tree, 'cut.edl', 'cut again since');
  fs.rmSync(site.at('tree', 'shots/8.dat'));
  write(site.tree, 'shots/8.dat/take', 'in the way');
  await confirm(page, 'Undo…');
  await expect(page.getByRole('heading', { name: 'Not all of it could be put back' })).toBeVisible();
  await expect(page.getByText('2 files, kept beside your copy as r1 until')).toBeVisible();
  fs.rmSync(site.at('tree', 'shots/8.dat'), { recursive: true });
  await confirm(page, 'Undo…');
  await atStep(page, 'What was replaced is back');
  expect(cut()).toBe('a newer cut');
  await expect(button(page, 'Undo…')).toHaveCount(0);
  await page.getByRole('button', { name: /^Fetch 1 file/ }).click();
  await page.getByLabel('Folder', { exact: true }).fill(site.at('displaced'));
  await button(page, 'Show me the plan').click();
  await expect(page.getByText('That folder does not exist yet')).toBeVisible();
  await button(page, 'Put back 1 file').click();
  await button(page, 'Finish').click();
  expect(fs.readFileSync(site.at('displaced', 'cut.edl'), 'utf8')).toBe('cut again since');

  await openRecover(page, /Files are gone/);
  await button(page, 'Show me the plan').click();
  await button(page, 'Check every file').click();
  await button(page, 'Sort out what differs').click();
  await button(page, 'Compare').click();
  await expect(figure(page, 'To review')).toHaveText('2');
});

test('what is unread or damaged is never passed off as done', async ({ page, site, lifeboat }) => {
  const heading = (name: string) => expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
  fs.mkdirSync(site.at('tree', 'payroll'), 0);
  await lifeboat.run('sync');
  const kept = site.at('film', 'current', 'shots/7.dat');
  const { mtime } = fs.statSync(kept);
  const keep = (content: string) => {
    fs.chmodSync(kept, 0o644);
    fs.writeFileSync(kept, content);
    fs.utimesSync(kept, mtime, mtime);
  };
  keep('rotten');
  fs.rmSync(site.at('tree', 'shots/7.dat'));
  await openRecover(page, /Files are gone/);
  await button(page, 'Show me the plan').click();
  await button(page, 'Put back 1 file').click();
  await atStep(page, '1 file is not back');
  keep('shot 7');
  await button(page, 'Try those again').click();
  await heading('Done, with some files left to settle');
  await expect(figure(page, 'Left to settle')).toHaveText('1');

  fs.rmSync(site.at('tree', 'shots/7.dat'));
  await button(page, 'Back').click();
  await heading('Where should the files go?');
  await button(page, 'Back').click();
  await openRecover(page, /restored from a backup/);
  await button(page, 'Compare').click();
  await button(page, 'Look through them').click();
  await expect(page.getByRole('option', { name: /7\.dat/ })).toContainText('Auto: Mirror');
  await button(page, 'See what will change').click();
  await button(page, 'Change 1 file').click();
  await heading('Done, with some files left to settle');

  // A hold that the last sync itself raises is shown with its cause.
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await button(page, 'Continue').click();
  await button(page, 'Sync now').click();
  await expect(page.getByText(/80 of 81 files .* vanished/)).toBeVisible();
});

test('chosen paths go to a folder, and a mistake is explained with nothing written', async ({
  page,
  site,
}) => {
  await openRecover(page, /in a folder on this computer/);
  await page.getByLabel('Folder', { exact: true }).fill('rescued');
  await button(page, 'Show me the plan').click();
  await expect(page.getByRole('alert')).toContainText('"rescued" is not a full path');
  await page.getByLabel('Folder', { exact: true }).fill(site.at('rescued'));
  await page.getByText('Only some folders or files').click();
  await page.getByLabel('Paths').fill('no/such/reel');
  await button(page, 'Show me the plan').click();
  await atStep(page, 'The plan has stopped');
  await expect(page.getByRole('alert')).toContainText('no/such/reel');
  await expect(page.getByRole('alert')).not.toContainText(/lifeboat |--/);

  await button(page, 'Back').click();
  await page.getByLabel('Paths').fill('cut.edl\nshots/3.dat\n');
  await button(page, 'Show me the plan').click();
  await expect(button(page, 'Put back 2 files')).toBeVisible();
  expect(fs.existsSync(site.at('rescued'))).toBe(false);
  await button(page, 'Put back 2 files').click();
  await button(page, 'Finish').click();
  expect(fs.readdirSync(site.at('rescued'), { recursive: true }).sort()).toEqual([
    'cut.edl',
    'shots',
    'shots/3.dat',
  ]);
});

test('a carried, read-only disk refills the server, and replaces nothing that it cannot save', async ({
  page,
  site,
  lifeboat,
}) => {
  await lifeboat.must('remove', 'film');
  await must('chmod', ['-R', 'a-w', site.at('film')]);
  await lifeboat.must('open', site.at('film'), '--ssh-config', site.sshConfig);
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  write(site.tree, 'cut.edl', 'a newer cut');
  await openRecover(page, /Files are gone/);
  await button(page, 'Show me the plan').click();
  await button(page, 'Put back 80 files').click();
  await confirm(page, 'Replace them…');
  await expect(page.getByRole('alert')).toContainText('read-only');
  expect(fs.readFileSync(site.at('tree', 'cut.edl'), 'utf8')).toBe('a newer cut');
  expect(differences(site.at('before', 'shots'), site.at('tree', 'shots'))).toEqual([]);
});

test('a new server is trusted by its fingerprint, filled, and mirrored from then on', async ({
  page,
  site,
  lifeboat,
}) => {
  const fresh = await openSite();
  try {
    fs.writeFileSync(fresh.at('known_hosts'), '');
    await openRecover(page, /new, or was reinstalled/);
    await page.getByLabel('Server and folder').fill(`studio-lan:${fresh.tree}`);
    await page.getByLabel('SSH configuration file').fill(fresh.sshConfig);
    await atStep(page, 'Where should the files go?', { focused: false });
    await button(page, 'Show me the plan').click();
    await button(page, 'It matches: trust this server').click();
    await button(page, 'Put back 81 files').click();
    await button(page, 'Continue').click();
    expect(differences(site.tree, fresh.tree)).toEqual([]);
    await button(page, 'Mirror the new server').click();
    await button(page, 'Finish').click();
    await expect(page.getByRole('article')).toContainText('Good copy');
    await expect(page.getByRole('article')).not.toContainText('recovery is under way');
    expect((await lifeboat.json('status')).body.mirrors[0]).toMatchObject({
      source: `studio-lan:${fresh.tree}`,
      verdict: 'fresh',
    });
  } finally {
    await fresh.close();
  }
});

test('a server whose key has changed gets nothing until the new key is confirmed', async ({
  page,
  site,
  serving,
}) => {
  const stranger = fs.readFileSync(site.at('user_key.pub'), 'utf8').trim();
  fs.writeFileSync(site.at('known_hosts'), `[127.0.0.1]:${site.link.port} ${stranger}\n`);
  fs.rmSync(site.at('tree', 'shots'), { recursive: true });
  await openRecover(page, /new, or was reinstalled/);
  await button(page, 'Show me the plan').click();
  await expect(page.getByRole('alert')).toContainText('The server’s key has changed');
  await atStep(page, 'The plan has stopped');
  await expect(button(page, 'Try again')).toHaveCount(0);
  await confirm(page, 'The new key matches…');
  await button(page, 'Put back 80 files').click();
  await expect(page.getByRole('heading', { name: 'The files are back' })).toBeVisible();
  expect(differences(site.at('before'), site.tree)).toEqual([]);

  // Taking up an earlier plan keeps the way to its server: the key, and the configuration.
  const sshConfig = site.at('other_config');
  fs.copyFileSync(site.sshConfig, sshConfig);
  const ask = (name: string, input: object) => call(page, serving.address, name, { name: 'film', ...input });
  await ask('startRecovery', { work: 'compare', answers: { story: 'worked', sshConfig } });
  await expect(figure(page, 'Already right')).toHaveText('81');
  fs.writeFileSync(site.sshConfig, 'Host studio\n  Port none\n');
  await ask('adoptPlan', { plan: 'p1' });
  await button(page, 'See what will change').click();
  await expect(page.getByRole('heading', { name: 'This is what will change' })).toBeVisible();
});

test('the service writes nothing that has not been planned for that very place', async ({
  page,
  site,
  serving,
}) => {
  const start = async (work: string, answers: object) =>
    (
      await page.request.post(`${serving.address}calls/startRecovery`, {
        data: { name: 'film', work, answers },
      })
    ).json();
  await openRecover(page, /in a folder on this computer/);
  await page.getByLabel('Folder', { exact: true }).fill(site.at('planned'));
  await button(page, 'Show me the plan').click();
  await expect(button(page, 'Put back 81 files')).toBeVisible();
  for (const work of ['fill', 'overwrite', 'apply', 'undo'])
    expect(await start(work, { target: site.at('other') })).toMatchObject({ failure: { code: 'usage' } });
  expect(fs.existsSync(site.at('other'))).toBe(false);
});
