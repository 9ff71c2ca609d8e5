import type { Stats } from 'node:fs';
import { hasCode } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { type BytePath, join, ROOT } from '../tree/names.ts';
import type { Patterns } from '../tree/patterns.ts';

export interface Walked {
  path: BytePath;
  /** Regular files, in name order. */
  files: { name: BytePath; stats: Stats }[];
}

export interface WalkOptions {
  excludes: Patterns;
  /** Called before a folder is listed. */
  onFolder?: (path: BytePath, stats: Stats) => void;
  onUnreadable?: (path: BytePath) => void;
}

/** Undefined if the disk refuses: a seed is only ever a help, so the rest of it is still of use. */
export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (hasCode(error, 'disk-error')) return undefined;
    throw error;
  }
}

/** Parents first. No link is followed: the server says what links the tree has. */
export function* walkSeed(base: BytePath, options: WalkOptions, path = ROOT): Generator<Walked> {
  const names = unlessRefused(() => disk.list(join(base, path)));
  if (!names) return options.onUnreadable?.(path);
  const files: Walked['files'] = [];
  const folders: BytePath[] = [];
  for (const name of names.sort()) {
    const inner = join(path, name);
    const stats = unlessRefused(() => disk.lstat(join(base, inner)));
    if (options.excludes.matches(inner, stats?.isDirectory() ?? false)) continue;
    if (!stats) options.onUnreadable?.(inner);
    else if (stats.isFile()) files.push({ name, stats });
    else if (stats.isDirectory()) {
      options.onFolder?.(inner, stats);
      folders.push(inner);
    }
  }
  yield { path, files };
  files.length = 0;
  for (const inner of folders) yield* walkSeed(base, options, inner);
}
