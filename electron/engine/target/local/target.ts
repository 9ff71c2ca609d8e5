import { unlessFaulty } from '#shared/errors.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath } from '../../disk/files.ts';
import type { Meter } from '../../meter.ts';
import { upwardsFrom } from '../../mirror/folders.ts';
import { LocalRemote } from '../../remote/local/remote.ts';
import { type BytePath, display } from '../../tree/names.ts';
import { applyChanges } from '../steps/apply.ts';
import type { Change, Outcome, Target } from '../target.ts';
import { LocalMedium } from './medium.ts';

/** A folder on this computer. If it holds the folder `keepOut`, the mirror's own, nothing there is read or changed. */
export class LocalTarget implements Target {
  readonly remote: LocalRemote;

  constructor(
    private readonly folder: BytePath,
    private readonly meter: Meter,
    private readonly keepOut?: BytePath,
  ) {
    this.remote = new LocalRemote(folder, meter, { mayBeMissing: true, keepOut });
  }

  freeBytes(): Promise<number | undefined> {
    const space = [...upwardsFrom(display(this.folder))]
      .map((folder) => unlessFaulty(() => disk.space(diskPath(folder))))
      .find(Boolean);
    return Promise.resolve(space?.total ? space.free : undefined);
  }

  apply(changes: Iterable<Change>, onOutcome: (change: Change, outcome: Outcome) => void): Promise<void> {
    return applyChanges(new LocalMedium(this.folder, this.keepOut), changes, onOutcome, this.meter);
  }
}
