import type { BigIntStats } from 'node:fs';
import { hasCode } from '#shared/errors.ts';
import { disk, hasErrno } from '../../disk/disk.ts';
import { NO_TREE } from '../../tree/codec.ts';
import { type Entry, type FileEntry, NANOSECONDS } from '../../tree/entry.ts';
import { type BytePath, nameOf } from '../../tree/names.ts';
import type { Miss } from '../remote.ts';

const STAMP_FACTOR = 2654435761n;
const STAMP_PRIME = 4294967291n;
const LINK_GROUPS = 2n ** 48n - 1n;
/** exFAT's step, and a divisor of FAT's. */
const COARSE_NS = 10_000_000n;
const TICK_MS = { fine: 100, wholeSeconds: 2000 };

/** The FAT family has no inodes, and its drivers invent numbers that do not last. */
function stampOf({ ctimeNs, ino }: BigIntStats): number {
  const inode = ctimeNs % COARSE_NS === 0n ? 0n : ino;
  return Number(BigInt.asUintN(64, ctimeNs + inode * STAMP_FACTOR) % STAMP_PRIME);
}

/** What a file's link group is, or would be if it had a second name. */
export function identityOf({ ino, dev }: BigIntStats): number {
  return Number((BigInt.asUintN(64, ino + dev * STAMP_FACTOR ** 2n) % LINK_GROUPS) + 1n);
}

export function isSameFolder(a: BigIntStats, b: BigIntStats | undefined): boolean {
  return a.ino === b?.ino && a.dev === b.dev;
}

/** Until when a file can change again and keep its stamp. 0 if its change time lies in the future. */
export function tickEnd({ ctimeNs, ctimeMs }: BigIntStats): number {
  const tick = ctimeNs % NANOSECONDS === 0n ? TICK_MS.wholeSeconds : TICK_MS.fine;
  return Number(ctimeMs) > Date.now() + tick ? 0 : Number(ctimeMs) + tick;
}

/** Undefined for a pipe, a socket or a device. */
export function entryAt(path: BytePath, stats: BigIntStats): Entry | undefined {
  const name = nameOf(path);
  const [mode, uid, gid] = [Number(stats.mode) & 0o7777, Number(stats.uid), Number(stats.gid)];
  const mtime = stats.mtimeNs;
  if (stats.isFile()) {
    const [size, stamp] = [Number(stats.size), stampOf(stats)];
    const linkGroup = stats.nlink > 1n ? identityOf(stats) : 0;
    return { kind: 'file', name, mode, uid, gid, mtime, size, linkGroup, stamp, hash: undefined };
  }
  if (stats.isDirectory()) return { kind: 'folder', name, mode, uid, gid, mtime, tree: NO_TREE };
  if (!stats.isSymbolicLink()) return undefined;
  return { kind: 'link', name, mode: 0o777, uid, gid, mtime, target: disk.readlink(path) };
}

export function isVersion(stats: BigIntStats, { size, mtime, stamp }: FileEntry): boolean {
  return stats.isFile() && Number(stats.size) === size && stats.mtimeNs === mtime && stampOf(stats) === stamp;
}

/** Turns the disk's refusal into the reason for it. Anything else is still thrown. */
export function missOf(error: unknown): Miss {
  if (!hasCode(error, 'disk-error')) throw error;
  return hasErrno(error, 'ENOENT', 'ENOTDIR', 'ELOOP') ? 'vanished' : 'unreadable';
}
