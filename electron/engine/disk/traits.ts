import type { Stats } from 'node:fs';
import { z } from 'zod';
import { hasCode } from '#shared/errors.ts';
import type { Entry } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { disk, hasErrno } from './disk.ts';
import { removeAll, withFile } from './files.ts';
import { ON_WINDOWS } from './system.ts';

/** What a disk can hold. Found by trying, since a name such as "exFAT" says little about its driver. */
export const traitsSchema = z.object({
  windowsNames: z.boolean(),
  utf8Only: z.boolean(),
  foldsNames: z.boolean(),
  links: z.boolean(),
  modes: z.boolean(),
  /** How far a date that is read back may lie from the one that was set. */
  dateSlackMs: z.number().positive(),
});

export type Traits = z.infer<typeof traitsSchema>;

const PROBE_TIME = 1_600_000_001_999_999_000n;
const MICROSECONDS_MS = 0.002;
/** FAT's step. A coarse disk may round further once a date has left its cache, so the worst is assumed. */
const COARSE_MS = 2000;
/** libuv counts Windows' dates from 1601 in a double, whose steps are then up to 3.2 microseconds. */
const WINDOWS_MS = 0.005;

/** Whether the disk accepts something. One that is full or read-only is a failure, not an answer. */
export function accepts(attempt: () => unknown): boolean {
  try {
    return attempt() !== false;
  } catch (error) {
    if (hasCode(error, 'disk-error') && !hasErrno(error, 'EROFS', 'EIO')) return false;
    throw error;
  }
}

/** Makes the folder `scratch` and removes it again. */
export function probeTraits(scratch: BytePath): Traits {
  const create = (name: string): void => withFile(join(scratch, name), 'create', () => undefined);
  const holds = (name: string): boolean =>
    accepts(() => {
      create(name);
      return disk.list(scratch).includes(name as BytePath);
    });
  const plain = join(scratch, 'caf\xc3\xa9');
  disk.mkdir(scratch);
  try {
    create('caf\xc3\xa9');
    disk.setTime(plain, PROBE_TIME);
    const drift = Math.abs((disk.lstat(plain)?.mtimeMs ?? 0) - Number(PROBE_TIME / 1000n) / 1000);
    const fine = ON_WINDOWS ? WINDOWS_MS : MICROSECONDS_MS;
    const modes = accepts(() => {
      disk.chmod(plain, 0o751);
      return ((disk.lstat(plain)?.mode ?? 0) & 0o777) === 0o751;
    });
    return {
      foldsNames: ['CAF\xc3\xa9', 'cafe\xcc\x81'].some((twin) => disk.lstat(join(scratch, twin))),
      // A disk with no modes is one of Windows' own kinds, and may be carried there, whatever this driver allows.
      windowsNames: ON_WINDOWS || !modes || !holds('a:b?\\\n.'),
      utf8Only: ON_WINDOWS || !holds('stray\xff'),
      // On Windows a link takes a privilege that the next run may lack, and does not keep its target as given.
      links: !ON_WINDOWS && accepts(() => disk.symlink('nowhere' as BytePath, join(scratch, 'link'))),
      modes,
      dateSlackMs: drift < fine ? fine : COARSE_MS,
    };
  } finally {
    removeAll(scratch);
  }
}

/** For a mirror that may have been made on another system. How names are spelled never changes. */
export function traitsHere(made: Traits): Traits {
  if (!ON_WINDOWS) return made;
  return { ...made, links: false, modes: false, dateSlackMs: Math.max(made.dateSlackMs, WINDOWS_MS) };
}

export function sameDate(stats: Stats, entry: Entry, traits: Traits): boolean {
  return Math.abs(stats.mtimeMs - Number(entry.mtime) / 1e6) <= traits.dateSlackMs;
}

/** The mode of an entry inside a mirror: its owner can always read it, and nothing in it is set-id. */
export function mirrorMode(entry: Pick<Entry, 'kind' | 'mode'>): number {
  return (entry.mode & 0o777) | (entry.kind === 'folder' ? 0o500 : 0o400);
}

/** Where the disk has no links, a link is a small file that holds its target. */
export function makeLink(target: BytePath, path: BytePath, traits: Traits): void {
  if (traits.links) disk.symlink(target, path);
  else withFile(path, 'create', (file) => disk.write(file, Buffer.from(target, 'latin1')));
}

export function isLinkTo(target: BytePath, path: BytePath, stats: Stats, traits: Traits): boolean {
  if (stats.isSymbolicLink()) return disk.readlink(path) === target;
  if (traits.links || !stats.isFile() || stats.size !== target.length) return false;
  return (
    withFile(path, 'read', (file) => disk.read(file, Buffer.alloc(stats.size), 0)).toString('latin1') ===
    target
  );
}
