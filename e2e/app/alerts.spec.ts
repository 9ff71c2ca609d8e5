import fs from 'node:fs';
import { expect } from '@playwright/test';
import { openReceiver, TOKEN } from '../rig/receiver.ts';
import { write } from '../rig/trees.ts';
import { addFilm, button, expectSound, test } from './fixtures.ts';
import { EVERY_STATE, injectBackend } from './samples.ts';

test('a hold reaches the browser’s notifications, and calls that fail show on the card', async ({
  page,
  site,
  lifeboat,
}) => {
  // A browser with no screen shows no notifications, so this records what it is asked to show.
  await page.addInitScript(() => {
    class Recorded {
      static permission = 'default';
      static shown: Recorded[] = [];
      static requestPermission = async () => (Recorded.permission = 'granted');
      title: string;
      close = () => undefined;
      constructor(title: string) {
        this.title = title;
        Recorded.shown.push(this);
      }
    }
    Object.assign(window, { Notification: Recorded });
  });
  await page.reload();
  const receiver = await openReceiver();
  receiver.status = 503;
  try {
    for (let index = 0; index < 200; index++) write(site.tree, `shots/${index}.txt`, `shot ${index}`);
    await addFilm(lifeboat, site);
    await lifeboat.must('set', 'film', 'every=never');
    for (const key of ['webhook', 'heartbeat'])
      await lifeboat.must('set', 'film', `${key}=${receiver.address}`);
    await lifeboat.must('sync', 'film');
    const card = page.getByRole('article', { name: 'film' });
    await expect(card).toContainText('The heartbeat did not get through');
    await expect(card).toContainText('Good copy');
    await expectSound(page);

    await button(page, 'Allow notifications').press('Enter');
    await expect(page.getByRole('contentinfo')).toContainText('will tell you');
    fs.rmSync(`${site.tree}/shots`, { recursive: true });
    expect((await lifeboat.run('sync', 'film')).code).toBe(3);
    await expect(card).toContainText('The webhook did not get through');
    await expect(card).toContainText('1 alert will be sent again');
    await expect(card).not.toContainText(TOKEN);
    expect(await page.evaluate('Notification.shown.map(({ title }) => title)')).toEqual([
      'film is held for safety',
    ]);
    await page.evaluate('Notification.shown[0].onclick()');
    await expect(page).toHaveURL(/#\/mirror\/film\/held$/);
  } finally {
    receiver.close();
  }
});

test('the switch for starting at login shows what the system did', async ({ page }) => {
  await injectBackend(page, EVERY_STATE);
  await page.addInitScript(() => {
    let on = false;
    const startAtLogin = async (wanted?: boolean) => ({
      on: (on ||= wanted === true),
      fault: wanted === false ? 'The system refused.' : null,
    });
    Object.assign(Reflect.get(window, 'lifeboat'), { startAtLogin });
  });
  await page.reload();
  const login = page.getByLabel('Start at login');
  await login.press('Space');
  await expect(login).toBeChecked();
  await login.press('Space');
  await expect(page.getByRole('contentinfo')).toContainText('The system refused.');
  await expect(login).toBeChecked();
  await expectSound(page);
});
