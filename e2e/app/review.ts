import fs from 'node:fs';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import type { Lifeboat } from '../rig/lifeboat.ts';
import type { Site } from '../rig/site.ts';
import { addFilm } from './fixtures.ts';

/** A file's content, or a link's target. */
export type Files = Record<string, string | Buffer | { link: string }>;

export function write(root: string, files: Files, date = new Date()) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'object' && 'link' in content) fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, content);
    fs.lutimesSync(file, date, date);
  }
}

export function many(folder: string, count: number, content: string): Files {
  const names = Array.from(
    { length: count },
    (_, index) => `${folder}/${String(index).padStart(3, '0')}.txt`,
  );
  return Object.fromEntries(names.map((name) => [name, `${name} ${content}\n`]));
}

/** Mirrors one tree, and then leaves the server with another. */
export async function diverge(
  lifeboat: Lifeboat,
  site: Site,
  mirror: Files,
  server: Files,
  ...flags: string[]
) {
  write(site.tree, mirror, new Date('2024-03-01T10:00Z'));
  await addFilm(lifeboat, site, ...flags);
  await lifeboat.must('sync', '--accept');
  for (const name of fs.readdirSync(site.tree)) fs.rmSync(path.join(site.tree, name), { recursive: true });
  write(site.tree, server, new Date(Date.now() + 3_600_000));
}

export async function plan(lifeboat: Lifeboat, site: Site, base?: Files) {
  if (base) write(site.at('base'), base, new Date('2024-01-01T10:00Z'));
  const flags = base ? ['--base', site.at('base')] : [];
  const { code, body } = await lifeboat.json('reconcile', 'film', '--plan', site.at('plan.csv'), ...flags);
  expect(code, JSON.stringify(body)).toBe(4);
  return body;
}

export async function call(page: Page, address: string, name: string, input: object) {
  const response = await page.request.post(new URL(`calls/${name}`, address).href, { data: input });
  return response.json();
}

export async function openQueue(page: Page, address: string) {
  expect(await call(page, address, 'adoptPlan', { name: 'film', plan: 'p1' })).toMatchObject({ ok: true });
  await call(page, address, 'answerRecovery', { name: 'film', answers: { step: 'review' } });
  await page.goto(`${address}#/mirror/film/recover`);
  await expect(chosenRow(page).getByRole('heading').first()).toBeVisible();
}

export const queue = (page: Page) => page.getByRole('region', { name: 'Review queue' });
export const chosenRow = (page: Page) => page.getByRole('region', { name: 'The chosen row' });
export const expectRow = (page: Page, name: string) =>
  expect(chosenRow(page).getByRole('heading', { level: 3 })).toHaveText(name);
export const expectSaved = (page: Page, count: string) =>
  expect(queue(page)).toContainText(`${count} decided · All saved`);

/** What the service has on its disk, by path. */
export async function decisions(page: Page, address: string) {
  const plan = { name: 'film', plan: 'p1' };
  const { numbers } = (await call(page, address, 'listReview', { ...plan, filter: {} })).value;
  const found: Record<string, string> = {};
  while (numbers.length > 0) {
    const rows = await call(page, address, 'readReviewRows', { ...plan, numbers: numbers.splice(0, 200) });
    for (const { path, decision } of rows.value) if (decision) found[path] = decision;
  }
  return found;
}
