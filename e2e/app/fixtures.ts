import { test as base, expect, type Page } from '@playwright/test';
import axe from 'axe-core';
import { lifeboatAt, type Lifeboat } from '../rig/lifeboat.ts';
import { openSite, type Site } from '../rig/site.ts';
import { serve, type Serving } from './serving.ts';

/** Each test gets a real sshd, an empty home, and the window of a real service. */
export const test = base.extend<{ site: Site; lifeboat: Lifeboat; serving: Serving }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async site({}, use) {
    const site = await openSite();
    await use(site);
    await site.close();
  },
  lifeboat: ({ site }, use) => use(lifeboatAt(site)),
  async serving({ lifeboat }, use) {
    const serving = await serve(lifeboat);
    await use(serving);
    await serving.stop('SIGKILL');
  },
  async page({ page, serving }, use) {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    await page.goto(serving.address);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Adds `film`, a mirror of the site's tree, on the command line. It syncs only by hand, unless told. */
export const addFilm = (lifeboat: Lifeboat, site: Site, ...flags: string[]) =>
  lifeboat.must(
    'add',
    'film',
    `studio:${site.tree}`,
    site.at('film'),
    '--ssh-config',
    site.sshConfig,
    '--every',
    'never',
    ...flags,
  );

/** No axe violations and no sideways scrolling, in either theme, at the narrowest width. */
export async function expectSound(page: Page) {
  await page.setViewportSize({ width: 800, height: 780 });
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, colorScheme).toEqual([]);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(800);
}
