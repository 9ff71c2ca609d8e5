import type { Check, Checkup } from '#shared/doctor.ts';
import { causeAndRemedy } from '#shared/remedy.ts';
import { changedHostKey, unknownHostKey } from '../connection/host-keys.ts';
import { forWindow } from '../service/advice.ts';

const COMMANDS_BUTTON = ['add --server-commands', 'choose “Test with the server commands”'] as const;

/** The engine words its advice for the command line. A doubtful host key has a question of its own below. */
export function checkForWindow(check: Check, failure: Checkup['failure']): Check {
  const { step, state, detail, remedy } = check;
  if (step !== failure?.step)
    return { step, state, detail, remedy: remedy && forWindow(remedy).replace(...COMMANDS_BUTTON) };
  if (unknownHostKey(failure) || changedHostKey(failure)) return { step, state, detail };
  return { step, state, ...causeAndRemedy(forWindow(failure.message)) };
}
