// Has a target hash its files. Sizes and dates are never taken for proof.
import { chunks, inParallel } from '../collections.ts';
import { EMPTY_HASH, type Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Guess, type Hashes, refute } from '../plan/identify.ts';
import type { Remote } from '../remote/remote.ts';
import type { BytePath } from '../tree/names.ts';

const BATCH_BYTES = 128 << 20;
/** What a file weighs in a batch, besides its size. */
const FILE_BYTES = 16 << 10;
/** From this size a file gets a hash of its own, and is remembered: hashing it twice would cost more. */
const LARGE_BYTES = 64 << 10;
const DOWNLOAD_BATCH_BYTES = 16 << 20;

/** What the files that are not as guessed hash to; undefined for one that could not be read. */
export type Wrong = Map<BytePath, Hash | undefined>;

const versionOf = ({ file: { entry }, hash }: Guess): string =>
  `${entry.size} ${entry.mtime} ${entry.stamp} ${hash}`;

/** One serves a whole job, so that neither a reconnect nor the last proof repeats costly work on an unchanged file. */
export class Prover {
  private readonly proved = new Map<BytePath, string>();

  constructor(private readonly meter: Meter) {}

  /** Each `file` is from the remote's last scan. They are taken a batch at a time, and added to the meter. */
  async check(
    remote: Remote,
    guesses: Iterable<Guess>,
    onAnswer?: (guess: Guess, wrong: Wrong) => void,
  ): Promise<Wrong> {
    const wrong: Wrong = new Map();
    const limit = remote.transport === 'sftp' ? DOWNLOAD_BATCH_BYTES : BATCH_BYTES;
    const batches = chunks(guesses, limit, ({ file }) => FILE_BYTES + file.entry.size);
    await inParallel(batches, 2, async (batch) => {
      await this.checkBatch(remote, batch, wrong);
      for (const guess of batch) {
        this.meter.add(1, guess.file.entry.size);
        onAnswer?.(guess, wrong);
      }
      await this.meter.breathe();
    });
    return wrong;
  }

  /** Call before a path is written to. */
  forget(path: BytePath): void {
    this.proved.delete(path);
  }

  private async checkBatch(remote: Remote, batch: Guess[], wrong: Wrong): Promise<void> {
    const { computer } = remote;
    const grouped: Guess[] = [];
    const single: Guess[] = [];
    for (const guess of batch) {
      const { path, entry } = guess.file;
      if (entry.size === 0) {
        if (guess.hash !== EMPTY_HASH) wrong.set(path, EMPTY_HASH);
      } else if (computer && entry.size < LARGE_BYTES) grouped.push(guess);
      else if (this.proved.get(path) !== versionOf(guess)) single.push(guess);
    }
    const asked = computer && grouped.length > 0 ? [...(await refute(computer, grouped)), ...single] : single;
    const hashes: Hashes = new Map();
    await askHashes(
      remote,
      asked.map(({ file }) => file),
      hashes,
    );
    for (const { file, hash } of asked)
      if (hashes.get(file.path) !== hash) wrong.set(file.path, hashes.get(file.path));
    for (const guess of single) {
      const { path, entry } = guess.file;
      const isCostly = remote.transport === 'sftp' || entry.size >= LARGE_BYTES;
      if (isCostly && !wrong.has(path)) this.proved.set(path, versionOf(guess));
    }
  }
}
