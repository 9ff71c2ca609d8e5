// A sync works just as well over a key that may do anything, so nothing else would show that one is in use.
import { policyFor } from '../policy/policy.ts';
import { refusalIn } from '../remote/refusal.ts';
import { waitFor } from '../remote/waits.ts';
import type { Connection } from '../ssh/connection.ts';
import type { Outcome } from './sheet.ts';

const REMEDY =
  "If it should only read, ask the server's administrator to confine this computer's key, and to take its other keys off the account.";

/** Under a policy, adds to a helper that runs whether the server would also run a command. */
export async function withConfinement(
  helper: Outcome,
  connection: Connection,
  home: string,
): Promise<Outcome> {
  if (helper.state !== 'fine' || policyFor(home).file === undefined) return helper;
  const channel = await connection.exec('exit 0');
  if (!channel) return helper;
  channel.stream.resume().end();
  const ending = await waitFor('exit', channel.finished);
  channel.close();
  if (refusalIn(ending)) return { ...helper, detail: `${helper.detail} The key is confined to reading.` };
  if (ending?.code !== 0) return helper;
  return {
    state: 'note',
    detail: `${helper.detail} This sign-in is not confined: it can run commands.`,
    remedy: REMEDY,
  };
}
