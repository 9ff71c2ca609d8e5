// Collects staged files and commits them: once for a short sync, and in batches for a long one.
import { LifeboatError } from '#shared/errors.ts';
import type { ChangeCounts } from '#shared/reports.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { advance } from '../plan/advance.ts';
import type { Move } from '../plan/plan.ts';
import { isPaused, refuseIfStopped } from '../policy/enforce.ts';
import type { Prospect } from '../prospect/prospect.ts';
import { commit } from '../store/commit.ts';
import type { Staging } from '../store/staging.ts';
import { EXAMPLES } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import type { FolderMove } from '../tree/diff.ts';
import type { FileEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import type { Task } from './workload.ts';

/** The second bound is on memory. */
const BATCH = { seconds: 60, files: 40_000 };

/** What one sync has committed, over all of its connections. */
export class Landed {
  readonly changes: ChangeCounts = { added: 0, changed: 0, removed: 0, moved: 0 };
  readonly setAside: BytePath[] = [];
  changedBytes = 0;
  snapshot: number | undefined;
  missing = 0;
}

export function refuseIfPaused(mirror: Mirror): void {
  if (!isPaused(mirror)) return;
  refuseIfStopped(mirror.home, { name: mirror.name, folder: mirror.registration.folder });
  throw new LifeboatError(
    'paused',
    `The mirror ${mirror.name} is paused, so nothing was changed; run "lifeboat resume ${mirror.name}" to sync it again.`,
  );
}

export class Lander {
  private changedBytes = 0;
  private staged: LocatedFile[] = [];
  private vacated: BytePath[] = [];
  private batchBegan = performance.now();

  /** Moves and local mending need no network, and go with the first batch. */
  constructor(
    private readonly mirror: Mirror,
    private readonly store: Store,
    private readonly staging: Staging,
    private readonly prospect: Prospect,
    private local: { carries: Move[]; folders: FolderMove[]; mend: Survey },
    private readonly takenAt: string,
    private readonly landed: Landed,
    private readonly meter: Meter,
  ) {}

  get isEmpty(): boolean {
    return this.staged.length === 0;
  }

  /** Whether what is staged should land now, rather than wait for work that will take `seconds`. */
  isDueBefore(seconds: number): boolean {
    const waited = (performance.now() - this.batchBegan) / 1000;
    return this.staged.length >= BATCH.files || waited + seconds > BATCH.seconds;
  }

  add({ file, pair, vacates, mayBeMove, mends }: Task, entry: FileEntry): void {
    if (!mends) this.changedBytes += entry.size;
    if (pair && mayBeMove && entry.hash === pair.before.entry.hash) {
      this.staging.withdraw(file.place);
      this.local.carries.push({ from: pair.before, to: { ...file, entry } });
      return;
    }
    this.staged.push({ ...file, entry });
    if (pair && vacates) this.vacated.push(pair.before.path);
  }

  async commit(last: boolean): Promise<void> {
    const { store, meter, landed } = this;
    const { plan, scan, unread } = this.prospect;
    const { excludes, scratch } = this.mirror.settings;
    refuseIfPaused(this.mirror);
    meter.rename('committing');
    const carried = new Map(
      this.local.carries.map(({ from, to }) => [
        from.path,
        { ...to, entry: { ...to.entry, hash: from.entry.hash } },
      ]),
    );
    const { folders } = this.local;
    const arrived = [...this.staged, ...carried.values(), ...folders.map(({ to }) => to)];
    const landing = {
      files: new Map(arrived.map(({ path, entry }) => [path, entry])),
      vacated: new Set([...this.vacated, ...carried.keys(), ...folders.map(({ from }) => from.path)]),
      last,
      hashOf: (file: LocatedFile) => plan.hashOf(file),
    };
    // Each batch has drafts of its own, which are let go once they are in the catalog.
    const trees = new Drafts(this.prospect.trees);
    const before = store.root;
    const after = advance(trees, before, plan.target, landing, store.traits);
    const step = {
      trees,
      before,
      after,
      staged: this.staged,
      carried,
      carriedFolders: folders,
      mend: this.local.mend,
      scratch: new Patterns(scratch),
    };
    const { users, groups } = scan;
    const examples = [...unread.keys()].slice(0, EXAMPLES).map(display);
    const details = {
      takenAt: this.takenAt,
      partial: !last,
      users,
      groups,
      excludes,
      scratch,
      unread: examples,
    };
    const done = await meter.excuse(commit(store, this.staging, step, details, meter));

    for (const kind of ['added', 'changed', 'removed', 'moved'] as const)
      landed.changes[kind] += done.changes[kind];
    for (const place of done.setAside) landed.setAside.push(place);
    landed.snapshot = done.added ?? landed.snapshot;
    landed.missing += done.missing;
    landed.changedBytes += this.changedBytes;
    this.changedBytes = 0;
    this.staged = [];
    this.vacated = [];
    this.local = { carries: [], folders: [], mend: { flaws: new Map(), extras: [] } };
    this.batchBegan = performance.now();
    if (!last) meter.rename('copying');
  }
}
