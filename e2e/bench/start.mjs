// `npm run bench`: sets up, builds, and runs main.ts. `--help` lists the flags.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build, fail, installModules, ROOT } from '../../build/steps.mjs';
import { installTools, locate, SEARCH_PATH, SSHD } from '../../build/tools.mjs';

const TOOLS = [
  SSHD,
  { names: ['ssh'], debianPackage: 'openssh-client' },
  ...['python3', 'rsync', 'unison', 'time'].map((name) => ({ names: [name], debianPackage: name })),
];

const args = process.argv.slice(2);
const measures = !args.includes('--help') && !args.includes('--report');

if (measures && process.platform !== 'linux') fail('The benchmark needs Linux, for its GNU tools.');
if (measures) await installTools(TOOLS, 'The benchmark needs');
await installModules();
if (measures && !args.includes('--no-build')) await build();

// The benchmark can be deaf for minutes while it writes or compares a tree. So this process hears Ctrl-C for
// it, and gives it one process group and one folder, with which all that it started and wrote can go at once.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-bench-'));
const child = spawn(process.execPath, [path.join(ROOT, 'e2e/bench/load.mjs'), ...args], {
  detached: true,
  stdio: ['ignore', 'inherit', 'inherit'],
  env: { ...process.env, TMPDIR: scratch, PATH: SEARCH_PATH, LIFEBOAT_SSHD: locate(SSHD) },
});

function stopGroup() {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopGroup);
const [code] = await once(child, 'exit');
stopGroup();
if (code === null) console.error(`\nStopped. Removing ${scratch}...`);
fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
process.exitCode = code ?? 130;
