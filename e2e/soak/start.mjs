// `npm run soak`: sets up, builds, and runs main.ts. `--help` lists the flags.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build, fail, installModules, IS_ROOT_USER, ROOT } from '../../build/steps.mjs';
import { installTools, locate, SEARCH_PATH, SSHD } from '../../build/tools.mjs';

// With mounts and a process table of its own, every process that it sees is its own, and all go when it does.
const APART = ['--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
// The shell is process 1, and reaps what a killed command leaves behind.
const REAPER = ['sh', '-c', '"$@"; exit', 'sh'];
// Root could read anything, which would hide every fault with permissions.
const POWERS = '-dac_override,-dac_read_search';
const ORDINARY = ['setpriv', `--bounding-set=${POWERS}`, `--inh-caps=${POWERS}`];

const args = process.argv.slice(2);
const soaks = !args.includes('--help');

if (soaks && !(process.platform === 'linux' && IS_ROOT_USER))
  fail('The soak mounts small disks. Run it on Linux, as root.');
if (soaks) await installTools([SSHD, { names: ['python3'], debianPackage: 'python3' }], 'The soak needs');
await installModules();
if (soaks && !args.includes('--no-build')) await build();

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-soak-'));
const script = [process.execPath, path.join(ROOT, 'e2e/soak/load.mjs'), ...args];
const [program, ...rest] = soaks ? ['unshare', ...APART, ...REAPER, ...ORDINARY, ...script] : script;
const child = spawn(program, rest, {
  stdio: ['ignore', 'inherit', 'inherit'],
  env: { ...process.env, TMPDIR: scratch, PATH: SEARCH_PATH, LIFEBOAT_SSHD: locate(SSHD) },
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill('SIGKILL'));
const [code] = await once(child, 'exit');
fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
process.exitCode = code ?? 130;
