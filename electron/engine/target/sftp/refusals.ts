// SFTP 3 has one word for a read-only server and a locked folder, and another for a full disk and nearly all else.
import { randomBytes } from 'node:crypto';
import { SftpError } from '../../remote/sftp/packets.ts';
import { targetFull, targetUnwritable } from '../../remote/write-failures.ts';
import { type BytePath, join, toBuffer } from '../../tree/names.ts';
import { draftOf } from '../draft.ts';
import { Refusal } from '../steps/medium.ts';
import type { SftpWriter } from './writer.ts';

/** File systems give up a little before their last block. */
const FULL_BYTES = 1 << 20;
const WORDS: Partial<Record<SftpError['status'], string>> = {
  'permission-denied': 'permission denied',
  'no-such-file': 'it is not there',
  unsupported: "the server's SFTP cannot do that",
  // OpenSSH's word for both ENAMETOOLONG and EINVAL.
  'bad-message': 'the server cannot hold that name',
};

/** For `catch`, on a request that only reads or removes. */
export function asRefusal(error: unknown): never {
  if (!(error instanceof SftpError)) throw error;
  throw new Refusal(WORDS[error.status] ?? `the server refused it: ${error.message}`);
}

/** Finds out whether a refused write concerns one path or all. */
export class Refusals {
  private readOnly: Promise<boolean> | undefined;

  constructor(
    private readonly writer: SftpWriter,
    private readonly shownRoot: string,
  ) {}

  /** `folder` is the one that was written in. Call before anything is cleared away, which would make room. */
  async explain(error: unknown, folder: BytePath, needsRoom = true): Promise<never> {
    if (!(error instanceof SftpError)) throw error;
    const where = `"${this.shownRoot}" on the server`;
    if (error.status === 'permission-denied' && (await (this.readOnly ??= this.isReadOnly())))
      throw targetUnwritable(where, 'its SFTP service is read-only for this account');
    const volume =
      error.status === 'failure' ? await this.writer.volume(Buffer.from(`${folder}/.`, 'latin1')) : undefined;
    if (volume?.isReadOnly) throw targetUnwritable(where, 'the disk is read-only');
    if (needsRoom && volume && (volume.freeBytes < FULL_BYTES || !volume.hasFreeInodes))
      throw targetFull(where);
    return asRefusal(error);
  }

  /** Asked to remove a folder that is not there, only a server that allows no writing denies permission. */
  private async isReadOnly(): Promise<boolean> {
    const nowhere = draftOf(randomBytes(16).toString('hex') as BytePath);
    try {
      await this.writer.rmdir(toBuffer(join(join('.' as BytePath, nowhere), nowhere)));
      return false;
    } catch (error) {
      if (!(error instanceof SftpError)) throw error;
      return error.status === 'permission-denied';
    }
  }
}
