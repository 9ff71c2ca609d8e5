// A server may ban an address that keeps being refused, and cron would try every minute.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { formatDuration } from '#shared/format.ts';
import { HOUR_MS, MINUTE_MS } from '../../time.ts';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { Note } from './note.ts';

const FREE_TRIES = 3;
const FIRST_WAIT_MS = 5 * MINUTE_MS;
/** Nothing here shows that a key has been let in on the server since, so the wait stays short. */
const LONGEST_WAIT_MS = HOUR_MS;
/** Runs closer together than cron's are somebody mending the set-up, and this many of them go uncounted. */
const HASTY = { withinMs: 45_000, tries: 5 };

const schema = z.object({
  count: z.number(),
  hasty: z.number().default(0),
  at: z.number(),
  message: z.string(),
  stamp: z.string(),
});
type Refusals = z.infer<typeof schema>;

const folderIn = (home: string): string => path.join(home, 'sign-in', 'refusals');

export function forgetRefusals(home: string): void {
  fs.rmSync(folderIn(home), { recursive: true, force: true });
}

/** A clock that was set back ends the wait, which could otherwise last for years. */
function waitLeft({ count, hasty, at }: Refusals, now: number): number {
  const beyond = count - hasty - FREE_TRIES;
  if (beyond < 0 || now < at) return 0;
  return at + Math.min(FIRST_WAIT_MS * 2 ** beyond, LONGEST_WAIT_MS) - now;
}

function oneMore(before: Refusals | undefined, at: number): Pick<Refusals, 'count' | 'hasty' | 'at'> {
  if (!before) return { count: 1, hasty: 0, at };
  const isHasty = at - before.at < HASTY.withinMs && before.hasty < HASTY.tries;
  return { count: before.count + 1, hasty: before.hasty + Number(isHasty), at };
}

/**
 * With nobody there, an account that keeps being refused is tried ever more rarely, until something here changes.
 * A person is never made to wait, and ends the wait by getting in.
 */
export async function sparingServer<Result>(
  home: string,
  target: SshTarget,
  options: ConnectOptions,
  connect: () => Promise<Result>,
  isByHand = options.askSecret !== undefined,
): Promise<Result> {
  const account = JSON.stringify([target.host, target.user, target.port, options.sshConfig]);
  const note = new Note(folderIn(home), account, schema);
  const stampNow = async (): Promise<string> => (await import('./stamp.ts')).stampOfKeys(target, options);
  const noted = note.read();
  const before = noted && !isByHand && noted.stamp === (await stampNow()) ? noted : undefined;
  const wait = before ? waitLeft(before, Date.now()) : 0;
  if (before && wait > 0) {
    throw new LifeboatError(
      'sign-in-needed',
      `Lifeboat did not try to sign in, since after ${before.count} failures in a row the server might ban this computer; ` +
        `it waits ${formatDuration(Math.ceil(wait / 1000))} more, or until you sync from a terminal or run "lifeboat doctor". ` +
        before.message,
    );
  }
  try {
    const connection = await connect();
    if (noted) note.write(undefined);
    return connection;
  } catch (error) {
    if (hasCode(error, 'sign-in-needed') && !isByHand) {
      note.write({ ...oneMore(before, Date.now()), message: error.message, stamp: await stampNow() });
    }
    throw error;
  }
}
