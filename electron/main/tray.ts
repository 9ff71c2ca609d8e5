import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import { builtFile } from '../service/built-files.ts';
import { type Glance, glanceAt, trayImageName } from './glance.ts';
import { startAtLogin } from './login.ts';
import { notify } from './notifications.ts';
import type { Updates } from './updates.ts';
import { showWindow } from './window.ts';

const imageOf = ({ shape }: Glance): string => builtFile(`tray/${trayImageName(shape, process.platform)}`);

/** Returns the way to update it, which also keeps the tray from being collected. */
export function createTray(updates: Updates | undefined): (glance: Glance) => void {
  const first = glanceAt(undefined);
  const tray = new Tray(imageOf(first));
  let shown = '';

  function show(glance: Glance): void {
    const atLogin = startAtLogin().on;
    const offer = updates?.offer();
    // Setting a menu closes it if it is open.
    const wanted = JSON.stringify([glance, atLogin, offer]);
    if (wanted === shown) return;
    shown = wanted;

    function toggleLogin(): void {
      const { fault } = startAtLogin(!atLogin);
      if (fault) notify({ title: 'Start at login was not changed', body: fault, route: '#/' });
      shown = '';
      show(glance);
    }
    const items: MenuItemConstructorOptions[] = [
      { label: glance.summary, enabled: false },
      ...glance.rows.map(({ label, route }) => ({ label, click: () => showWindow(route) })),
      { type: 'separator' },
      // Some Linux desktops report no click on the icon, so the menu offers everything.
      { label: 'Open Lifeboat', click: () => showWindow() },
      { label: 'Start at login', type: 'checkbox', checked: atLogin, click: toggleLogin },
      ...(offer ? [{ ...offer, click: () => void updates?.accept() }] : []),
      { type: 'separator' },
      { label: 'Quit and stop syncing', click: () => app.quit() },
    ];
    tray.setImage(imageOf(glance));
    tray.setToolTip(`Lifeboat: ${glance.summary}`);
    tray.setContextMenu(Menu.buildFromTemplate(items));
  }

  if (process.platform !== 'darwin') tray.on('click', () => showWindow());
  show(first);
  return show;
}
