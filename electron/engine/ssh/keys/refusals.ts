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
/** Under the six hours that the schedule waits by itself. */
const LONGEST_WAIT_MS = 5 * HOUR_MS;

const schema = z.object({ count: z.number(), at: z.number(), message: z.string(), stamp: z.string() });

const folderIn = (home: string): string => path.join(home, 'sign-in', 'refusals');

export function forgetRefusals(home: string): void {
  fs.rmSync(folderIn(home), { recursive: true, force: true });
}

/** A clock that was set back ends the wait, which could otherwise last for years. */
function waitLeft({ count, at }: z.infer<typeof schema>, now: number): number {
  if (count < FREE_TRIES || now < at) return 0;
  return at + Math.min(FIRST_WAIT_MS * 2 ** (count - FREE_TRIES), LONGEST_WAIT_MS) - now;
}

/** With nobody there, an account that keeps being refused is tried ever more rarely, until something here changes. */
export async function sparingServer<Result>(
  home: string,
  target: SshTarget,
  options: ConnectOptions,
  connect: () => Promise<Result>,
): Promise<Result> {
  const account = JSON.stringify([target.host, target.user, target.port, options.sshConfig]);
  const note = new Note(folderIn(home), account, schema);
  const stampNow = async (): Promise<string> => (await import('./stamp.ts')).stampOfKeys(target, options);
  const noted = note.read();
  const before = noted && !options.askSecret && noted.stamp === (await stampNow()) ? noted : undefined;
  const wait = before ? waitLeft(before, Date.now()) : 0;
  if (before && wait > 0) {
    throw new LifeboatError(
      'sign-in-needed',
      `Lifeboat did not try to sign in, after ${before.count} failures in a row; it waits ` +
        `${formatDuration(Math.ceil(wait / 1000))} more, or until you sync from a terminal or run "lifeboat resume". ` +
        before.message,
    );
  }
  try {
    const connection = await connect();
    if (noted) note.write(undefined);
    return connection;
  } catch (error) {
    if (hasCode(error, 'sign-in-needed') && !options.askSecret) {
      const count = (before?.count ?? 0) + 1;
      note.write({ count, at: Date.now(), message: error.message, stamp: await stampNow() });
    }
    throw error;
  }
}
