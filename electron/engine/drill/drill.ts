// Proves that the mirror can be restored, by restoring it. It only reads the copy, so it runs beside a sync.
import type { DrillProblem, DrillReport, DrillResult } from '#shared/drill.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { reportedAfter } from '../fleet/after-run.ts';
import { chooseSnapshot } from '../history/when.ts';
import { refusePlainScratch } from '../host/requirement.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import {
  type DrillRecord,
  isMended,
  MAX_SUSPECTS,
  readRecord,
  saveFault,
  saveResult,
} from '../status/drill-record.ts';
import { untilWanted } from '../store/background.ts';
import { logRun } from '../store/log.ts';
import { reading } from '../store/reader.ts';
import { snapshotId } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import { isoTime } from '../time.ts';
import { display, parentOf } from '../tree/names.ts';
import { type Batch, planBatches } from './batches.ts';
import { estimateRecovery } from './estimate.ts';
import { Rehearsal } from './rehearsal.ts';
import { lockDrills, noRoom, Scratch } from './scratch.ts';

export interface DrillOptions {
  /** All of the newest snapshot, and every earlier version. */
  full?: boolean | undefined;
  /** A folder for the scratch space, in place of the mirror's setting. */
  scratch?: string | undefined;
  /** Nobody asked for it, so it gives way to another drill, and then rejects with `busy`. */
  background?: boolean | undefined;
}

interface Rehearsed {
  rehearsal: Rehearsal;
  batches: Batch[];
  everything: boolean;
}

const NOTHING = { files: 0, bytes: 0, earlierVersions: 0 };

class Drill {
  private readonly at = isoTime();
  private readonly began = performance.now();
  private readonly earlier: DrillRecord;
  private readonly readBefore: string | undefined;
  /** What the last drill failed on, unless a repair has mended it. */
  private readonly open: Pick<DrillRecord, 'suspects' | 'needsFull'>;

  constructor(
    private readonly mirror: Mirror,
    private readonly options: DrillOptions,
    private readonly context: Context,
  ) {
    const state = readState(mirror.layout);
    this.earlier = readRecord(mirror);
    this.readBefore = state.allReadSince;
    const isOver = this.earlier.repairable && isMended(this.earlier, state);
    this.open = isOver ? { suspects: [], needsFull: false } : this.earlier;
  }

  async run(): Promise<DrillReport> {
    const { mirror } = this;
    try {
      return this.conclude(await this.rehearse());
    } catch (error) {
      if (hasCode(error, 'store-damaged'))
        return this.conclude({ path: '', kind: 'catalog', detail: error.message });
      // A drill that nobody watches must not fail to run in silence, week after week.
      if (!hasCode(error, 'cancelled', 'busy', 'not-found')) {
        const { code, message } = toFailure(error);
        attempt(() => saveFault(mirror, { at: this.at, message }));
        this.log({ outcome: 'failed', error: { code, message } });
      }
      throw error;
    }
  }

  private log(ending: object): void {
    attempt(() => logRun(this.mirror.layout, { job: 'drill', at: this.at, ...ending }, 'drills'));
  }

  private async rehearse(): Promise<Rehearsed> {
    const { mirror, options, context, open } = this;
    const { layout, registration } = mirror;
    const scratch = new Scratch(context.home, mirror);
    scratch.clear();
    const { batches, everything } = await reading(layout, (catalog) => {
      const snapshots = catalog.snapshots();
      chooseSnapshot(mirror.name, snapshots, undefined);
      return planBatches(layout, catalog, snapshots, {
        full: Boolean(options.full) || open.needsFull,
        wholeTree: Boolean(registration.drill.command),
        suspects: open.suspects,
        random: Math.random,
      });
    });
    try {
      const sizes = batches.map(({ amount }) => amount);
      const folder = scratch.open(options.scratch ?? (registration.drill.scratch || undefined), sizes);
      await refusePlainScratch(context.home, registration.folder, display(parentOf(folder)));
      const rehearsal = new Rehearsal(mirror, folder, context);
      for (const batch of batches) {
        await rehearsal.take(batch).catch((error: unknown) => {
          throw hasCode(error, 'disk-full') ? noRoom(folder) : error;
        });
      }
      return { rehearsal, batches, everything };
    } finally {
      scratch.clear();
    }
  }

  /** `outcome` is a problem if the catalog kept the drill from its end. */
  private conclude(outcome: Rehearsed | DrillProblem): DrillReport {
    const { mirror, context, readBefore } = this;
    const { rehearsal, batches = [], everything = false } = 'rehearsal' in outcome ? outcome : {};
    const command = rehearsal?.command ?? null;
    // A command that could not be tried again is still failing.
    const stillFailing = mirror.registration.drill.command && !command ? this.earlier.last?.problems : [];
    const problems = [
      ...('rehearsal' in outcome ? outcome.rehearsal.problems : [outcome]),
      ...(stillFailing ?? []).filter(({ kind }) => kind === 'command'),
    ];
    const [first] = batches;
    const numbers = [...new Set(batches.map(({ snapshot }) => snapshot.number))].sort((a, b) => b - a);
    const result: DrillResult = {
      ...{ at: this.at, everything, snapshots: numbers.map(snapshotId), ...(rehearsal?.proved ?? NOTHING) },
      seconds: Math.round(performance.now() - this.began) / 1000,
      ...{ problemCount: problems.length, problems, command },
      estimate:
        first && rehearsal?.timed ? estimateRecovery(rehearsal.timed, first.snapshot, !first.items) : null,
    };
    const needsFull = !rehearsal || rehearsal.suspects.length > MAX_SUSPECTS;
    const suspects = needsFull ? [] : rehearsal.suspects;
    const notStored = attempt(() =>
      saveResult(context.home, mirror, result, { suspects, needsFull, readBefore }),
    );
    this.log({
      files: result.files,
      bytes: result.bytes,
      seconds: result.seconds,
      problems: problems.length,
    });
    return {
      name: mirror.name,
      ...result,
      skipped: rehearsal?.skipped ?? [],
      ...(notStored && { notStored }),
    };
  }
}

/** Returns why the mirror's disk would not take it, as when that is read-only. */
function attempt(write: () => void): string | undefined {
  try {
    write();
    return undefined;
  } catch (error) {
    if (hasCode(error, 'disk-error', 'disk-full')) return error.message;
    throw error;
  }
}

export function drillMirror(name: string, options: DrillOptions, context: Context): Promise<DrillReport> {
  return reportedAfter(context, () => drillNamed(name, options, context));
}

async function drillNamed(name: string, options: DrillOptions, context: Context): Promise<DrillReport> {
  const mirror = loadMirror(context.home, name);
  const lock = await lockDrills(context.home, mirror, Boolean(options.background));
  const run = (own: Context): Promise<DrillReport> => new Drill(mirror, options, own).run();
  try {
    return await (options.background ? untilWanted(lock, context, run) : run(context));
  } finally {
    lock.release();
  }
}
