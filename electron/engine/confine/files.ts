// What `authorize` reads and writes on this computer.
import { join } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { CAUSES, disk } from '../disk/disk.ts';
import {
  diskPath,
  makeFolderAndParents,
  readWhole,
  typedPath,
  withFile,
  writeAtomically,
} from '../disk/files.ts';
import { decodeText } from '../text.ts';
import { parentOf } from '../tree/names.ts';
import { CONFINED_HELPER } from './program.ts';

const MAX_KEY_BYTES = 64 << 10;
const MAX_HELPER_BYTES = 1 << 20;
const LOOKS_LIKE_KEY = /AAAA[\w+/]{16}|PRIVATE KEY/;

function unreadable(given: string, cause: string): LifeboatError {
  const message = `No public key can be read from "${given}" (${cause}); check --key.`;
  return new LifeboatError('usage', printable(message));
}

function readKeyFile(given: string): Buffer {
  try {
    return withFile(disk.realpath(diskPath(typedPath(given))), 'read', (file) => {
      const stats = disk.fstat(file);
      if (!stats.isFile()) throw unreadable(given, 'it is not a file; a pipe is given as -');
      return disk.read(file, Buffer.alloc(Math.min(stats.size, MAX_KEY_BYTES + 1)), 0);
    });
  } catch (error) {
    const errno = error instanceof LifeboatError && error.details?.errno;
    throw errno ? unreadable(given, CAUSES[errno] ?? errno) : error;
  }
}

async function readInput(): Promise<Buffer> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    bytes = Buffer.concat([bytes, chunk as Buffer]);
    if (bytes.length > MAX_KEY_BYTES) break;
  }
  return bytes;
}

/** The text itself, that of a file, or for `-` standard input. */
export async function readGivenKey(given: string): Promise<string> {
  if (LOOKS_LIKE_KEY.test(given)) return decodeText(Buffer.from(given));
  const bytes = given === '-' ? await readInput() : readKeyFile(given);
  if (bytes.length > MAX_KEY_BYTES) throw unreadable(given, 'it is larger than 64 KiB');
  return decodeText(bytes);
}

/** Replaces an earlier export in one step, so that no sign-in meets half a program. Returns the file. */
export function exportHelper(typed: string): string {
  const named = typedPath(typed);
  const isFolder = /[\\/]$/.test(typed) || disk.lstat(diskPath(named))?.isDirectory();
  const file = isFolder ? join(named, 'helper.py') : named;
  const path = diskPath(file);
  const old = disk.lstat(path);
  const isSmallFile = old?.isFile() && old.size <= MAX_HELPER_BYTES;
  if (old && !(isSmallFile && /^(?:$|"""Lifeboat's )/.test(String(readWhole(path))))) {
    const message = `${file} is not Lifeboat's helper, and is never overwritten; export to another file.`;
    throw new LifeboatError('usage', printable(message));
  }
  makeFolderAndParents(parentOf(path), 0o755);
  writeAtomically(path, CONFINED_HELPER);
  disk.chmod(path, 0o644);
  return file;
}
