// Restores a drill's batches, one at a time, checks each, and runs the mirror's command on the whole tree.
import type { DrillProblem, DrillResult } from '#shared/drill.ts';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { PathTrouble } from '#shared/restore.ts';
import type { Context } from '../context.ts';
import { removeAll } from '../disk/files.ts';
import { probeTraits, type Traits } from '../disk/traits.ts';
import { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { restoreMirror } from '../restore/restore.ts';
import type { Suspect } from '../status/drill-record.ts';
import { reading } from '../store/reader.ts';
import { snapshotId } from '../store/snapshot.ts';
import { type BytePath, display, join } from '../tree/names.ts';
import type { Batch } from './batches.ts';
import { checkBatch, type Checked } from './check.ts';
import { runCommand } from './command.ts';
import type { Timed } from './estimate.ts';

export class Rehearsal {
  readonly proved = { files: 0, bytes: 0, earlierVersions: 0 };
  readonly problems: DrillProblem[] = [];
  readonly suspects: Suspect[] = [];
  readonly skipped: PathTrouble[] = [];
  /** The restores from the newest snapshot, unless any of them failed. */
  timed: Timed[] | undefined = [];
  command: DrillResult['command'] = null;
  private readonly traits: Traits;
  private readonly target: BytePath;

  constructor(
    private readonly mirror: Mirror,
    scratch: BytePath,
    private readonly context: Context,
  ) {
    this.traits = probeTraits(join(scratch, 'probe'));
    this.target = join(scratch, 'tree');
  }

  async take(batch: Batch): Promise<void> {
    const { files, bytes, failures, skipped, seconds } = await this.restoreAndCheck(batch).catch(
      (error: unknown) => this.explain(batch, error),
    );
    this.proved.files += files;
    this.proved.bytes += bytes;
    if (batch.role === 'earlier') this.proved.earlierVersions += files;
    for (const trouble of skipped) this.skipped.push(trouble);
    for (const { problem, suspect } of failures) {
      this.problems.push(problem);
      this.suspects.push(suspect);
    }
    if (batch.role === 'newest') {
      if (failures.length > 0) this.timed = undefined;
      else if (!batch.items) await this.runCommand();
      this.timed?.push({ files: batch.amount.files, bytes: batch.amount.bytes, seconds });
    }
    removeAll(this.target);
  }

  private async restoreAndCheck(batch: Batch): Promise<Checked & { seconds: number }> {
    const { mirror, target, traits, context } = this;
    const { layout } = mirror;
    const options = {
      ...{ target: display(target), at: snapshotId(batch.snapshot.number), scratch: true },
      exactPaths: batch.items?.map(({ path }) => path),
    };
    const report = await restoreMirror(mirror.name, options, context);
    const checked = await Meter.during(context, (meter) =>
      reading(layout, (catalog) => {
        meter.begin('verifying', batch.amount);
        return checkBatch(catalog, batch, report, { layout, target, traits, meter });
      }),
    );
    if (checked.failures.length > 0) await this.refuseIfPruned(batch);
    return { ...checked, seconds: report.seconds };
  }

  private async explain(batch: Batch, error: unknown): Promise<never> {
    if (hasCode(error, 'not-found', 'store-damaged')) await this.refuseIfPruned(batch);
    throw error;
  }

  /** A sync beside the drill may prune, and what it dropped is not damage. */
  private async refuseIfPruned({ snapshot }: Batch): Promise<void> {
    const kept = await reading(this.mirror.layout, (catalog) => catalog.snapshots());
    if (kept.some(({ number }) => number === snapshot.number)) return;
    throw new LifeboatError(
      'busy',
      'History was pruned during the drill, which says nothing of the copy; run it again.',
    );
  }

  private async runCommand(): Promise<void> {
    const { command, timeoutSeconds } = this.mirror.registration.drill;
    if (!command) return;
    const { failure, seconds, output } = await Meter.during(this.context, (meter) => {
      meter.begin('checking');
      return runCommand(command, display(this.target), timeoutSeconds, this.context.signal);
    });
    this.command = { passed: failure === undefined, seconds, output };
    if (failure) this.problems.push({ path: '', kind: 'command', detail: failure });
  }
}
