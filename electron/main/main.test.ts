// The wiring of main.ts, against a small stand-in for the `electron` module. This is not Electron, and shows
// nothing of how Electron behaves: `npm run test:electron` does that.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CHANNELS } from '#shared/backend.ts';
import { EVERY_STATE } from '../../e2e/app/samples.ts';

const emitter = <Parts>(parts: Parts) => Object.assign(new EventEmitter(), parts);
const spies = (...names: string[]) => Object.fromEntries(names.map((name) => [name, vi.fn()]));
const OWN_PAGE = { senderFrame: { origin: 'lifeboat://app', parent: null } };
const HELD = { kind: 'held', mirror: 'film', title: 'film is held', message: '<b> is gone' };
const { argv, execPath, platform } = process;
let folder: string;

function standIn() {
  const made = {
    windows: [],
    children: [],
    notifications: [],
    handlers: new Map(),
    tray: { image: '', menu: [] },
  };
  const { windows, children, notifications, handlers, tray } = made;
  const session = emitter({
    ...spies('setPermissionCheckHandler', 'setPermissionRequestHandler', 'setDevicePermissionHandler'),
    ...spies('setSpellCheckerLanguages'),
    webRequest: spies('onBeforeRequest'),
  });
  function BrowserWindow(options) {
    const webContents = emitter(spies('send', 'getURL'));
    const loadURL = vi.fn(async () => undefined);
    windows.push({ options, webContents, loadURL, ...spies('show', 'showInactive', 'isMinimized') });
    return windows.at(-1);
  }
  function Notification(options) {
    notifications.push(emitter({ options, ...spies('show', 'close') }));
    return notifications.at(-1);
  }
  function fork() {
    const child = emitter({ received: [], hung: false, jobs: [], kill: vi.fn(), searched: process.env.PATH });
    child.postMessage = (message) => {
      child.received.push(message);
      const answer = { id: message.id, result: { ok: true, value: { ...EVERY_STATE, jobs: child.jobs } } };
      if (message.name && !child.hung) queueMicrotask(() => child.emit('message', answer));
    };
    return (children.push(child), child);
  }
  const electron = {
    app: emitter({
      ...spies(
        'setPath',
        'quit',
        'enableSandbox',
        'setAppUserModelId',
        'relaunch',
        'releaseSingleInstanceLock',
      ),
      commandLine: spies('hasSwitch'),
      requestSingleInstanceLock: () => true,
      whenReady: async () => undefined,
      getAppPath: () => '/opt/lifeboat',
      getLoginItemSettings: () => ({ openAtLogin: false, launchItems: [] }),
    }),
    BrowserWindow: Object.assign(BrowserWindow, {
      getAllWindows: () => windows,
      fromWebContents: () => windows[0],
    }),
    Notification: Object.assign(Notification, { isSupported: () => true }),
    Tray: function Tray() {
      return emitter({
        setImage: (image) => (tray.image = path.basename(image)),
        setContextMenu: (menu) => (tray.menu = menu),
        setToolTip: vi.fn(),
      });
    },
    Menu: { buildFromTemplate: (items) => items, setApplicationMenu: vi.fn() },
    ipcMain: { handle: (channel, handler) => handlers.set(channel, handler) },
    powerMonitor: emitter({ isOnBatteryPower: () => true }),
    protocol: spies('registerSchemesAsPrivileged', 'handle'),
    session: { defaultSession: session },
    utilityProcess: { fork },
    dialog: spies('showOpenDialog'),
    nativeTheme: {},
  };
  return { ...made, ...electron, electron };
}

async function launch({ flags = [] as string[], on = 'linux', isPackaged = false } = {}) {
  const world = standIn();
  Object.assign(world.app, { isPackaged });
  Object.defineProperty(process, 'platform', { value: on });
  process.argv = ['lifeboat', ...flags];
  vi.resetModules();
  vi.doMock('electron', () => world.electron);
  vi.doMock('../service/web/pages.ts', () => ({ loadPages: () => new Map() }));
  await import('./main.ts');
  await vi.advanceTimersByTimeAsync(0);
  return { ...world, item: (words: string) => world.tray.menu.find(({ label }) => label?.startsWith(words)) };
}

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'main-'));
  vi.stubEnv('LIFEBOAT_HOME', folder)
    .stubEnv('XDG_CONFIG_HOME', folder)
    .stubEnv('PATH', '/usr/bin:/usr/local/bin');
  vi.useFakeTimers();
});

afterEach(() => {
  vi.useRealTimers().unstubAllEnvs();
  Object.defineProperty(process, 'platform', { value: platform });
  Object.assign(process, { argv, execPath, resourcesPath: undefined });
  fs.rmSync(folder, { recursive: true });
});

test('started at login it opens no window, and a notification opens the right screen', async () => {
  const { app, windows, children, notifications } = await launch({ flags: ['--hidden'] });
  app.emit('second-instance', {}, ['lifeboat', '--hidden']);
  children[0].emit('message', { alert: HELD });
  expect(windows).toEqual([]);
  expect(notifications[0].options).toMatchObject({ title: 'film is held', body: '‹b› is gone' });
  notifications[0].emit('click');
  expect(windows[0].loadURL).toHaveBeenCalledWith('lifeboat://app/#/mirror/film/held');
});

test('a notification that fails shows the window, and leaves its screen and the keyboard alone', async () => {
  const { windows, children, notifications } = await launch();
  children[0].emit('message', { alert: HELD });
  notifications[0].emit('failed');
  expect(windows[0].showInactive).toHaveBeenCalled();
  expect(windows[0].loadURL).toHaveBeenCalledOnce();
});

test('closing the window leaves it running, and quitting stops the service', async () => {
  const { app, children, item } = await launch();
  expect(app.emit('window-all-closed')).toBe(true);
  expect(app.quit).not.toHaveBeenCalled();
  item('Quit').click();
  expect(app.quit).toHaveBeenCalled();
  app.emit('will-quit');
  expect(children[0].kill).toHaveBeenCalled();
});

test('the tray and the window say so while the service is dead, and the tray while it hangs', async () => {
  const { tray, children, handlers, item } = await launch();
  expect([tray.image, item('stale').label]).toEqual(['unavailable.png', 'stale: out of date, 124 days old']);
  children[0].emit('exit');
  await vi.advanceTimersByTimeAsync(0);
  expect([tray.image, item('stale')]).toEqual(['unknown.png', undefined]);
  expect((await handlers.get(CHANNELS.call)(OWN_PAGE, 'overview', {})).failure.message).toContain(
    'started again',
  );
  await vi.advanceTimersByTimeAsync(15_000);
  expect(tray.image).toBe('unavailable.png');
  children[1].hung = true;
  await vi.advanceTimersByTimeAsync(23_000);
  expect(tray.image).toBe('unknown.png');
});

test('waking and the battery reach the service, and macOS gets a template image', async () => {
  const { powerMonitor, children, tray } = await launch({ on: 'darwin' });
  powerMonitor.emit('on-ac');
  powerMonitor.emit('resume');
  const told = children[0].received.filter(({ name }) => !name);
  expect(told).toEqual([{ power: { onBattery: true } }, { power: { onBattery: false } }, { woke: true }]);
  expect(tray.image).toBe('unavailableTemplate.png');
});

test('the tray and the window share one switch for starting at login', async () => {
  const { handlers, item } = await launch();
  const file = path.join(folder, 'autostart/lifeboat.desktop');
  item('Start at login').click();
  expect(item('Start at login').checked).toBe(true);
  expect(fs.readFileSync(file, 'utf8')).toContain(`"${process.execPath}" "/opt/lifeboat" "--hidden"`);
  expect(handlers.get(CHANNELS.startAtLogin)(OWN_PAGE, false)).toEqual({ on: false, fault: null });
  fs.mkdirSync(file);
  expect(handlers.get(CHANNELS.startAtLogin)(OWN_PAGE, true).fault).toContain('could not be set');
});

test('starting at login is off once Windows’ own settings have switched it off', async () => {
  const { app, handlers } = await launch({ on: 'win32' });
  const states = [[{ enabled: true }], [{ enabled: false }], []].map((launchItems) => {
    app.getLoginItemSettings = () => ({ openAtLogin: true, launchItems });
    return handlers.get(CHANNELS.startAtLogin)(OWN_PAGE).on;
  });
  expect(states).toEqual([true, false, true]);
});

test.each([
  ['darwin', '/usr/bin:/usr/local/bin:/opt/homebrew/bin:/opt/local/bin'],
  ['linux', '/usr/bin:/usr/local/bin'],
])('on %s the service looks for programs in %s', async (on, searched) => {
  expect((await launch({ on })).children[0].searched).toBe(searched);
});

test('every channel refuses another page, an inner frame and a frame that has gone', async () => {
  const { handlers } = await launch();
  const frames = [
    { origin: 'lifeboat://other', parent: null },
    { origin: 'lifeboat://app', parent: {} },
    null,
  ];
  expect(handlers.size).toBe(3);
  for (const handler of handlers.values()) {
    for (const senderFrame of frames)
      await expect(async () => handler({ senderFrame })).rejects.toThrow('own window');
  }
  await expect(handlers.get(CHANNELS.pickPath)(OWN_PAGE, 'drive')).rejects.toThrow('folder or a file');
  expect(() => handlers.get(CHANNELS.startAtLogin)(OWN_PAGE, 'yes')).toThrow('on or off');
});

test('the window is asked to be sandboxed, and its page to go nowhere', async () => {
  const { app, windows, session } = await launch();
  expect(app.enableSandbox).toHaveBeenCalled();
  expect(windows[0].options.webPreferences).toMatchObject({ sandbox: true, contextIsolation: true });
  const [contents, navigation] = [emitter(spies('setWindowOpenHandler')), spies('preventDefault')];
  app.emit('web-contents-created', {}, contents);
  contents.emit('will-frame-navigate', navigation);
  expect(navigation.preventDefault).toHaveBeenCalled();
  expect(contents.setWindowOpenHandler.mock.calls[0][0]()).toEqual({ action: 'deny' });
  const [[filter]] = session.defaultSession.webRequest.onBeforeRequest.mock.calls;
  const cancelled = ['lifeboat://app/', 'https://example.invalid/'].map((url) =>
    filter({ url }, ({ cancel }) => cancel),
  );
  expect(cancelled).toEqual([false, true]);
  expect(session.defaultSession.setSpellCheckerLanguages).toHaveBeenCalledWith([]);
});

const DAY = 24 * 3_600_000;
const NSIS = { on: 'win32', files: ['app-update.yml', 'Uninstall Lifeboat.exe'] };

/** An installed app, a day after its start, whose feed has version 9.0.0. */
async function installed({ on, files }, policy = '') {
  const setPolicy = (text: string) => fs.writeFileSync(path.join(folder, 'policy.toml'), text);
  setPolicy(policy);
  vi.stubEnv('LIFEBOAT_POLICY', path.join(folder, 'policy.toml'));
  for (const name of files) fs.writeFileSync(path.join(folder, name), '');
  Object.assign(process, { resourcesPath: folder, execPath: path.join(folder, 'Lifeboat.exe') });
  const updater = emitter(spies('checkForUpdates', 'downloadUpdate', 'quitAndInstall'));
  updater.checkForUpdates.mockResolvedValue({ isUpdateAvailable: true, updateInfo: { version: '9.0.0' } });
  function Updater() {
    return updater;
  }
  vi.doMock('electron-updater', () => ({
    NsisUpdater: Updater,
    MacUpdater: Updater,
    AppImageUpdater: Updater,
  }));
  const world = await launch({ on, isPackaged: true });
  async function settle(milliseconds = 0) {
    vi.advanceTimersByTime(milliseconds);
    await vi.dynamicImportSettled();
    await vi.advanceTimersByTimeAsync(0);
  }
  await settle(DAY);
  const click = (words: string) => (world.item(words).click(), settle());
  return { ...world, updater, setPolicy, settle, click };
}

test('an update is announced once, fetched when asked for, and never installed in mid-job', async () => {
  const { app, updater, children, notifications, settle, click } = await installed(NSIS);
  await settle(DAY);
  expect(updater.checkForUpdates).toHaveBeenCalledTimes(2);
  expect(notifications.map(({ options }) => options.title)).toEqual(['Lifeboat 9.0.0 is available']);
  expect(updater).toMatchObject({ autoDownload: false, autoInstallOnAppQuit: false });
  expect(updater.downloadUpdate).not.toHaveBeenCalled();

  updater.downloadUpdate.mockRejectedValueOnce(new Error('sha512 checksum mismatch'));
  await click('Download Lifeboat 9.0.0');
  expect(notifications.at(-1).options.body).toContain('checksum mismatch');
  notifications.at(-1).emit('click');
  await settle();

  children[0].jobs = [{ mirror: 'film', kind: 'restore', state: 'running', commandLine: true }];
  await click('Restart to install');
  expect(notifications.at(-1).options.title).toBe('The update must wait');
  expect(updater.quitAndInstall).not.toHaveBeenCalled();
  expect(children[0].kill).not.toHaveBeenCalled();

  children[0].jobs[0].state = 'done';
  await click('Restart to install');
  expect(children[0].kill).toHaveBeenCalledBefore(updater.quitAndInstall);
  // A failed install must not leave the mirrors with no service.
  updater.emit('error', new Error('not permitted'));
  expect(app.relaunch).toHaveBeenCalledBefore(app.quit);
});

test('an AppImage that cannot be replaced says why, and goes on syncing', async () => {
  vi.stubEnv('APPIMAGE', '/opt/Lifeboat.AppImage');
  const world = await installed({ on: 'linux', files: ['app-update.yml'] });
  const { app, updater, children, notifications, click, settle, item } = world;
  updater.quitAndInstall.mockImplementation(() => updater.emit('error', new Error('EACCES: unlink')));
  await click('Download');
  await click('Restart to install');
  expect(notifications.at(-1).options).toMatchObject({
    title: 'The update was not installed',
    body: 'Click to try again. (EACCES: unlink)',
  });
  children[0].emit('exit');
  await settle(1000);
  expect([children.length, item('Download').enabled]).toEqual([2, true]);
  expect(app.quit).not.toHaveBeenCalled();
});

test.each([
  ['a policy that forbids it', NSIS, 'allow_updates = false'],
  ['a policy that cannot be read', NSIS, 'allow_updates = "no'],
  ['an MSI', { on: 'win32', files: ['app-update.yml'] }, ''],
  ['a deb', { on: 'linux', files: ['app-update.yml'] }, ''],
  ['a build with no feed', { on: 'darwin', files: [] }, ''],
])('the feed is never asked under %s', async (_, installation, policy) => {
  const { updater } = await installed(installation, policy);
  expect(updater.checkForUpdates).not.toHaveBeenCalled();
});

test('a policy that turns updates off stops one that is already downloaded', async () => {
  const { updater, setPolicy, click, item } = await installed({ on: 'darwin', files: ['app-update.yml'] });
  await click('Download');
  setPolicy('allow_updates = false');
  await click('Restart to install');
  expect(updater.quitAndInstall).not.toHaveBeenCalled();
  expect(item('Restart to install')).toBeUndefined();
});
