// One restore, over as many connections as it takes: look, plan, save, write, prove.
import { LifeboatError } from '#shared/errors.ts';
import type { Amount, PathTrouble, Proof, RestorePlan, RestoreReport, Room } from '#shared/restore.ts';
import type { Meter } from '../meter.ts';
import type { Remote } from '../remote/remote.ts';
import type { Keeper } from '../replaced/keeper.ts';
import type { Change, Outcome, Target } from '../target/target.ts';
import { lookAt } from '../target/view.ts';
import { display } from '../tree/names.ts';
import { changesOf } from './changes.ts';
import { Owners } from './owners.ts';
import type { Sides } from './pairs.ts';
import { planOf, type Subject } from './plan.ts';
import { prove } from './proof.ts';
import { Prover } from './prover.ts';
import { checkRoom } from './room.ts';
import { Shortfalls } from './shortfalls.ts';
import { Spares } from './spares.ts';
import { Survey } from './survey.ts';
import type { Unfinished } from './unfinished.ts';
import type { Wanted } from './wanted.ts';

const NOT_SAVED = 'what the target holds there could not be read and saved, so it was left alone';

export interface Setting {
  subject: Subject;
  wanted: Wanted;
  dryRun: boolean;
  ignoreSpace: boolean;
  isBarred: Sides['isBarred'];
  approve: (plan: RestorePlan) => boolean | Promise<boolean>;
  keeper: Keeper;
  unfinished: Unfinished;
  meter: Meter;
}

export type Result = Omit<RestoreReport, 'startedAt' | 'seconds' | 'wireBytes' | 'report'>;

interface Written {
  survey: Survey;
  done: Amount;
  failed: PathTrouble[];
}

export class Run {
  private readonly prover: Prover;
  private readonly shortfalls = new Shortfalls();
  /** As approved. A later connection finds this run's own work already there. */
  private first: { plan: RestorePlan; present: Amount } | undefined;
  private written: Written | undefined;
  private room: Room = {};
  private reset = 0;

  constructor(private readonly setting: Setting) {
    this.prover = new Prover(setting.meter);
  }

  /** After a dropped link, call it again. */
  async on(target: Target): Promise<Result> {
    const { subject, dryRun, keeper, unfinished, meter } = this.setting;
    const { prover } = this;
    const { remote } = target;
    if (!this.written) {
      const sides = await this.look(remote);
      const owners = await Owners.on(target, sides.view, sides.wanted);
      const survey = await Survey.take(
        remote,
        sides,
        { prover, owners, overwrite: subject.overwrite, inherited: unfinished.folders },
        meter,
      );
      this.first ??= {
        plan: await this.propose(target, survey),
        present: survey.present,
      };
      const { missing, replacing } = survey;
      const due = { files: missing.files + replacing.files, bytes: missing.bytes + replacing.bytes };
      if (dryRun) return this.result({ survey, done: due, failed: [] }, null);
      this.written = await this.write(target, survey, due);
    }
    const { written } = this;
    const sides = await this.look(remote);
    keeper.dropIfUnused(sides.view);
    return this.result(written, await prove(remote, sides, written.survey.left, prover, meter));
  }

  private async look(remote: Remote): Promise<Sides> {
    const { wanted, isBarred, meter } = this.setting;
    // A batch of a long sync may still hold what its patterns exclude.
    const excludes = wanted.partial ? [] : wanted.excludes;
    return { wanted, isBarred, view: await lookAt(remote, { ...wanted, excludes }, meter) };
  }

  private async propose(target: Target, survey: Survey): Promise<RestorePlan> {
    const { subject, dryRun, ignoreSpace, keeper, approve, meter } = this.setting;
    const demand = { label: subject.target, growth: survey.growth, doomed: [...survey.doomed.values()] };
    this.room = await checkRoom(target, keeper, { ...demand, dryRun, ignoreSpace });
    const plan = planOf(subject, target.remote, survey);
    if (await meter.excuse(Promise.resolve(approve(plan)))) return plan;
    throw new LifeboatError('cancelled', 'Nothing was changed.');
  }

  private async write(target: Target, survey: Survey, due: Amount): Promise<Written> {
    const { keeper, unfinished, meter } = this.setting;
    const written: Written = { survey, done: { files: 0, bytes: 0 }, failed: [] };
    for (const path of await keeper.save(target.remote, survey.sides.view, [...survey.doomed.values()])) {
      survey.left.add(path);
      written.failed.push({ path: display(path), detail: NOT_SAVED });
    }
    const spares = await Spares.find(target.remote, survey);
    const inherited = new Set(unfinished.folders);
    for (const path of survey.unsettledFolders) unfinished.folders.add(path);
    unfinished.save();
    const settled = [...survey.unsettledFolders];
    meter.begin('restoring', due);
    await target.apply(changesOf(survey, spares, inherited), (change, outcome) => {
      if (change.action === 'set-attributes' && inherited.has(change.path)) settled.push(change.path);
      this.record(written, change, outcome);
    });
    for (const path of settled) unfinished.folders.delete(path);
    unfinished.replaced = undefined;
    unfinished.save();
    return written;
  }

  private record({ survey, done, failed }: Written, change: Change, outcome: Outcome): void {
    // Only drafts are removed, and those are not the user's concern.
    if (change.action === 'remove') return;
    const { path, entry } = change;
    if (!outcome.done) {
      const isMissing = outcome.cause === 'no-copy' && entry.kind === 'file';
      const detail = isMissing
        ? this.setting.wanted.whyMissing({ path, place: path, entry })
        : outcome.detail;
      if (change.action !== 'set-attributes') survey.left.add(path);
      return void failed.push({ path: display(path) || '.', detail });
    }
    const lacks = new Set(outcome.shortfalls);
    if (survey.owners.isOrphan(entry)) lacks.add('owner');
    for (const kind of lacks) this.shortfalls.add(kind, path);
    if (change.action === 'set-attributes' && lacks.size === 0 && survey.doomed.has(path)) this.reset++;
    if (change.action === 'set-attributes' || entry.kind === 'folder') return;
    this.prover.forget(path);
    done.files++;
    if (entry.kind === 'file') done.bytes += entry.size;
  }

  private result({ survey, done, failed }: Written, proof: Proof | null): Result {
    const { subject, dryRun, keeper } = this.setting;
    const { plan, present } = this.first as NonNullable<Run['first']>;
    const troubles = [...survey.blocked, ...failed];
    const troubled = new Set(troubles.map(({ path }) => path));
    const overwritten = new Set([...plan.overwriting, ...survey.overwriting]);
    return {
      ...subject,
      transport: plan.transport,
      dryRun,
      restored: done.files + Math.max(0, survey.present.files - present.files),
      bytes: done.bytes + Math.max(0, survey.present.bytes - present.bytes),
      present: Math.min(present.files, survey.present.files),
      otherAttributes: subject.overwrite ? 0 : plan.otherAttributes,
      otherFolderModes: subject.overwrite ? 0 : plan.otherFolderModes,
      otherOwners: subject.overwrite ? 0 : plan.otherOwners,
      reset: this.reset,
      ...this.room,
      isNewFolder: plan.isNewFolder,
      differing: survey.differing,
      overwritten: [...overwritten].filter((path) => !troubled.has(path)),
      failed: troubles.sort((a, b) => (a.path < b.path ? -1 : 1)),
      replaced: dryRun ? null : keeper.info,
      shortfalls: this.shortfalls.all,
      proof,
    };
  }
}
