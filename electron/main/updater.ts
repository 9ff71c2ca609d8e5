import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import type { AppUpdater } from 'electron-updater';
import type { Overview } from '#shared/api.ts';
import { isActive } from '#shared/jobs.ts';
import { defaultHome } from '../engine/mirror/registry.ts';
import { policyFor } from '../engine/policy/policy.ts';
import { notify } from './notifications.ts';
import type { Supervisor } from './supervisor.ts';
import { type Feed, Updates } from './updates.ts';

const FIRST_CHECK_MILLISECONDS = 5 * 60_000;
const CHECK_MILLISECONDS = 24 * 3_600_000;

/** An MSI or a deb belongs to whatever installed it. The MSI holds the same files as NSIS, but for its uninstaller. */
function updaterKind(): 'MacUpdater' | 'NsisUpdater' | 'AppImageUpdater' | undefined {
  if (!app.isPackaged || !existsSync(join(process.resourcesPath, 'app-update.yml'))) return undefined;
  if (process.platform === 'darwin') return 'MacUpdater';
  if (process.platform !== 'win32') return process.env.APPIMAGE ? 'AppImageUpdater' : undefined;
  return existsSync(join(dirname(process.execPath), 'Uninstall Lifeboat.exe')) ? 'NsisUpdater' : undefined;
}

function feedOf(load: () => Promise<AppUpdater>, service: Supervisor): Feed {
  let updater: AppUpdater | undefined;
  return {
    async newerVersion() {
      updater ??= Object.assign(await load(), { autoDownload: false, autoInstallOnAppQuit: false });
      const result = await updater.checkForUpdates();
      return result?.isUpdateAvailable ? result.updateInfo.version : undefined;
    },
    download: async () => updater?.downloadUpdate(),
    install: () =>
      new Promise((_, reject) => {
        updater?.once('error', (error) => {
          // On Windows the app is quitting by now. Elsewhere it stays, and an AppImage could not relaunch.
          if (process.platform === 'win32') {
            app.relaunch();
            return app.quit();
          }
          if (!app.requestSingleInstanceLock()) return app.quit();
          service.resume();
          reject(error);
        });
        // macOS unpacks the update before it quits, and no job may start meanwhile.
        service.stop();
        // The new AppImage starts before this one has gone.
        app.releaseSingleInstanceLock();
        updater?.quitAndInstall(true, true);
      }),
  };
}

/** Undefined where this installation does not update itself. */
export function offerUpdates(service: Supervisor, onChange: () => void): Updates | undefined {
  const kind = updaterKind();
  if (!kind) return undefined;
  const load = async (): Promise<AppUpdater> => new (await import('electron-updater'))[kind]();
  const updates: Updates = new Updates(feedOf(load, service), {
    isAllowed() {
      // A policy that cannot be read may be one that forbids.
      const { allowUpdates, problem } = policyFor(defaultHome());
      return allowUpdates && !problem;
    },
    async isIdle() {
      const overview = await service.call('overview', {});
      return overview.ok && !(overview.value as Overview).jobs.some(isActive);
    },
    tell: (title, body) =>
      notify({ title, body, route: '#/', subject: 'update', onClick: () => void updates.accept() }),
    onChange,
  });
  const checkIn = (milliseconds: number): void =>
    void setTimeout(() => {
      checkIn(CHECK_MILLISECONDS);
      void updates.check();
    }, milliseconds).unref();
  checkIn(FIRST_CHECK_MILLISECONDS);
  return updates;
}
