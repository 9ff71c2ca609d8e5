// `npm test`, `test:quick` and `test:long`: sets up, builds, and runs Vitest and then Playwright.
// Other arguments go to Vitest alone, or to Playwright if they name a spec. `--no-build` skips the build.
import { build, installModules, must } from './steps.mjs';
import { CHROMIUM, HEEDING_PERMISSIONS, installTools, locate, SEARCH_PATH, SSHD } from './tools.mjs';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run'];
const PLAYWRIGHT = ['node_modules/@playwright/test/cli.js', 'test'];

/** @type {Record<string, string[][]>} */
const SUITES = {
  '': [
    [...VITEST, '--project=!long'],
    [...PLAYWRIGHT, '--project=window'],
  ],
  '--quick': [[...VITEST, '--project=unit']],
  '--long': [
    [...VITEST, '--project=long'],
    [...PLAYWRIGHT, '--project=long'],
  ],
};

/** @param {string[]} args */
function runTests(...args) {
  const env = {
    ...process.env,
    PATH: SEARCH_PATH,
    LIFEBOAT_SSHD: locate(SSHD),
    LIFEBOAT_CHROMIUM: locate(CHROMIUM),
    // Node parses these at every start, thousands of times here. Only npm has a use for them.
    NODE_EXTRA_CA_CERTS: undefined,
    LIFEBOAT_TEST_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  };
  const [program = '', ...rest] = [...HEEDING_PERMISSIONS, process.execPath, ...args];
  return must(program, rest, { env });
}

const args = process.argv.slice(2);
const choice = args.filter((argument) => argument !== '--no-build');
const runner = choice.some((argument) => argument.includes('.spec')) ? PLAYWRIGHT : VITEST;

await installTools();
await installModules();
if (!args.includes('--no-build') && choice[0] !== '--quick') await build();
for (const command of SUITES[choice.join(' ')] ?? [[...runner, ...choice]]) await runTests(...command);
