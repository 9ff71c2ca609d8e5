import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { addFilm, button, expectSound, test } from './fixtures.ts';
import { addHugeSnapshot, HOSTILE, HOSTILE_SHOWN, list, openTab, put, row } from './history.ts';

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const file = (page: Page, name: string | RegExp) => row(page, 'Files', name);

// The service must find no desktop, even where there is one.
test.use({
  lifeboat: ({ lifeboat }, use) => {
    Object.assign(lifeboat.options.env, { DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'test' });
    return use(lifeboat);
  },
});

async function bringBack(page: Page, action: string, target: string) {
  await button(page, `${action}…`).click();
  await page.getByLabel('Into the folder').fill(target);
  await page.keyboard.press('Enter');
  return page.getByRole('dialog');
}

test('an earlier version is found, compared, restored, copied and pinned', async ({
  page,
  site,
  lifeboat,
}) => {
  put(site, 'edit/cut.edl', 'opening\nold ending\n');
  fs.chmodSync(site.at('tree', 'edit/cut.edl'), 0o444);
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  fs.rmSync(site.at('tree', 'edit/cut.edl'));
  put(site, 'edit/cut.edl', Buffer.from('\ufeffopening\r\nnew ending\r\n', 'utf16le'));
  await lifeboat.must('sync');
  await openTab(page, 'files');

  await expect(file(page, 'edit')).toBeVisible();
  for (const key of ['ArrowDown', 'Enter']) await list(page, 'Files').press(key);
  await expect(file(page, 'cut.edl')).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('deletion')).toHaveText('old ending');
  await expect(page.getByRole('insertion')).toHaveText('new ending');
  await button(page, 'Show in folder').click();
  await expect(region(page, 'Details')).toContainText(site.at('film/current/edit/cut.edl'));
  await expectSound(page);

  await page.getByRole('radio', { name: /s1/ }).check();
  const dialog = await bringBack(page, 'Restore', site.at('film/current'));
  await expect(dialog.getByRole('alert')).toContainText('inside the mirror');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Restore…')).toBeFocused();
  await expect(await bringBack(page, 'Restore', site.at('out'))).toContainText('1 file written');
  expect(fs.readFileSync(site.at('out/edit/cut.edl'), 'utf8')).toBe('opening\nold ending\n');
  await button(page, 'Done').click();

  await expect(await bringBack(page, 'Take a copy', site.at('out/edit'))).toContainText('cut (2).edl');
  expect(
    ['cut.edl', 'cut (2).edl'].map((name) => fs.statSync(site.at('out/edit', name)).mode & 0o777),
  ).toEqual([0o444, 0o644]);
  await expectSound(page);
  await button(page, 'Done').click();

  await page.getByRole('combobox', { name: 'Snapshot' }).selectOption('s1');
  await button(page, 'Pin').click();
  await expect(region(page, 'Pinned snapshots')).toContainText('Keeps 1 file, with 19 B');
  await button(page, 'Release…').click();
  await button(page, 'Release').click();
  await expect(region(page, 'Pinned snapshots')).toHaveCount(0);
});

test('odd names and contents are shown safely, and local edits are listed', async ({
  page,
  site,
  lifeboat,
}) => {
  const notText = (folder: string) => Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9)]);
  put(site, HOSTILE, 'harmless');
  put(site, 'caf\\xe9', 'the look-alike');
  fs.writeFileSync(notText(site.tree), 'the real one');
  put(site, 'art/logo.svg', '<svg onload="document.title=1"/>');
  put(site, 'art/icon.png', fs.readFileSync('build/icons/icon.png'));
  for (const name of ['notes.txt', 'plan.txt']) put(site, name, 'theirs\n');
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  for (const name of ['notes.txt', 'plan.txt']) {
    fs.chmodSync(site.at('film/current', name), 0o644);
    fs.writeFileSync(site.at('film/current', name), 'my own\n\n');
  }
  await lifeboat.must('sync');
  fs.chmodSync(site.at('film/current', HOSTILE), 0o644);
  fs.writeFileSync(site.at('film/current', HOSTILE), 'tampered');
  await openTab(page, 'files');
  const preview = region(page, 'Preview');

  await file(page, HOSTILE_SHOWN).click();
  await expect(preview).toContainText('nothing that matches this version’s checksum');
  await file(page, /caf\\xe9\s+14 B/).click();
  await expect(preview).toContainText('the look-alike');
  await file(page, /caf\\xe9\s+12 B/).click();
  await expect(preview).toContainText('the real one');
  await expect(await bringBack(page, 'Restore', site.at('out'))).toContainText('1 file written');
  expect(fs.readFileSync(notText(site.at('out')), 'utf8')).toBe('the real one');
  await button(page, 'Done').click();

  await page.getByRole('searchbox').fill('ART logo');
  await file(page, 'logo.svg').click();
  await expect(preview).toContainText('<svg onload="document.title=1"/>');
  await page.getByRole('searchbox').fill('.png');
  await file(page, 'icon.png').click();
  const opacityAtCentre = (canvas: HTMLCanvasElement) =>
    canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3];
  await expect.poll(() => preview.locator('canvas').evaluate(opacityAtCentre)).toBe(255);
  await expect(page.locator('main img')).toHaveCount(0);

  await row(page, 'Edits', 'notes.txt').click();
  await expect(page.getByRole('insertion').first()).toHaveText('my own');
  await expectSound(page);
  await button(page, 'Discard…').click();
  await button(page, 'Discard').click();
  await expect(row(page, 'Edits', '.txt')).toHaveText([/plan\.txt/]);
  await button(page, 'Discard all…').click();
  await button(page, 'Discard').click();
  await expect(region(page, 'Edits set aside')).toHaveCount(0);
  expect((await lifeboat.json('edits', 'film')).body.edits).toEqual([]);
});

test('100,000 rows keep few in the page, and the last can be reached', async ({ page, site, lifeboat }) => {
  put(site, 'cut.edl', 'final');
  await addFilm(lifeboat, site);
  await lifeboat.must('sync');
  addHugeSnapshot(site, 100_000);

  await openTab(page, 'files');
  await expect(region(page, 'Browser')).toContainText('100,000 items');
  await list(page, 'Files').press('End');
  await expect(file(page, 'frame.100000.exr')).toBeInViewport();
  await expect(region(page, 'Details').getByRole('heading')).toHaveText('frame.100000.exr');
  expect(await file(page, '').count()).toBeLessThan(60);

  await openTab(page, 'activity');
  await expect(region(page, 'This run')).toContainText('100,001 paths');
  await list(page, 'Changed paths').press('End');
  await expect(row(page, 'Changed paths', 'frame.99999.exr')).toHaveAttribute('aria-selected', 'true');
  expect(await row(page, 'Changed paths', '').count()).toBeLessThan(60);
});
