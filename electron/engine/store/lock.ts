import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { checkCanWrite, removeAll, withFile } from '../disk/files.ts';
import { ON_WINDOWS } from '../disk/system.ts';
import type { BytePath } from '../tree/names.ts';
import type { Layout } from './layout.ts';
import { type Database, inSqlite, openDatabase } from './sqlite.ts';

const RETRY_MS = 50;
/** Long enough for background work to reach a point where it can stop. */
const YIELD_WAIT_MS = 60_000;
/** A holder makes its offer just after it takes the lock, and withdraws it just before it lets go. */
const OFFER_GAP_MS = 500;
/** On macOS, SQLite puts one byte into an empty file on exFAT or FAT, and on any Unix it takes one byte for none. */
const EMPTY_BYTES = ON_WINDOWS ? 0 : 1;

type LockFiles = Pick<Layout, 'private' | 'lock' | 'yielding' | 'wanted'>;

export interface Lock {
  /** From now on another writer waits for this one, and `isWanted` tells it to stop. */
  offer(): void;
  isWanted(): boolean;
  release(): void;
}

function touch(path: BytePath): void {
  withFile(path, 'replace', () => undefined);
}

/** An exclusive transaction on an empty file: it writes nothing, and it dies with its process. */
function tryLock(layout: LockFiles): Database {
  // On a read-only disk SQLite would quietly open it for reading.
  checkCanWrite(layout.lock);
  // SQLite would refuse a file with more in it. No one can hold such a file, so emptying it is safe.
  if ((disk.lstat(layout.lock)?.size ?? 0) > EMPTY_BYTES) touch(layout.lock);
  return inSqlite(layout.lock, () => {
    // Two that start together can each block the other for an instant.
    const database = openDatabase(layout.lock, { timeout: RETRY_MS });
    try {
      database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}

async function waitForLock(layout: LockFiles): Promise<Database> {
  const began = performance.now();
  for (let offeredAt = began; ; await sleep(RETRY_MS)) {
    const triedAt = performance.now();
    try {
      return tryLock(layout);
    } catch (error) {
      if (!hasCode(error, 'busy') || triedAt > began + YIELD_WAIT_MS) throw error;
      if (disk.lstat(layout.yielding)) {
        offeredAt = performance.now();
        touch(layout.wanted);
      } else if (triedAt > offeredAt + OFFER_GAP_MS) throw error;
    }
  }
}

/**
 * Rejects with `busy` if the mirror has a writer that will not yield. In the `background` it asks nobody to yield,
 * and offers to from the start.
 */
export async function lockMirror(layout: LockFiles, { background = false } = {}): Promise<Lock> {
  const database = background ? tryLock(layout) : await waitForLock(layout);
  const withdraw = (): void => [layout.yielding, layout.wanted].forEach(removeAll);
  try {
    withdraw();
    if (background) touch(layout.yielding);
  } catch (error) {
    database.close();
    throw error;
  }
  return {
    offer: () => touch(layout.yielding),
    isWanted: () => disk.lstat(layout.wanted) !== undefined,
    release() {
      try {
        withdraw();
      } catch {
        // The next writer clears these marks anyway, and this must not hide the job's own result.
      } finally {
        database.close();
      }
    },
  };
}
