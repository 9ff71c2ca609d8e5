// `npm test`: sets up, builds, and runs Vitest and then Playwright.
// With arguments it runs only Vitest, and hands them on. `--no-build` skips the build.
import { build, installModules, IS_ROOT_USER, must } from './steps.mjs';
import { CHROMIUM, installTools, locate, SEARCH_PATH, SSHD } from './tools.mjs';

const PERMISSION_POWERS = '-dac_override,-dac_read_search';

/**
 * Root can read anything, which would hide every fault with permissions. Nothing started beneath
 * setpriv, sshd and its sessions included, can win back a power taken out of the bounding set.
 * @param {string[]} args
 */
function runTests(...args) {
  const env = {
    ...process.env,
    PATH: SEARCH_PATH,
    LIFEBOAT_SSHD: locate(SSHD),
    LIFEBOAT_CHROMIUM: locate(CHROMIUM),
  };
  if (!IS_ROOT_USER) return must(process.execPath, args, { env });
  const drop = [`--bounding-set=${PERMISSION_POWERS}`, `--inh-caps=${PERMISSION_POWERS}`];
  return must('setpriv', [...drop, process.execPath, ...args], { env });
}

const args = process.argv.slice(2);
const vitestArgs = args.filter((argument) => argument !== '--no-build');

await installTools();
await installModules();
if (!args.includes('--no-build')) await build();
await runTests('node_modules/vitest/vitest.mjs', 'run', ...vitestArgs);
if (vitestArgs.length === 0) await runTests('node_modules/@playwright/test/cli.js', 'test');
