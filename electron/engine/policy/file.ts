// Finding and reading a policy file.
import type { Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { CAUSES, disk } from '../disk/disk.ts';
import { diskPath, typedPath, withFile } from '../disk/files.ts';
import { decodeText } from '../text.ts';
import { display } from '../tree/names.ts';

const MAX_POLICY_BYTES = 1 << 20;

function usualPlace(): string {
  if (process.platform === 'win32')
    return join(process.env.ProgramData ?? 'C:\\ProgramData', 'Lifeboat', 'policy.toml');
  if (process.platform === 'darwin') return '/Library/Application Support/Lifeboat/policy.toml';
  return '/etc/lifeboat/policy.toml';
}

function mayBeThere(file: string): boolean {
  try {
    return disk.lstat(diskPath(file)) !== undefined;
  } catch {
    return true;
  }
}

/** The usual place comes first, or any user could lift its locks with a variable. */
export function machinePolicyFile(): string | undefined {
  const chosen = process.env.LIFEBOAT_POLICY;
  if (mayBeThere(usualPlace())) return usualPlace();
  return chosen ? typedPath(chosen) : undefined;
}

function unreadable(file: string, cause: string): LifeboatError {
  return new LifeboatError('bad-policy', `The policy ${file} cannot be read (${cause}).`, { file });
}

/** A policy names commands to run, so whoever can write it can act as every user who follows it. */
function refuseIfOpenToOthers(file: string, real: string, stats: Stats): void {
  // Windows keeps this in access lists, which Node cannot read.
  if (process.platform === 'win32') return;
  const isUsual = file === usualPlace();
  const folders = [dirname(real), dirname(file)].map((path) => disk.lstat(disk.realpath(diskPath(path))));
  for (const entry of [stats, ...folders]) {
    if (!entry) continue;
    const isOwned = entry.uid === 0 || (!isUsual && entry.uid === process.getuid?.());
    const isSticky = entry.isDirectory() && (entry.mode & 0o1000) !== 0;
    if (isOwned && (isSticky || (entry.mode & (isUsual ? 0o022 : 0o002)) === 0)) continue;
    const message = `The policy ${file} is not trusted, since others could change it; let only root own and write it and its folder.`;
    throw new LifeboatError('bad-policy', message, { file });
  }
}

/** `isFollowed`: it takes effect without anybody naming it. */
export function readPolicyText(file: string, { isFollowed = false } = {}): string {
  try {
    const real = disk.realpath(diskPath(file));
    return withFile(real, 'read', (opened) => {
      const stats = disk.fstat(opened);
      if (!stats.isFile()) throw unreadable(file, 'it is not a file');
      if (stats.size > MAX_POLICY_BYTES) throw unreadable(file, 'it is larger than 1 MiB');
      if (isFollowed) refuseIfOpenToOthers(file, display(real), stats);
      return decodeText(disk.read(opened, Buffer.alloc(stats.size), 0));
    });
  } catch (error) {
    const errno = error instanceof LifeboatError && error.details?.errno;
    throw errno ? unreadable(file, CAUSES[errno] ?? errno) : error;
  }
}
