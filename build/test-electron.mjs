// `npm run test:electron`: builds, and launches the real desktop app under Playwright.
import { installedBinary } from './electron-binary.mjs';
import { build, fail, installModules, must } from './steps.mjs';

await installModules();
if (!installedBinary())
  fail('Nothing was tested: Electron’s binary is missing (get it with "npx install-electron").');

const { DISPLAY, WAYLAND_DISPLAY } = process.env;
if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY)
  fail('Nothing was tested: Electron needs a display (try "xvfb-run npm run test:electron").');

await build();
await must(process.execPath, ['node_modules/@playwright/test/cli.js', 'test', '--config', 'e2e/electron']);
