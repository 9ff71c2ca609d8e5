import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { registerActivity } from './activity.ts';
import { registerAdd } from './add.ts';
import { registerAuthorize } from './authorize.ts';
import { registerBases } from './bases.ts';
import { registerDemo } from './demo.ts';
import { registerDoctor } from './doctor.ts';
import { registerDrill } from './drill.ts';
import { registerEdits } from './edits.ts';
import { registerFiles } from './files.ts';
import { followPolicyFirst } from './follow-policy.ts';
import { registerFleet } from './fleet.ts';
import { addHelp } from './help.ts';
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
import { fail } from './run.ts';
import { registerServe } from './serve.ts';
import { registerService } from './service.ts';
import { registerSet } from './set.ts';
import { registerStatus } from './status.ts';
import { registerSync } from './sync.ts';
import { registerTrust } from './trust.ts';
import { registerVerify } from './verify.ts';

const GROUPS = {
  'Keep a copy:': [registerAdd, registerSync, registerStatus, registerSet, registerServe, registerDemo],
  'Check it:': [registerVerify, registerDrill, registerActivity],
  'Get files back:': [
    registerHistory,
    registerFiles,
    registerRestore,
    registerReconcile,
    registerBases,
    registerOpen,
  ],
  'Look after it:': [
    registerPause,
    registerPin,
    registerEdits,
    registerPrune,
    registerRemove,
    registerRetire,
  ],
  'Reach a server:': [registerDoctor, registerKey, registerTrust],
  'Run many computers:': [registerProvision, registerAuthorize, registerFleet, registerService],
};

export function createProgram(): Command {
  const program = new Command('lifeboat')
    .description(description)
    .version(version, '-V, --version', 'print the version')
    .exitOverride()
    .hook('preAction', followPolicyFirst)
    .configureOutput({ outputError: () => undefined });
  addHelp(program);
  for (const [heading, registers] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const register of registers) register(program);
  }
  return program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags and examples");
}

/** `words` are those after the program's name. */
export async function runProgram(words: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const cause =
      error.code === 'commander.help'
        ? 'no command was given'
        : error.message.replace(/^error: |\.$/g, '').replaceAll('\n', ' ');
    fail(
      { code: 'usage', message: `Wrong usage: ${cause}; see "lifeboat --help".` },
      words.includes('--json'),
    );
  }
}
