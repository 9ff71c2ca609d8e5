// The window on an injected backend, as under Electron, with a mirror in every state at once.
import { expect } from '@playwright/test';
import type { Failure } from '#shared/errors.ts';
import { button, expectSound, test } from './fixtures.ts';
import { EVERY_STATE, injectBackend } from './samples.ts';

test.beforeEach(async ({ page }) => {
  await injectBackend(page, EVERY_STATE);
  await page.reload();
  await expect(page.getByRole('article')).toHaveCount(EVERY_STATE.mirrors.length);
});

test('each verdict has its own words and its own shape', async ({ page }) => {
  const verdicts = await page
    .locator('.verdict')
    .evaluateAll((all) =>
      all.map((one) => ({ words: one.textContent, shape: one.querySelector('svg')?.innerHTML })),
    );
  expect(new Set(verdicts.map(({ words }) => words)).size).toBe(EVERY_STATE.mirrors.length);
  expect(new Set(verdicts.map(({ shape }) => shape)).size).toBe(EVERY_STATE.mirrors.length);
  await expectSound(page);
});

test('a waiting retry and a needed sign-in say so, each with its button', async ({ page }) => {
  const [mirror] = EVERY_STATE.mirrors;
  const failed = (error: Failure) =>
    ({ at: new Date().toISOString(), outcome: 'failed', wireBytes: 0, error }) as const;
  const failure = { code: 'unreachable', message: 'studio did not answer.' } as const;
  const locked = { code: 'sign-in-needed', message: 'The key needs its passphrase.' } as const;
  const nextRunAt = new Date(Date.now() + 30 * 60_000).toISOString();
  await injectBackend(page, {
    ...EVERY_STATE,
    mirrors: [
      { ...mirror, name: 'waiting', lastSync: failed(failure) },
      { ...mirror, name: 'locked', lastSync: failed(locked) },
    ],
    outlooks: { waiting: { nextRunAt, retry: { attempt: 3, failure } } },
  });
  await page.reload();
  const card = (name: string) => page.getByRole('article', { name });
  await expect(card('waiting')).toContainText(/Waiting to try again in \d+ minutes/);
  await expect(card('waiting').getByRole('button', { name: 'Try now' })).toBeVisible();
  await expect(card('locked')).toContainText('Sign-in needed');
  await expect(card('locked').getByRole('button', { name: 'Sign in' })).toBeVisible();
});

test('a card shows every warning in its status', async ({ page }) => {
  const card = (name: string) => page.getByRole('article', { name });
  await expect(card('held')).toContainText('4,100 of 5,230 files are gone');
  await expect(card('held')).toContainText('shots/reel-2');
  await expect(card('held')).toContainText('also out of date');
  await expect(card('incomplete')).toContainText('finance/budget.xlsx');
  await expect(card('stale')).toContainText('Nothing has changed on the server for 30 days');
  await expect(card('stale')).toContainText('studio did not answer');

  await button(page, 'Show more').click();
  await expect(card('damaged')).toContainText('plates/7.exr');
  await expect(card('damaged')).toContainText('And 12 more');
});

test('the system’s picker fills in the folder', async ({ page }) => {
  await button(page, 'Open existing').click();
  await button(page, 'Choose a folder…').click();
  await expect(page.getByLabel('The mirror’s folder')).toHaveValue('/picked/folder');
});
