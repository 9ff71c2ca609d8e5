import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, utilityProcess } from 'electron';
import { builtFile } from '../service/built-files.ts';
import { defaultHome } from '../engine/mirror/registry.ts';
import { answerCalls, broadcast } from './ipc.ts';
import { lockDown } from './lock-down.ts';
import { registerScheme, servePages } from './scheme.ts';
import { Supervisor } from './supervisor.ts';
import { showWindow } from './window.ts';

function start(): void {
  const service = new Supervisor(
    () => utilityProcess.fork(builtFile('node/service.js'), [], { serviceName: 'Lifeboat service' }),
    broadcast,
  );
  lockDown();
  servePages();
  answerCalls(service);
  showWindow();

  app.on('second-instance', showWindow);
  app.on('activate', showWindow);
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  app.on('will-quit', () => service.stop());
}

// The single-instance lock is keyed on this folder, so each home gets one app.
const userData = join(defaultHome(), 'window');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
registerScheme();

// Awaiting readiness at the top level of an ES module would deadlock.
if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();
