// Looks at `current/` again just before a commit, since the survey may be hours old.
import type { Stats } from 'node:fs';
import { disk } from '../disk/disk.ts';
import { sameDate, type Traits } from '../disk/traits.ts';
import type { Meter } from '../meter.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { type BytePath, join, parentOf, ROOT } from '../tree/names.ts';
import type { Readings } from './readings.ts';

export class Lookout {
  private readonly folders = new Map<BytePath, boolean>();

  constructor(
    private readonly current: BytePath,
    private readonly traits: Traits,
    private readonly readings: Readings,
    private readonly meter: Meter,
  ) {}

  /** What lies behind a link that someone put in place of a folder is not in `current/`. */
  lstat(place: BytePath): Stats | undefined {
    return place === ROOT || this.isFolder(parentOf(place))
      ? disk.lstat(join(this.current, place))
      : undefined;
  }

  /** Undefined unless the file is as recorded. An edit may have kept size and date, which only reading shows. */
  async intact({ place, entry }: LocatedFile, proof: 'date' | 'content'): Promise<Stats | undefined> {
    const stats = this.lstat(place);
    if (!stats?.isFile() || stats.size !== entry.size) return undefined;
    if (proof === 'date' && sameDate(stats, entry, this.traits)) return stats;
    const hash = await this.readings.hashOf(join(this.current, place), stats, this.meter);
    return hash === entry.hash ? stats : undefined;
  }

  private isFolder(place: BytePath): boolean {
    const real = this.folders.get(place) ?? this.lstat(place)?.isDirectory() ?? false;
    this.folders.set(place, real);
    return real;
  }
}
