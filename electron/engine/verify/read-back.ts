// The background verify: every byte of the copy, of history and of what overwrites saved, a slice at a time.
import { hasCode } from '#shared/errors.ts';
import type { Problem } from '#shared/reports.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { hashContent, hashFile, tryContent } from '../disk/source.ts';
import { sameDate } from '../disk/traits.ts';
import type { Hash } from '../hash.ts';
import { excuser, type Need } from '../history/needs.ts';
import type { Meter } from '../meter.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { type KeptFile, keptProblem, listingProblem } from '../replaced/inspect.ts';
import { keptIds } from '../replaced/listing.ts';
import { writeInBackground } from '../store/background.ts';
import type { Catalog } from '../store/catalog.ts';
import { basesIn, hasVersion, openVersion } from '../store/history.ts';
import { isLitter } from '../store/litter.ts';
import { logRun } from '../store/log.ts';
import { reading } from '../store/reader.ts';
import type { Round } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import { isoTime } from '../time.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { display, join } from '../tree/names.ts';
import { inspectBooks } from './books.ts';
import { withFindings } from './findings.ts';
import { versionProblem } from './inspect.ts';
import { readingList, weightOf } from './reading-list.ts';

/** A slice ends at whichever comes first, but always finishes the file that it is in. */
export interface SliceLimits {
  seconds: number;
  files: number;
}

const SLICE: SliceLimits = { seconds: 30, files: 20_000 };

class Slice {
  private readonly round: Round;
  private readonly found: Problem[] = [];
  private edited = 0;
  private bases: Set<Hash> | undefined;

  constructor(
    private readonly store: Store,
    private readonly meter: Meter,
  ) {
    const fresh = { startedAt: isoTime(), after: '', files: 0, bytes: 0, problemCount: 0, share: 0 };
    this.round = { ...(store.state.round ?? fresh) };
  }

  async run(limits: SliceLimits): Promise<void> {
    const { layout, state } = this.store;
    if (!state.round) {
      const listings = keptIds(layout).flatMap((id) => listingProblem(layout, id) ?? []);
      this.found.push(...inspectBooks(layout), ...listings);
    }
    let finished = false;
    try {
      finished = await reading(layout, (catalog) => this.read(catalog, limits));
    } finally {
      // A slice that gives way keeps its place and its findings.
      this.record(finished);
    }
  }

  private async read(catalog: Catalog, limits: SliceLimits): Promise<boolean> {
    const { round, meter } = this;
    const { layout, traits, state } = this.store;
    const list = await readingList({ layout, traits, catalog, state }, round.after, limits.files, meter);
    const isExcused = excuser(catalog.snapshots(), state);
    const until = meter.seconds + limits.seconds;
    for (const item of list.next) {
      await meter.breathe();
      if ('need' in item) await this.readVersion(item.need, isExcused(item.need));
      else if ('kept' in item) await this.readKept(item.id, item.kept);
      else await this.readFile(item.file);
      list.left -= weightOf(item);
      round.after = item.key;
      round.share = 1 - list.left / list.whole;
      if (meter.seconds >= until) break;
    }
    return list.left === 0;
  }

  private async readFile(file: LocatedFile): Promise<void> {
    const onDisk = join(this.store.layout.current, file.place);
    const hash = await hashFile(onDisk, this.meter);
    this.count(file.entry);
    if (hash === file.entry.hash || isLitter(file.path)) return;
    if (this.looksEdited(file)) return void this.edited++;
    const detail = hash === undefined ? 'the file cannot be read' : 'its content is not what was copied';
    this.found.push({ path: display(file.path), kind: 'damaged', detail });
  }

  /** What shows in its size or date, the next sync sees too and mends by itself. */
  private looksEdited({ place, entry }: LocatedFile): boolean {
    try {
      const stats = disk.lstat(join(this.store.layout.current, place));
      return !stats?.isFile() || stats.size !== entry.size || !sameDate(stats, entry, this.store.traits);
    } catch (error) {
      if (hasCode(error, 'disk-error')) return false;
      throw error;
    }
  }

  private async readVersion(need: Need, excused: boolean): Promise<void> {
    const { layout } = this.store;
    const hash = hashOf(need.file.entry);
    const stored = hasVersion(layout, hash);
    if (stored) {
      const actual = await tryContent(() => openVersion(layout, hash, this.meter), hashContent);
      this.count(need.file.entry);
      // One that was written off stays only while other versions are read from its sound parts.
      if (actual === hash || (excused && (this.bases ??= basesIn(layout)).has(hash))) return;
    } else if (excused) return;
    this.found.push(versionProblem(need, stored));
  }

  private async readKept(id: string, kept: KeptFile): Promise<void> {
    const problem = await keptProblem(this.store.layout, id, kept, this.meter);
    this.count(kept);
    if (problem) this.found.push(problem);
  }

  private count({ size }: { size: number }): void {
    this.round.files++;
    this.round.bytes += size;
  }

  private record(finished: boolean): void {
    const { store, round, found } = this;
    const { startedAt, files, bytes } = round;
    round.problemCount += found.length;
    const findings = withFindings(store.state, { at: isoTime(), files, bytes }, found, round.problemCount);
    store.update({
      ...(finished || found.length > 0 ? findings : {}),
      ...(finished ? { round: undefined, allReadSince: startedAt } : { round }),
      unmended: Math.max(store.state.unmended, this.edited),
    });
    if (!finished) return;
    const seconds = Math.max(0, Date.now() - Date.parse(startedAt)) / 1000;
    const outcome = { problems: findings.lastVerify?.problemCount, repaired: 0, background: true };
    logRun(store.layout, { job: 'verify', at: isoTime(), files, bytes, seconds, wireBytes: 0, ...outcome });
  }
}

/** Carries on the round that is under way, or begins one by checking the books. */
export function readBackSlice(name: string, context: Context, limits = SLICE): Promise<void> {
  return writeInBackground(loadMirror(context.home, name), context, (store, meter) =>
    new Slice(store, meter).run(limits),
  );
}
