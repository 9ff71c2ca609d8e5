// `npm run bench`: sets up, builds, and runs main.ts. `--help` lists the flags.
import { build, fail, installModules } from '../../build/steps.mjs';
import { installTools, SSHD } from '../../build/tools.mjs';
import { longRun } from '../rig/long-run.mjs';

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
await longRun('bench', args);
