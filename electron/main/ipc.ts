import { BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { Result, ServiceEvent } from '#shared/api.ts';
import { CHANNELS } from '#shared/backend.ts';
import { startAtLogin } from './login.ts';
import { APP_ORIGIN } from './scheme.ts';
import type { Supervisor } from './supervisor.ts';

const RESTARTING: Result<never> = {
  ok: false,
  failure: {
    code: 'unavailable',
    message:
      'Lifeboat’s service stopped, and is being started again. Your copies are safe, and an interrupted sync can be resumed. If this lasts, quit Lifeboat and open it again.',
  },
};

/** The window that asked. Anything but the top frame of Lifeboat's own page is refused. */
function trustedWindow({ sender, senderFrame }: IpcMainInvokeEvent): BrowserWindow {
  const window = BrowserWindow.fromWebContents(sender);
  if (window && senderFrame?.origin === APP_ORIGIN && senderFrame.parent === null) return window;
  throw new Error('Only Lifeboat’s own window may call.');
}

export function answerCalls(service: Supervisor): void {
  // The service validates the name and the input, the same way for both hosts.
  ipcMain.handle(CHANNELS.call, (event, name: unknown, input: unknown) => {
    trustedWindow(event);
    return service.call(String(name), input).catch(() => RESTARTING);
  });
  ipcMain.handle(CHANNELS.startAtLogin, (event, on: unknown) => {
    trustedWindow(event);
    if (on !== undefined && typeof on !== 'boolean')
      throw new Error('Starting at login is either on or off.');
    return startAtLogin(on);
  });
  ipcMain.handle(CHANNELS.pickPath, async (event, kind: unknown) => {
    const window = trustedWindow(event);
    if (kind !== 'folder' && kind !== 'file') throw new Error('Only a folder or a file can be picked.');
    const { filePaths } = await dialog.showOpenDialog(window, {
      properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile', 'showHiddenFiles'],
    });
    return filePaths[0] ?? null;
  });
}

export function broadcast(event: ServiceEvent): void {
  for (const window of BrowserWindow.getAllWindows()) window.webContents.send(CHANNELS.event, event);
}
