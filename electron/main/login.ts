import { app } from 'electron';
import type { LoginState } from '#shared/backend.ts';
import { autostartFile, autostartItem, type LoginItem } from './autostart.ts';

const HIDDEN = '--hidden';

/** macOS passes a login item no arguments, but says how the app was opened. */
export function isStartedAtLogin(): boolean {
  if (process.argv.includes(HIDDEN)) return true;
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}

export function asksForWindow(commandLine: string[]): boolean {
  return !commandLine.includes(HIDDEN);
}

/** Windows' own settings switch an entry off and leave it in place. Electron reads the path as a command line. */
function isSwitchedOff(): boolean {
  if (process.platform !== 'win32') return false;
  const { launchItems } = app.getLoginItemSettings({ path: `"${process.execPath}"` });
  return launchItems.length > 0 && !launchItems.some(({ enabled }) => enabled);
}

function loginItem(): LoginItem {
  // From a checkout the program is Electron itself, which must be told which app to run.
  const project = app.isPackaged ? [] : [app.getAppPath()];
  if (process.platform === 'linux') {
    const { APPIMAGE, LIFEBOAT_HOME } = process.env;
    const home = LIFEBOAT_HOME ? ['env', `LIFEBOAT_HOME=${LIFEBOAT_HOME}`] : [];
    const program = (app.isPackaged && APPIMAGE) || process.execPath;
    return autostartItem(autostartFile(process.env), program, [...home, program, ...project, HIDDEN]);
  }
  const args = [...project.map((path) => `"${path}"`), HIDDEN];
  return {
    isOn: () => app.getLoginItemSettings({ args }).openAtLogin && !isSwitchedOff(),
    set: (openAtLogin) => app.setLoginItemSettings({ openAtLogin, args }),
  };
}

/** Sets it, if asked to, and answers with what the system then says. */
export function startAtLogin(wanted?: boolean): LoginState {
  let on = false;
  try {
    const item = loginItem();
    on = item.isOn();
    if (wanted === undefined) return { on, fault: null };
    if (wanted && process.platform === 'darwin' && !app.isPackaged)
      return { on, fault: 'On macOS only the installed app can start at login.' };
    item.set(wanted);
    on = item.isOn();
    return { on, fault: on === wanted ? null : 'The system refused. Allow Lifeboat in its login settings.' };
  } catch (error) {
    return { on, fault: `Starting at login could not be set (${(error as Error).message}).` };
  }
}
