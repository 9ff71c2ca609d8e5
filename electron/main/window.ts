import { BrowserWindow, nativeTheme } from 'electron';
import { builtFile } from '../service/built-files.ts';
import { APP_ORIGIN } from './scheme.ts';

/** Brings the one window forward, making it first if need be. */
export function showWindow(): void {
  const [existing] = BrowserWindow.getAllWindows();
  if (!existing) return createWindow();
  if (existing.isMinimized()) existing.restore();
  existing.show();
}

function createWindow(): void {
  const window = new BrowserWindow({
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
      // The spelling checker would download dictionaries.
      spellcheck: false,
    },
  });
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') setImmediate(() => window.reload());
  });
  void window.loadURL(`${APP_ORIGIN}/`);
}
