import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, utilityProcess } from 'electron';
import { builtFile } from '../service/built-files.ts';
import { defaultHome } from '../engine/mirror/registry.ts';
import { answerCalls, broadcast } from './ipc.ts';
import { lockDown } from './lock-down.ts';
import { asksForWindow, isStartedAtLogin } from './login.ts';
import { keepLookout } from './lookout.ts';
import { setMenu } from './menu.ts';
import { announce, notify } from './notifications.ts';
import { reportPower } from './power.ts';
import { registerScheme, servePages } from './scheme.ts';
import { widenSearchPath } from './search-path.ts';
import { Supervisor } from './supervisor.ts';
import { createTray } from './tray.ts';
import { offerUpdates } from './updater.ts';
import { showWindow } from './window.ts';

/** Windows shows notifications only for an ID that an installer has registered, or for the program's own path. */
const APP_ID = 'app.lifeboat.desktop';

const KEEPS_DYING = {
  title: 'Lifeboat’s service keeps stopping',
  body: 'Your copies are safe, but are not being kept up to date. Quit Lifeboat and open it again.',
  route: '#/',
};

/** Outside the archive of an installed app, where the programs that its libraries start can be found. */
const SERVICE = builtFile('node/service.js').replace(/app\.asar(?=[\\/]dist[\\/])/, '$&.unpacked');

function start(): void {
  lockDown();
  servePages();
  setMenu();
  widenSearchPath();
  const service = new Supervisor(
    () => utilityProcess.fork(SERVICE, [], { serviceName: 'Lifeboat service' }),
    {
      onEvent(event) {
        broadcast(event);
        if (event.name === 'changed') look();
      },
      onAlert: announce,
      onKeepsDying: () => notify(KEEPS_DYING),
    },
  );
  const updates = offerUpdates(service, () => look());
  const look = keepLookout(() => service.call('overview', {}), createTray(updates));
  answerCalls(service);
  reportPower(service);
  if (!isStartedAtLogin()) showWindow();

  app.on('second-instance', (_, commandLine) => asksForWindow(commandLine) && showWindow());
  app.on('activate', () => showWindow());
  // With no listener here, Electron would quit when the window closes.
  app.on('window-all-closed', () => undefined);
  app.on('will-quit', () => service.stop());
}

// The single-instance lock is keyed on this folder, so each home gets one app.
const userData = join(defaultHome(), 'window');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
registerScheme();
// Root cannot have a sandbox, and must say so on the command line.
if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);

// Awaiting readiness at the top level of an ES module would deadlock.
if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();
