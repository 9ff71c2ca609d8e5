// What applies to one server share, whichever plan they follow.
import { z } from 'zod';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { removeAll, writeAtomically } from '../../disk/files.ts';
import { sha256 } from '../../hash.ts';
import { readJson } from '../../store/document.ts';
import { inSqlite, openDatabase } from '../../store/sqlite.ts';
import { type BytePath, join } from '../../tree/names.ts';
import { shelfOf } from '../docket/shelf.ts';

const LOCK_WAIT_MS = 200;
const pathsSchema = z.array(z.string());

export class Desk {
  private readonly lock: BytePath;
  private readonly making: BytePath;

  constructor(
    home: string,
    private readonly name: string,
    source: string,
  ) {
    const shelf = shelfOf(home, name);
    this.lock = join(shelf, 'lock');
    this.making = join(shelf, `making-${sha256(source).slice(0, 16)}.json`);
  }

  /** Folders get their modes and dates last. These were begun, and a cut may have left them without. */
  get unfinishedFolders(): BytePath[] {
    return (readJson(this.making, pathsSchema) ?? []) as BytePath[];
  }

  set unfinishedFolders(paths: BytePath[]) {
    if (paths.length > 0) writeAtomically(this.making, JSON.stringify(paths));
    else removeAll(this.making);
  }

  /** Two at once would write the same drafts. The lock dies with its process. */
  async alone<Result>(job: () => Promise<Result>): Promise<Result> {
    const database = inSqlite(this.lock, () => openDatabase(this.lock, { timeout: LOCK_WAIT_MS }));
    try {
      this.take(() => database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
      return await job();
    } finally {
      database.close();
    }
  }

  private take(lock: () => void): void {
    try {
      inSqlite(this.lock, lock);
    } catch (error) {
      if (!hasCode(error, 'busy')) throw error;
      throw new LifeboatError(
        'busy',
        `A plan of ${this.name} is being applied already; wait for that to finish, then try again.`,
      );
    }
  }
}
