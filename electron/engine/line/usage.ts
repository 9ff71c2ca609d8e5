// The bytes that a mirror has moved: a file for each local day, to which every connection appends its counts.
// Appending needs no lock between processes and no flush, and a kill loses only what was not yet appended.
import { randomUUID } from 'node:crypto';
import { unlessFaulty } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import {
  diskPath,
  listIfPresent,
  makeFolderAndParents,
  readWhole,
  withFile,
  writeAtomically,
} from '../disk/files.ts';
import { monthAround, type Rules } from '../mirror/line-rules.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';
import { type BytePath, fromText, join } from '../tree/names.ts';

const KEPT_DAYS = 70;
/** One block: a shorter file would take no less room. */
const WORTH_SUMMING_BYTES = 4096;

function dayOf(time: number): BytePath {
  return fromText(new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10));
}

/** A full or read-only home must not stop a sync, or hide its status. */
export class Usage {
  private readonly folder: BytePath;

  constructor(home: string, mirrorId: string) {
    this.folder = join(
      diskPath(home),
      fromText(`usage/${encodeURIComponent(mirrorId).replaceAll('.', '%2E')}`),
    );
  }

  /** Returns whether it was saved. */
  add(bytes: number, time: number): boolean {
    const saved = unlessFaulty(() => {
      const file = join(this.folder, dayOf(time));
      if (!disk.lstat(file)) this.beginDay(time);
      // The line break comes first, so that a count torn by a power cut cannot run into the next.
      withFile(file, 'append', (opened) => disk.write(opened, Buffer.from(`\n${bytes}`)));
      return true;
    });
    return saved ?? false;
  }

  inMonth(rules: Rules, time: number): number {
    const { start, end } = monthAround(rules, time);
    const [first, next] = [dayOf(start), dayOf(end)];
    const days = this.days().filter((day) => day >= first && day < next);
    return days.reduce((sum, day) => sum + (unlessFaulty(() => this.sumOf(day)) ?? 0), 0);
  }

  private days(): BytePath[] {
    const names = unlessFaulty(() => listIfPresent(this.folder)) ?? [];
    return names.filter((name) => /^\d{4}-\d\d-\d\d$/.test(name));
  }

  private sumOf(day: BytePath): number {
    const counts =
      readWhole(join(this.folder, day))
        ?.toString('latin1')
        .match(/^\d{1,15}/gm) ?? [];
    return counts.reduce((sum, count) => sum + Number(count), 0);
  }

  /** Drops old days, and shortens to their sums those that nobody appends to any more. */
  private beginDay(time: number): void {
    makeFolderAndParents(this.folder);
    for (const day of this.days()) {
      const file = join(this.folder, day);
      unlessFaulty(() => {
        if (day < dayOf(time - KEPT_DAYS * DAY_MS)) return disk.unlink(file);
        const { size = 0, mtimeMs = 0 } = disk.lstat(file) ?? {};
        if (size < WORTH_SUMMING_BYTES || mtimeMs > time - HOUR_MS) return;
        writeAtomically(file, String(this.sumOf(day)), `${file}.${randomUUID()}` as BytePath);
      });
    }
  }
}
