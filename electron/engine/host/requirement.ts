import { LifeboatError } from '#shared/errors.ts';
import { policyFor } from '../policy/policy.ts';
import { recentAnswer } from './encryption.ts';

export const notEncrypted = (folder: string, detail: string): string =>
  `The policy requires an encrypted disk, and the one that holds ${folder} is not (${detail}), so nothing is copied to it. Encrypt that disk, or move the mirror to one that is.`;

/**
 * Under a policy that requires encryption, refuses a plain disk. An unknown one passes, with a notice in the status:
 * a system that cannot be asked would otherwise never have a copy.
 */
export async function refusePlainDisk(home: string, folder: string): Promise<void> {
  if (!policyFor(home).requireEncryption) return;
  const { encryption, detail } = await recentAnswer(home, folder, { doubtPlain: true });
  if (encryption === 'plain') throw new LifeboatError('unencrypted', notEncrypted(folder, detail));
}
