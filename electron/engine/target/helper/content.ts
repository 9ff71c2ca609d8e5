// Turns a file into steps: what the server holds is named, zeros are counted, and only the rest is sent.
import { hasCode } from '#shared/errors.ts';
import { type ByteSource, lengthOf } from '../../delta/blocks.ts';
import { copiesFrom } from '../../delta/upward.ts';
import { hashContent, PIECE_BYTES } from '../../disk/source.ts';
import { sha256 } from '../../hash.ts';
import { type FileJob, lendCopy } from './job.ts';
import type { Ticket, Uplink } from './uplink.ts';

/** Up to this, a file is read once, checked and sent in one piece. */
const SMALL_BYTES = 32 << 10;
/** The server has to hash a hole, and should not have to wait for its end to begin. */
const LONGEST_HOLE = 64 << 20;
const ZERO_BLOCK = Buffer.alloc(4096);

function isZeroBlock(data: Buffer, at: number): boolean {
  const end = at + ZERO_BLOCK.length;
  return (
    data[at] === 0 && data[end - 1] === 0 && data.compare(ZERO_BLOCK, 0, ZERO_BLOCK.length, at, end) === 0
  );
}

class Upload {
  private readonly ticket: Ticket;
  /** Zeros that have been read, and that the next read may add to. */
  private zeros = 0;

  constructor(
    private readonly uplink: Uplink,
    private readonly job: FileJob,
    onResult: Ticket['onResult'],
    private readonly kept: number,
  ) {
    this.ticket = uplink.begin(job.change, onResult, kept);
    this.count(kept);
  }

  whole(data: Buffer): void {
    this.add(data);
    this.seal();
  }

  /** Stops early if the server has refused the file. `copy` is not needed where the server holds everything. */
  async parts(copy: ByteSource | undefined): Promise<void> {
    const { change, reuse } = this.job;
    let at = this.kept;
    try {
      for (const { start, end, from } of copiesFrom(at, reuse?.copies ?? [])) {
        await this.pour(copy, at, start);
        this.endHole();
        if (reuse) this.uplink.steps.copy(reuse.basis, from, end - start);
        this.count(end - start);
        await this.uplink.pace();
        at = end;
      }
      await this.pour(copy, at, change.entry.size);
    } catch (error) {
      // The draft is then too short, and its mismatch brings the next copy.
      if (!hasCode(error, 'disk-error')) throw error;
    }
    this.seal();
  }

  private async pour(copy: ByteSource | undefined, start: number, end: number): Promise<void> {
    for (let at = start; copy && at < end && !this.ticket.isAnswered;) {
      // Reads end on a block's edge, so that holes line up with the disk's blocks.
      const reach = at + Math.min(PIECE_BYTES, this.uplink.room) + ZERO_BLOCK.length;
      const data = await copy.read(at, Math.min(end, reach - (reach % ZERO_BLOCK.length)) - at);
      this.add(data);
      at += data.length;
      if (this.zeros >= LONGEST_HOLE) this.endHole();
      await this.uplink.pace();
    }
  }

  private add(data: Buffer): void {
    let sent = 0;
    for (let at = 0; at < data.length; at += ZERO_BLOCK.length) {
      if (!isZeroBlock(data, at)) continue;
      this.literal(data.subarray(sent, at));
      this.zeros += ZERO_BLOCK.length;
      sent = at + ZERO_BLOCK.length;
    }
    this.literal(sent > 0 ? data.subarray(sent) : data);
    this.count(data.length);
  }

  private literal(data: Buffer): void {
    if (data.length === 0) return;
    this.endHole();
    this.uplink.steps.literal(data);
  }

  private endHole(): void {
    if (this.zeros > 0) this.uplink.steps.hole(this.zeros);
    this.zeros = 0;
  }

  private seal(): void {
    this.endHole();
    this.uplink.seal(this.ticket);
  }

  private count(bytes: number): void {
    // A file that has had its outcome has been counted whole.
    const fresh = this.ticket.isAnswered ? 0 : Math.min(bytes, this.job.uncounted);
    this.job.uncounted -= fresh;
    this.uplink.contentBytes += fresh;
  }
}

async function resumable({ draft }: FileJob, copy: ByteSource): Promise<number> {
  if (!draft || draft.size > copy.size) return 0;
  return (await hashContent(copy, draft.size)) === draft.hash ? draft.size : 0;
}

/** False if no copy could be sent. Otherwise `onResult` will be called. */
export async function sendFile(uplink: Uplink, job: FileJob, onResult: Ticket['onResult']): Promise<boolean> {
  const { size, hash } = job.change.entry;
  const reused = job.reuse ? lengthOf(job.reuse.copies) : 0;
  if (reused === size) return new Upload(uplink, job, onResult, 0).parts(undefined).then(() => true);
  return lendCopy(job, async (copy) => {
    if (size <= SMALL_BYTES) {
      const data = await copy.read(0, size);
      if (sha256(data) !== hash) return false;
      if (reused === 0) {
        new Upload(uplink, job, onResult, 0).whole(data);
        return true;
      }
    }
    await new Upload(uplink, job, onResult, await resumable(job, copy)).parts(copy);
    return true;
  });
}
