// `npm start`: sets up, builds, and opens the desktop app, or the same app in a browser.
import { obtainElectron } from './electron-binary.mjs';
import { build, installModules, IS_ROOT_USER, must, run } from './steps.mjs';

const START_UP_MS = 15_000;

function hasDisplay() {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform === 'darwin' || process.platform === 'win32' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

/** @returns {Promise<string>} Why it could not start. If it does start, this script ends when it ends. */
async function runDesktopApp() {
  if (!hasDisplay()) return 'there is no display';
  const binary = await obtainElectron();
  if (!binary) return 'Electron could not be downloaded';

  // Chromium refuses to run as root inside its sandbox.
  const flags = IS_ROOT_USER ? ['--no-sandbox'] : [];
  // Editors built on Electron leave this set in their terminals, and it would turn the app into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const trial = await run(binary, [...flags, '--version'], { env, stdio: 'ignore', timeout: START_UP_MS });
  if (trial !== 0) return 'Electron does not run on this system';

  const began = performance.now();
  const code = await run(binary, [...flags, '.'], { env });
  if (code !== 0 && performance.now() - began < START_UP_MS) return 'Electron stopped as it opened';
  return process.exit(code);
}

await installModules();
await build();
const reason = await runDesktopApp();
console.error(`The desktop app cannot start (${reason}), so Lifeboat will serve the same app to a browser.`);
await must(process.execPath, ['dist/node/cli.js', 'serve', '--open']);
