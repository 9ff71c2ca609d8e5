// What the scripts beside this file share. They run before any library is installed, so they import none.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const IS_ROOT_USER = process.getuid?.() === 0;

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the project's root, on this terminal. Stopping this script stops the program first.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit code; 1 if it could not start or was killed.
 */
export function run(program, args, options = {}) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
    /** @param {NodeJS.Signals} signal */
    const stop = (signal) => {
      child.on('exit', (code) => process.exit(code ?? 1));
      child.kill(signal);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    child.on('error', (error) => {
      if (options.stdio !== 'ignore') console.error(`Could not run ${program}: ${error.message}`);
    });
    child.on('close', (code) => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve(code === null || code < 0 ? 1 : code);
    });
  });
}

/**
 * Like `run`, but a failure ends this script with the program's exit code.
 * @param {Parameters<typeof run>} command
 */
export async function must(...command) {
  const code = await run(...command);
  if (code !== 0) process.exit(code);
}

/**
 * @param {string} file Relative to the project's root.
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(file) {
  const location = path.join(ROOT, file);
  return fs.existsSync(location) ? JSON.parse(fs.readFileSync(location, 'utf8')).packages : {};
}

/** Installs the lockfile's libraries, unless npm's record of its last finished install already has them. */
export async function installModules() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const isCurrent = Object.entries(packagesIn('package-lock.json')).every(
    ([name, { version, optional }]) => name === '' || optional || installed[name]?.version === version,
  );
  if (isCurrent) return;
  console.error('Installing libraries...');
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  // Beneath a global install, npm hands its own settings down.
  args.push('--global=false', '--location=project', '--prefix=.', '--ignore-scripts', '--dry-run=false');
  // On Windows npm is a batch file, which only a shell can start.
  await must('npm', args, { shell: process.platform === 'win32' });
}

export async function build() {
  await must(process.execPath, ['build/build.mjs']);
}
