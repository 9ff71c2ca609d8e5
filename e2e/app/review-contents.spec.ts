import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { frame } from '../../electron/practice/pictures.ts';
import { Random } from '../../electron/practice/random.ts';
import { must } from '../rig/process.ts';
import { openSite } from '../rig/site.ts';
import { button, expectSound, test as base } from './fixtures.ts';
import { chosenRow, diverge, expectRow, expectSaved, many, openQueue, plan, write } from './review.ts';

/** Only a verbose sshd logs the end of a connection. */
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, use) {
    const site = await openSite({ sshd: ['LogLevel VERBOSE'] });
    await use(site);
    await site.close();
  },
});

const side = (page: Page, tree: string) => page.getByRole('group', { name: `${tree}’s content` });
const script = (changes: Record<number, string> = {}) =>
  Array.from(
    { length: 60 },
    (_, index) => `${changes[index + 1] ?? `Line ${index + 1} of the script`}\n`,
  ).join('');

async function goTo(page: Page, name: string) {
  await page
    .getByRole('option')
    .filter({ hasText: name.split('/').at(-1) })
    .click();
  await expectRow(page, name);
}

test('each kind of row is shown honestly, as text and never as markup', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  const svg = (word: string) =>
    `<svg onload="document.title='ran'"><script>throw Error('${word}')</script></svg>\n`;
  const trees = (word: string) => ({
    'b/sunset.png': frame(new Random(word)),
    'c/logo.svg': svg(word),
    'c/cache.bin': Buffer.concat([Buffer.of(1, 0, 0, 2), randomBytes(900)]),
    'c/huge.exr': Buffer.alloc(17 << 20, word),
    'c/latest': { link: word },
    'c/rotten.txt': `${word} is sound\n`,
  });
  await diverge(
    lifeboat,
    site,
    {
      ...trees('mirror'),
      'a/script.txt': script({ 10: 'Line 10 of the film' }),
      'c/clash': 'file',
      'c/ends.txt': 'a\nb\n',
      'c/gone.txt': 'was here',
    },
    {
      ...trees('server'),
      'a/script.txt': script({ 40: 'A new ending' }),
      'c/clash/inner.txt': 'in',
      'c/ends.txt': 'a\r\nb\r\n',
    },
  );
  await plan(lifeboat, site, { 'a/script.txt': script(), 'c/gone.txt': 'older' });
  fs.chmodSync(site.at('film/current/c/rotten.txt'), 0o600);
  fs.writeFileSync(site.at('film/current/c/rotten.txt'), 'mirror is wrong\n');
  await openQueue(page, serving.address);
  const row = chosenRow(page);

  await expect(row.locator('del')).toHaveText(['Line 10 of the film', 'Line 40 of the script']);
  await expect(row.locator('ins')).toHaveText(['Line 10 of the script', 'A new ending']);
  await expect(row).toContainText('They differ in 2 places.');
  await expect(row.locator('mark')).toHaveText(['film', 'script']);
  await expect(row.getByRole('row', { name: /^Base/ })).toContainText('2024');
  await expectSound(page);
  await button(page, '23 unchanged lines').click();
  await expect(row).toContainText('Line 25 of the script');
  await button(page, 'Proposed merge').click();
  await expect(row.locator('ins')).toHaveText(['Line 10 of the film']);

  await goTo(page, 'b/sunset.png');
  await expect(row.getByRole('img')).toHaveCount(2);
  await button(page, 'Swipe').click();
  await page.getByRole('slider').fill('20');
  await expect(row.locator('canvas').last()).toHaveCSS('clip-path', /20%/);
  await expectSound(page);
  await button(page, 'Difference').click();
  await expect(row).toContainText(/5,1\d\d of 5,184 pixels differ/);

  await goTo(page, 'c/logo.svg');
  await expect(row.locator('ins')).toHaveText(svg('server'));
  expect(await page.title()).not.toBe('ran');

  for (const [name, tree, words] of [
    ['c/cache.bin', 'Server', 'neither text nor a picture'],
    ['c/huge.exr', 'Server', 'too large to show here (17.8 MB)'],
    ['c/latest', 'Server', 'A link to server'],
    ['c/gone.txt', 'Server', 'nothing at this path'],
    ['c/rotten.txt', 'Mirror', 'damaged'],
  ]) {
    await goTo(page, name);
    await expect(side(page, tree)).toContainText(words);
  }
  await goTo(page, 'c/ends.txt');
  await expect(row).toContainText('only in line endings or encoding');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('k');
  await expectRow(page, 'c/clash');
  await expect(side(page, 'Server')).toContainText('This is a folder');
  await expect(button(page, 'Mirror Removes the server’s folder, for the mirror’s file')).toBeVisible();
  await expectSound(page);
});

for (const transport of ['helper', 'sftp']) {
  test(`the server’s content comes over one ${transport} connection, checked, and is never needed`, async ({
    page,
    site,
    lifeboat,
    serving,
  }) => {
    const filler = randomBytes(600_000).toString('hex').replace(/.{60}/g, '$&\n');
    const trees = (word: string) => ({
      ...many('a [é]*', 3, word),
      ...many('b/far', 30, word),
      'c/long.txt': `${filler}${word}\n`,
    });
    await diverge(lifeboat, site, trees('mirror'), trees('server'), '--transport', transport);
    await plan(lifeboat, site);
    const edited = site.at('tree/a [é]*/001.txt');
    write(site.tree, { 'a [é]*/001.txt': 'a [é]*/001.txt SERVER\n' }, fs.statSync(edited).mtime);
    const signIns = () => site.serverLog().match(/Accepted publickey/g)?.length ?? 0;
    const before = signIns();
    await openQueue(page, serving.address);
    const added = chosenRow(page).locator('ins');

    await expect(added).toHaveText('a [é]*/000.txt server');
    await page.keyboard.press('j');
    await expect(side(page, 'Server')).toContainText('changed or gone since the plan');
    await page.keyboard.type('jj');
    await expect(added).toHaveText('b/far/000.txt server');
    await page.getByRole('listbox').press('End');
    await expect(added).toHaveText('server');
    expect(signIns()).toBe(before + 1);

    site.link.refusing = true;
    site.link.cut();
    await page.keyboard.type('k'.repeat(29));
    await expect(added, 'it was fetched ahead').toHaveText('b/far/001.txt server');
    await page.keyboard.type('j'.repeat(27));
    await expect(side(page, 'Server')).toContainText('you can still decide');
    await expect(side(page, 'Mirror')).toContainText('b/far/028.txt mirror');
    await page.keyboard.press('m');
    await expectSaved(page, '1 of 34');
    await expect(side(page, 'Server')).toContainText('you can still decide');
    site.link.refusing = false;
    await button(page, 'Try again').click();
    await expect(added).toHaveText('b/far/029.txt server');
  });
}

test('a sign-in that is declined is not asked for at every row, and leaving signs out', async ({
  page,
  site,
  lifeboat,
  serving,
}) => {
  await diverge(lifeboat, site, many('shots', 3, 'mirror'), many('shots', 3, 'server'));
  await plan(lifeboat, site);
  await must('ssh-keygen', ['-q', '-p', '-a', '1', '-N', 'some summers', '-f', site.at('user_key')]);
  await openQueue(page, serving.address);
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Escape');
  await expect(side(page, 'Server')).toContainText('you can still decide');
  await page.keyboard.press('m');
  await expectRow(page, 'shots/001.txt');
  await expect(side(page, 'Server')).toContainText('you can still decide');

  await button(page, 'Try again').click();
  await page.getByRole('dialog').waitFor();
  await page.keyboard.type('some summers\n');
  await expect(chosenRow(page).locator('ins')).toHaveText('shots/001.txt server');
  await expectSaved(page, '1 of 3');

  const logged = site.serverLog().length;
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect.poll(() => site.serverLog().slice(logged)).toMatch(/Connection (closed|reset)|Disconnected/);
});
