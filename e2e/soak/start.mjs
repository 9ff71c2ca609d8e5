// `npm run soak`: sets up, builds, and runs main.ts. `--help` lists the flags.
import { build, fail, installModules, IS_ROOT_USER } from '../../build/steps.mjs';
import { HEEDING_PERMISSIONS, installTools, SSHD } from '../../build/tools.mjs';
import { longRun } from '../rig/long-run.mjs';

// With mounts and a process table of its own, every process that it sees is its own, and all go when it does.
const APART = ['--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
// The shell is process 1, and reaps what a killed command leaves behind.
const REAPER = ['sh', '-c', '"$@"; exit', 'sh'];

const args = process.argv.slice(2);
const soaks = !args.includes('--help');

if (soaks && !(process.platform === 'linux' && IS_ROOT_USER))
  fail('The soak mounts small disks. Run it on Linux, as root.');
if (soaks) await installTools([SSHD, { names: ['python3'], debianPackage: 'python3' }], 'The soak needs');
await installModules();
if (soaks && !args.includes('--no-build')) await build();
await longRun('soak', args, soaks ? ['unshare', ...APART, ...REAPER, ...HEEDING_PERMISSIONS] : []);
