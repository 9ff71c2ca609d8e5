// One apply on the server: look, ask, save, change, prove. After a dropped link it starts again from the look.
import type { Proof, Room, TargetTransport } from '#shared/restore.ts';
import { sum } from '../../collections.ts';
import type { Meter } from '../../meter.ts';
import { sourceError } from '../../remote/remote.ts';
import type { Doomed, Keeper } from '../../replaced/keeper.ts';
import { Owners } from '../../restore/owners.ts';
import { Prover } from '../../restore/prover.ts';
import { checkRoom, Growth } from '../../restore/room.ts';
import { parseSource } from '../../ssh/source.ts';
import type { Catalog } from '../../store/catalog.ts';
import { rootOf, type Snapshot } from '../../store/snapshot.ts';
import type { Sources } from '../../store/sources.ts';
import { draftOf } from '../../target/draft.ts';
import type { Change, Target } from '../../target/target.ts';
import { isUnmade, lookAt } from '../../target/view.ts';
import { type FolderEntry, isFile, isFolder, type Located } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import { atRoot, finder } from '../../tree/walk.ts';
import { arrange, type Arrangement, type Scene } from './arrange.ts';
import { assess, isFinished, type Sight, UNREADABLE } from './assess.ts';
import type { Desk } from './desk.ts';
import { forecast, Ledger, type Tally } from './ledger.ts';
import type { Task } from './tasks.ts';
import { survivingLinks, writesOf } from './writes.ts';

/** The draft and the holes of a smaller file are not worth looking for. */
const LARGE_BYTES = 1 << 20;

export interface Job {
  source: string;
  desk: Desk;
  tasks: Task[];
  emptyFolders: BytePath[];
  /** Patterns of what need not be listed. */
  excludes: string[];
  catalog: Catalog;
  snapshot: Snapshot;
  sources: Sources;
  keeper: Keeper;
  meter: Meter;
  dryRun: boolean;
  ignoreSpace: boolean;
  /** Called once, before anything is changed, with what will be if anything will. It throws to stop. */
  agree: (coming: Result | undefined) => Promise<void>;
}

export interface Result {
  tally: Tally;
  /** The tasks that are done, or with `dryRun`, would be. */
  finished: Task[];
  transport: TargetTransport;
  proof: Proof | null;
  room: Room;
}

export class Run {
  readonly ledger = new Ledger();
  private readonly root: FolderEntry;
  private readonly inMirror: (path: BytePath) => Located | undefined;
  private readonly prover: Prover;
  private room: Room | undefined;
  private agreed = false;

  constructor(private readonly job: Job) {
    this.root = rootOf(job.catalog, job.snapshot);
    this.inMirror = finder(job.catalog, this.root);
    this.prover = new Prover(job.meter);
  }

  async on(target: Target): Promise<Result> {
    const { source, desk, tasks, emptyFolders, keeper, meter, dryRun, ignoreSpace } = this.job;
    const { transport, computer } = target.remote;
    const sight = await this.look(target);
    const { trees, root } = sight.view;
    let standings = await assess(tasks, sight, 'comparing');
    const onServer = finder(trees, root);
    const arrangement = arrange(standings, { trees, onServer, inMirror: this.inMirror, emptyFolders });
    const { steps, removals, newFolders } = arrangement;
    const finished = [...standings.filter(isFinished), ...steps].map(({ task }) => task);
    const doomed = this.doomedBy(arrangement);
    const demand = {
      label: source,
      growth: this.growthOf(arrangement, doomed, onServer),
      doomed,
      dryRun,
      ignoreSpace,
    };
    const room = (this.room ??= await checkRoom(target, keeper, demand));
    const coming = { tally: forecast(standings, arrangement), finished, transport, proof: null, room };
    if (dryRun) return coming;

    const hasWork = steps.length + removals.length + newFolders.length + desk.unfinishedFolders.length > 0;
    if (!this.agreed) await meter.excuse(this.job.agree(hasWork ? coming : undefined));
    this.agreed = true;
    if (hasWork) {
      await this.change(target, sight, arrangement, await keeper.save(target.remote, sight.view, doomed));
      const changed = steps.map(({ task }) => ({ ...task, applied: false }));
      const afterwards = await this.look(target);
      keeper.dropIfUnused(afterwards.view);
      const proved = await assess(changed, afterwards, 'proving');
      const byId = new Map(proved.map((standing) => [standing.task.id, standing]));
      standings = standings.map((standing) => byId.get(standing.task.id) ?? standing);
    }
    const { tally, proof } = this.ledger.close(standings, arrangement);
    return {
      tally,
      finished: standings.filter(isFinished).map(({ task }) => task),
      transport,
      room,
      proof: { ...proof, method: computer ? 'hashed' : 'downloaded' },
    };
  }

  private growthOf({ steps }: Arrangement, doomed: Doomed[], onServer: Scene['onServer']): Growth {
    const growth = new Growth();
    for (const { found } of doomed) growth.frees(found);
    for (const { path, wanted } of steps.map(({ task }) => task)) {
      const isLarge = wanted?.kind === 'file' && wanted.size >= LARGE_BYTES;
      growth.writes(wanted, isLarge ? this.job.sources.holesIn(this.inMirror(path)) : 0);
      if (isLarge) growth.frees(onServer(draftOf(path)));
    }
    return growth;
  }

  private async look({ remote }: Target): Promise<Sight> {
    const { source, catalog, excludes, meter } = this.job;
    const view = await lookAt(remote, { trees: catalog, root: this.root, excludes }, meter);
    // It was there for the plan. Its disk may have been unmounted, and nothing may land on the disk beneath.
    if (isUnmade(view)) throw sourceError('missing', parseSource(source).path);
    return { remote, view, prover: this.prover, meter };
  }

  private doomedBy({ steps, removals }: Arrangement): Doomed[] {
    const doomed = new Map<BytePath, Doomed>(removals.map((found) => [found.path, { found }]));
    for (const { found } of steps) {
      const like = found && this.inMirror(found.path);
      if (found) doomed.set(found.path, { found, like: isFile(like) ? like : undefined });
    }
    return [...doomed.values()];
  }

  private async change(
    target: Target,
    sight: Sight,
    arrangement: Arrangement,
    unsaved: Set<BytePath>,
  ): Promise<void> {
    const { desk, snapshot, sources, meter } = this.job;
    const { ledger, inMirror } = this;
    const { view } = sight;
    ledger.begin(arrangement);
    for (const path of unsaved)
      ledger.skip(path, `it could not be saved first: it is changing, or ${UNREADABLE}`);
    const steps = arrangement.steps.filter(({ task }) => !unsaved.has(task.path));
    const links = await survivingLinks(arrangement.steps, atRoot(this.root), sight);
    const owners = await Owners.on(target, view, snapshot);
    const onServer = finder(view.trees, view.root);
    const unfinished = desk.unfinishedFolders;
    const removals = arrangement.removals.filter(({ path }) => !unsaved.has(path));

    function* changes(): Generator<Change> {
      for (const found of removals) yield { action: 'remove', path: found.path, found };
      for (const path of unfinished) {
        const [found, lost] = [onServer(path), inMirror(path)];
        if (isFolder(found) && isFolder(lost))
          yield { action: 'set-attributes', path, found, entry: owners.of(lost.entry) };
      }
      for (const { path, entry } of arrangement.newFolders)
        yield { action: 'make-folder', path, entry: owners.of(entry) };
      yield* writesOf(steps, { sources, owners, inMirror, links });
    }

    const files = steps.flatMap(({ task: { wanted } }) => (wanted?.kind === 'file' ? [wanted] : []));
    meter.begin('restoring', { files: files.length, bytes: sum(files, ({ size }) => size) });
    for (const { task } of steps) this.prover.forget(task.path);
    desk.unfinishedFolders = [...new Set([...unfinished, ...arrangement.newFolders.map(({ path }) => path)])];
    await target.apply(changes(), (change, outcome) => ledger.note(change, outcome));
    desk.unfinishedFolders = [];
  }
}
