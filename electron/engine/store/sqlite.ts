import { toNamespacedPath } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { LifeboatError } from '#shared/errors.ts';
import { diskFull } from '../disk/disk.ts';
import { ON_MACOS } from '../disk/system.ts';
import { type BytePath, display, parentOf } from '../tree/names.ts';

export type Database = DatabaseSyncInstance;

/** SQLite's primary result codes. */
const CODES = { busy: 5, readOnly: 8, io: 10, full: 13, cannotOpen: 14 };

/** Windows' 260 characters, less the end of a journal's name. */
const SHORT_PATH = 250;

export const IN_MEMORY = ':memory:' as BytePath;

export function sqliteName(path: BytePath): string {
  const file = display(path);
  return file.length > SHORT_PATH ? toNamespacedPath(file) : file;
}

export function openDatabase(path: BytePath, options: { readOnly?: boolean; timeout: number }): Database {
  const database = new DatabaseSync(sqliteName(path), options);
  // Otherwise SQLite's flushes stop at the drive's cache, and a power cut can damage the file.
  if (ON_MACOS) database.exec('PRAGMA fullfsync = ON');
  return database;
}

/** Runs SQLite calls on the file at `path`, and gives their failures Lifeboat's codes. */
export function inSqlite<Result>(path: BytePath, calls: () => Result): Result {
  try {
    return calls();
  } catch (error) {
    if (error instanceof LifeboatError || !(error instanceof Error)) throw error;
    const folder = display(parentOf(parentOf(path)));
    const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
    if (code === CODES.full) throw diskFull(folder);
    if (code === CODES.busy) {
      throw new LifeboatError(
        'busy',
        `Another Lifeboat is working on ${folder}; wait for it to finish, then try again.`,
      );
    }
    if (code === CODES.readOnly || code === CODES.cannotOpen || code === CODES.io) {
      const message = `Lifeboat cannot write to ${folder} (${error.message}); check that disk and its permissions.`;
      throw new LifeboatError('disk-error', message, { errno: code === CODES.io ? 'EIO' : 'EROFS' });
    }
    throw new LifeboatError(
      'store-damaged',
      `The catalog in ${folder} is damaged (${error.message}); run verify --repair.`,
    );
  }
}
