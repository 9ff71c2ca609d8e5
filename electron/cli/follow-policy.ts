import type { Command } from 'commander';
import { defaultHome } from '../engine/index.ts';
import { policyFor } from '../engine/policy/policy.ts';
import { print } from './run.ts';

/** These have no use for this user's mirrors. `service run` has yet to read its `--home`, and follows by itself. */
const EXEMPT = ['provision', 'authorize', 'demo', 'run'];

/** Runs before each command, so that a machine with no app running follows its policy too. */
export async function followPolicyFirst(_program: Command, command: Command): Promise<void> {
  if (EXEMPT.includes(command.name()) || command.opts().dryRun) return;
  const home = defaultHome();
  const { file, problem } = policyFor(home);
  if (file === undefined) return;
  const { followPolicy } = await import('../engine/provision/provision.ts');
  const { obstacle } = await followPolicy(home);
  print(
    [problem, obstacle].flatMap((trouble) => trouble?.split('\n') ?? []),
    process.stderr,
  );
}
