import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { capHeapGrowth } from '../engine/heap.ts';
import { registerAdd } from './add.ts';
import { registerAuthorize } from './authorize.ts';
import { registerBases } from './bases.ts';
import { registerDemo } from './demo.ts';
import { registerDoctor } from './doctor.ts';
import { registerDrill } from './drill.ts';
import { registerEdits } from './edits.ts';
import { followPolicyFirst } from './follow-policy.ts';
import { registerFleet } from './fleet.ts';
import { registerHistory } from './history.ts';
import { registerKey } from './key.ts';
import { registerOpen } from './open.ts';
import { registerPause } from './pause.ts';
import { registerPin } from './pin.ts';
import { registerProvision } from './provision.ts';
import { registerPrune } from './prune.ts';
import { registerReconcile } from './reconcile.ts';
import { registerRemove } from './remove.ts';
import { registerRestore } from './restore.ts';
import { registerRetire } from './retire.ts';
import { EXIT, fail } from './run.ts';
import { registerServe } from './serve.ts';
import { registerService } from './service.ts';
import { registerSet } from './set.ts';
import { registerStatus } from './status.ts';
import { registerSync } from './sync.ts';
import { registerTrust } from './trust.ts';
import { registerVerify } from './verify.ts';

capHeapGrowth();

const COMMANDS = [
  registerAdd,
  registerSync,
  registerStatus,
  registerVerify,
  registerHistory,
  registerRestore,
  registerReconcile,
  registerBases,
  registerDrill,
  registerOpen,
  registerSet,
  registerRemove,
  registerRetire,
  registerPause,
  registerPin,
  registerEdits,
  registerPrune,
  registerDoctor,
  registerKey,
  registerTrust,
  registerAuthorize,
  registerProvision,
  registerFleet,
  registerServe,
  registerService,
  registerDemo,
];

// A reader that leaves early, such as `head`, is no failure of the command.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = EXIT.failed;
});

const program = new Command('lifeboat')
  .description(description)
  .version(version)
  .exitOverride()
  .hook('preAction', followPolicyFirst)
  .configureOutput({ outputError: () => undefined })
  .addHelpText(
    'after',
    '\nExit codes: 0 fine, 1 failed, 2 wrong usage, 3 held by the guard, 4 needs attention.',
  );
for (const register of COMMANDS) register(program);

// Left to guess, commander would take the script's path for a command under Electron's binary.
program.parseAsync(process.argv).catch((error: unknown) => {
  if (!(error instanceof CommanderError)) throw error;
  if (error.exitCode !== 0) {
    const cause =
      error.code === 'commander.help'
        ? 'no command was given'
        : error.message.replace(/^error: |\.$/g, '').replaceAll('\n', ' ');
    fail(
      { code: 'usage', message: `Wrong usage: ${cause}; see "lifeboat --help".` },
      process.argv.includes('--json'),
    );
  }
});
