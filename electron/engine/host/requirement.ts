import { LifeboatError } from '#shared/errors.ts';
import { policyFor } from '../policy/policy.ts';
import { isPractice } from '../policy/practice.ts';
import { recentAnswer } from './encryption.ts';

export const notEncrypted = (folder: string, detail: string): string =>
  `The policy requires an encrypted disk, and the one that holds ${folder} is not (${detail}), so nothing is copied to it. Encrypt that disk, or move the mirror to one that is.`;

export const needsEncryption = (home: string, folder: string): boolean =>
  policyFor(home).requireEncryption && !isPractice(home, folder);

/**
 * Under a policy that requires encryption, refuses a plain disk. An unknown one passes, with a notice in the status:
 * a system that cannot be asked would otherwise never have a copy.
 */
export async function refusePlainDisk(home: string, folder: string): Promise<void> {
  if (!needsEncryption(home, folder)) return;
  const { encryption, detail } = await recentAnswer(home, folder, { doubtPlain: true });
  if (encryption === 'plain') throw new LifeboatError('unencrypted', notEncrypted(folder, detail));
}

/** The same for the folder into which a drill would restore the mirror at `folder`. */
export async function refusePlainScratch(home: string, folder: string, scratch: string): Promise<void> {
  if (!needsEncryption(home, folder)) return;
  const { encryption, detail } = await recentAnswer(home, scratch, { doubtPlain: true });
  if (encryption !== 'plain') return;
  const message = `The policy requires an encrypted disk, and the one that holds ${scratch} is not (${detail}), so no drill was run; name a folder on one that is with --scratch or the setting drill.scratch.`;
  throw new LifeboatError('unencrypted', message);
}
