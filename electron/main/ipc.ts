import { BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron';
import type { ServiceEvent } from '#shared/api.ts';
import { CHANNELS } from '#shared/backend.ts';
import { APP_ORIGIN } from './scheme.ts';
import type { Supervisor } from './supervisor.ts';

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
    return service.call(String(name), input);
  });
  ipcMain.handle(CHANNELS.pickPath, async (event, kind: unknown) => {
    const { filePaths } = await dialog.showOpenDialog(trustedWindow(event), {
      properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile', 'showHiddenFiles'],
    });
    return filePaths[0] ?? null;
  });
}

export function broadcast(event: ServiceEvent): void {
  for (const window of BrowserWindow.getAllWindows()) window.webContents.send(CHANNELS.event, event);
}
