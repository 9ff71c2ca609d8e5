import { expect, type Page } from '@playwright/test';
import { button, expectSound } from './fixtures.ts';

/** The step is on show, has the keyboard, and passes axe. */
export async function atStep(page: Page, name: string, { focused = true } = {}) {
  const heading = page.getByRole('heading', { name, exact: true });
  await (focused ? expect(heading).toBeFocused() : expect(heading).toBeVisible());
  await expectSound(page);
}

export const figure = (page: Page, label: string) => page.locator(`dt:text-is("${label}") + dd`);

export async function openRecover(page: Page, story: RegExp) {
  await page.getByRole('link', { name: 'Recover', exact: true }).click();
  await page.getByRole('radio', { name: story }).check();
  await button(page, 'Continue').click();
}

export async function confirm(page: Page, label: string, word = 'film') {
  await button(page, label).press('Enter');
  await page.getByLabel(`Type ${word} to confirm`).fill(word);
  await page.keyboard.press('Enter');
}
