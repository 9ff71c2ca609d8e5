import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { openPamSite } from '../rig/pam.ts';
import type { Site } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';
import { write } from '../rig/trees.ts';
import { button, expectSound } from './fixtures.ts';
import { setPolicy, test } from './managed.ts';

const HOUR = 3_600_000;
const iso = (time: number) => new Date(time).toISOString();

/** Another machine's report of `film`, which it synced so many hours ago. */
function report(site: Site, machine: string, hours: number, changes: object = {}) {
  const at = Math.round(Date.now() - hours * HOUR);
  const copy = {
    ...{ mirror: 'film', source: `studio:${site.tree}`, folder: '/home/ann/Mirrors/film', verdict: 'fresh' },
    ...{ mirroredAt: iso(at), ageSeconds: 0, staleAfterSeconds: 48 * 3600, files: 1, bytes: 4 },
    ...{ paused: false, damage: 0, hold: null, lastSync: { at: iso(at), outcome: 'synced' } },
    ...{ lastVerify: { at: iso(at), problemCount: 0 }, lastDrill: null, encryption: 'encrypted' },
    ...{ excludes: [], snapshots: [[7, at, 1, 4]], ...changes },
  };
  const file = site.at('fleet', `${machine}.json`);
  fs.writeFileSync(
    file,
    JSON.stringify({ format: 1, machine, version: '1.4.0', writtenAt: iso(at), copies: [copy] }),
  );
  fs.utimesSync(file, at / 1000, at / 1000);
}

const openFleet = (page: Page) => page.getByRole('link', { name: 'Fleet', exact: true }).click();
const answer = (page: Page) => page.getByRole('article', { name: /best copy of film/ });
const row = (page: Page, machine: string) =>
  page.getByRole('row').filter({ has: page.getByText(machine, { exact: true }) });

test.use({ timezoneId: 'Asia/Kolkata', permissions: ['clipboard-read'] });

test('the best copy comes first, now or before a disaster, and no bad report hides it', async ({
  page,
  site,
  lifeboat,
}) => {
  write(site.tree, 'cut.edl', 'reel');
  setPolicy(site, { top: ['min_copies = 3'], film: [] });
  await button(page, 'Sync now').click();
  await expect.poll(() => fs.existsSync(site.at('fleet', 'here.json'))).toBe(true);
  report(site, 'ann-laptop', 5.5);
  report(site, 'bo-laptop', 80, { encryption: 'plain', lastVerify: null });
  report(site, 'cy-laptop', 2, {
    verdict: 'damaged',
    damage: 3,
    encryption: 'unknown',
    lastDrill: { at: iso(Date.now() - 3.5 * HOUR), problemCount: 2 },
  });
  report(site, 'di-laptop', 1, { mirror: 'archive', verdict: 'held' });
  report(site, 'ed-laptop', 0.5, {
    mirror: 'sound',
    snapshots: [[7, Date.now() - HOUR, 1, 4, { unread: 2 }]],
  });
  report(site, 'fast-clock', -50);
  fs.writeFileSync(site.at('fleet', '<img src=x>\u202e.json'), '{"format":');
  fs.writeFileSync(site.at('fleet', 'new-hire.expected'), '');

  await openFleet(page);
  await expect(answer(page).getByRole('heading', { level: 2 })).toContainText('here');
  await expect(answer(page)).toContainText('It is the newest of the complete copies.');
  await expect(answer(page)).toContainText('Too few fresh copies: 2 of the 3 required');
  await expect(answer(page).getByRole('link', { name: 'open Recover' })).toHaveAttribute(
    'href',
    '#/mirror/film/recover',
  );
  await expect(row(page, 'ann-laptop').getByRole('cell')).toHaveText([
    'Good copy',
    /^5 h 3\d min\s+1 file$/,
    '5 hours ago',
    'Never',
    'Encrypted',
    'Unknown',
    '1.4.0',
  ]);
  await expect(row(page, 'here')).toContainText('Not confined');
  await expect(row(page, 'bo-laptop')).toContainText(/Out of date.*3 d 8 h.*Not encrypted/s);
  await expect(row(page, 'cy-laptop')).toContainText(/Damaged.*3 hours ago\s*2 problems\s*Unknown/s);
  await expect(row(page, 'fast-clock')).not.toContainText('Good copy');
  await expect(page.getByRole('article')).toHaveText([
    /of film/,
    /of archive.*not to accept\s+the change/s,
    /Has flaws.*of sound/s,
  ]);
  await expect(row(page, 'ed-laptop')).toContainText('Has flaws');
  await expect(page.getByText('2 reports flagged')).toBeVisible();
  await expect(page.getByText('<img src=x>\\u202e.json')).toBeVisible();
  await expect(page.locator('main img')).toHaveCount(0);
  await expect(page.getByText('1 machine never reported').locator('..')).toContainText('new-hire');
  await expectSound(page);

  const typed = (hours: number) => iso(Date.now() + (5.5 - hours) * HOUR).slice(0, 16);
  const rankBefore = async (hours: number) => {
    await page.getByLabel('Before the disaster').fill(typed(hours));
    await button(page, 'Rank as of then').click();
  };
  await rankBefore(-1);
  await expect(page.getByText('That time has not come yet')).toBeVisible();
  await rankBefore(100);
  await expect(answer(page)).toContainText('Nobody has one');
  await rankBefore(3);
  await expect(answer(page).getByRole('heading', { level: 2 })).toContainText(/from before.*ann-laptop/s);
  await expect(row(page, 'here')).toContainText('reports nothing that old');
  await expect(row(page, 'fast-clock')).toContainText('not ranked');
  await answer(page).getByRole('button', { name: 'Copy the command' }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'lifeboat restore film TARGET --at s7',
  );
  await expectSound(page);
  await button(page, 'Rank as of now').click();
  await expect(row(page, 'here')).toContainText('Best');
  await page.setViewportSize({ width: 400, height: 780 });
  expect((await answer(page).getByRole('heading', { level: 2 }).boundingBox())?.width).toBeGreaterThan(250);
  const cells = row(page, 'bo-laptop').getByRole('cell');
  expect(await cells.evaluateAll((all) => all.some((cell) => cell.scrollWidth > cell.clientWidth))).toBe(
    false,
  );
  const { mirrors } = (await lifeboat.json('fleet')).body;
  expect(mirrors).toMatchObject([
    { name: 'archive' },
    { name: 'film', best: { machine: 'here' } },
    { name: 'sound' },
  ]);
});

test('a thousand machines go on ageing, and a reading that fails leaves none looking good', async ({
  page,
  site,
}) => {
  setPolicy(site, {});
  for (let index = 0; index < 1000; index++) report(site, `laptop-${index}`, 1.5 + index / 10);
  report(site, 'on-the-edge', 1, { staleAfterSeconds: 3600 + 200 });
  await page.clock.install();
  await page.reload();
  await openFleet(page);
  await expect(page.getByText('1–50 of 1,001')).toBeVisible();
  await button(page, 'Next').click();
  await expect(row(page, 'laptop-49')).toBeVisible();
  await page.getByRole('searchbox').fill('LAPTOP-999');
  await expect(page.getByRole('rowheader')).toHaveText([/laptop-999/]);
  await page.getByRole('searchbox').fill('');
  await expect(row(page, 'on-the-edge')).toContainText('Good copy');

  fs.renameSync(site.at('fleet'), site.at('away'));
  await page.clock.fastForward(240_000);
  await expect(row(page, 'on-the-edge')).toContainText(/Out of date\s*1 h [4-9] min/);
  await expect(row(page, 'laptop-0')).toContainText('Good copy');

  await page.clock.fastForward(65_000);
  await expect(page.getByText('The reports could not be read')).toBeVisible();
  await expect(page.getByText('What follows is 5 minutes old')).toBeVisible();
  await expect(answer(page)).toContainText('When last read');
  await expect(row(page, 'laptop-0')).toContainText('Was good');
  await expect(page.getByText('Good copy', { exact: true })).toHaveCount(0);
  await page.getByLabel('Before the disaster').fill('2020-01-01T09:00');
  await button(page, 'Rank as of then').click();
  await expect(answer(page)).toContainText(/When last read.*Nobody has one/s);
  await page.getByLabel('Before the disaster').fill('');
  await button(page, 'Rank as of then').click();
  await page.getByLabel('Show', { exact: true }).selectOption('Never verified');
  await expect(page.getByText('No copy matches')).toBeVisible();
  await expectSound(page);

  await page.reload();
  await expect(row(page, 'laptop-0')).toContainText('Was good');
  await expect(page.getByText('The reports could not be read')).toBeVisible();
  fs.renameSync(site.at('away'), site.at('fleet'));
  await button(page, 'Refresh').click();
  await expect(row(page, 'laptop-0')).toContainText('Good copy');
  await expect(page.getByText('What follows is')).toBeHidden();

  await button(page, 'Another folder…').click();
  await page.getByLabel('The fleet’s folder').fill('reports');
  await button(page, 'Show the fleet').click();
  await expect(page.getByText('"reports" is not a full path')).toBeVisible();
  await expect(answer(page)).toBeHidden();
  await button(page, 'Use the policy’s folder').click();
  await expect(answer(page)).toBeVisible();
});

const testWithPassword = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, use) {
    const site = await openPamSite();
    await use(site);
    await site.close();
  },
});

testWithPassword(
  'a typed folder asks about its host’s key and for a password, and is remembered',
  async ({ page, site }) => {
    report(site, 'ann-laptop', 1);
    fs.writeFileSync(site.at('known_hosts'), `[127.0.0.1]:${site.port} ${await makeKey(site.at('old'))}\n`);
    fs.writeFileSync(site.at('user_key.pub'), '');
    const show = async (host: string) => {
      await page.getByLabel('The fleet’s folder').fill(`${host}:${site.at('fleet')}`);
      await page.getByLabel('SSH configuration file').fill(site.sshConfig);
      await button(page, 'Show the fleet').click();
    };
    await openFleet(page);
    await page.getByLabel('Fresh copies required').fill('two');
    await expect(page.getByText('Give a whole number')).toBeVisible();
    await page.getByLabel('Fresh copies required').fill('2');
    await show('studio-lan');
    await button(page, 'Replace the key…').click();
    await page.getByLabel(/to confirm/).fill('studio-lan');
    await button(page, 'Trust the new key').click();
    await expect(page.getByRole('dialog')).toBeVisible();
    await button(page, 'Not now').click();
    await expect(page.getByText('Sign-in needed')).toBeVisible();

    await show('studio');
    await expect(page.getByText('Is this the right server?')).toBeVisible();
    await expectSound(page);
    await button(page, 'It matches: trust this server').click();
    await page.getByLabel(/^Password for/).fill((site as Site & { password: string }).password);
    await page.keyboard.press('Enter');
    await expect(answer(page)).toContainText('ann-laptop');
    await page.reload();
    await expect(answer(page)).toContainText(/ann-laptop.*1 of the 2 required/s);
  },
);
