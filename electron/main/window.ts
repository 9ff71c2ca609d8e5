import { app, BrowserWindow, nativeTheme } from 'electron';
import { builtFile } from '../service/built-files.ts';
import { APP_ORIGIN } from './scheme.ts';

/** Brings the one window forward, making it first if need be. `quietly` disturbs nothing that is being typed. */
export function showWindow(route?: string, { quietly = false } = {}): void {
  const [existing] = BrowserWindow.getAllWindows();
  const window = existing ?? createWindow();
  const address = `${APP_ORIGIN}/${route ?? ''}`;
  if (!existing || (route && !quietly && window.webContents.getURL() !== address)) {
    // This rejects when a newer load overtakes it.
    window.loadURL(address).catch(() => undefined);
  }
  if (quietly) return window.showInactive();
  if (window.isMinimized()) window.restore();
  window.show();
}

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    show: false,
    width: 1080,
    height: 780,
    minWidth: 800,
    minHeight: 560,
    autoHideMenuBar: true,
    icon: builtFile('renderer/icon.png'),
    // The page's own ground, so that opening does not flash white.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0b131e' : '#f5f3ee',
    webPreferences: {
      preload: builtFile('preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      devTools: !app.isPackaged,
      spellcheck: false,
    },
  });
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') setImmediate(() => window.reload());
  });
  return window;
}
