// Collects staged files and commits them: once for a short sync, and in batches for a long one.
import { LifeboatError } from '#shared/errors.ts';
import type { ChangeCounts } from '#shared/reports.ts';
import type { Meter } from '../meter.ts';
import { isPaused, type Mirror } from '../mirror/mirror.ts';
import { advance } from '../plan/advance.ts';
import type { Move } from '../plan/plan.ts';
import { commit } from '../store/commit.ts';
import type { Staging } from '../store/staging.ts';
import { EXAMPLES } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import type { FileEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import type { Prospect } from './prospect.ts';
import type { Task } from './workload.ts';

/** The second bound is on memory. */
const BATCH = { milliseconds: 60_000, files: 100_000 };

export function refuseIfPaused(mirror: Mirror): void {
  if (!isPaused(mirror)) return;
  throw new LifeboatError(
    'paused',
    `The mirror ${mirror.name} is paused, so nothing was changed; run "lifeboat resume ${mirror.name}" to sync it again.`,
  );
}

export class Lander {
  readonly changes: ChangeCounts = { added: 0, changed: 0, removed: 0, moved: 0 };
  readonly setAside: BytePath[] = [];
  snapshot: number | undefined;
  missing = 0;
  private staged: LocatedFile[] = [];
  private vacated: BytePath[] = [];
  private batchBegan = performance.now();

  /** Moves and local mending need no network, and go with the first batch. */
  constructor(
    private readonly mirror: Mirror,
    private readonly store: Store,
    private readonly staging: Staging,
    private readonly prospect: Prospect,
    private local: { carries: Move[]; mend: Survey },
    private readonly takenAt: string,
    private readonly meter: Meter,
  ) {}

  get isDue(): boolean {
    const { milliseconds, files } = BATCH;
    return (
      this.staged.length >= files ||
      (this.staged.length > 0 && performance.now() - this.batchBegan > milliseconds)
    );
  }

  add({ file, pair, vacates, mayBeMove }: Task, entry: FileEntry): void {
    if (pair && mayBeMove && entry.hash === pair.before.entry.hash) {
      this.staging.withdraw(file.place);
      this.local.carries.push({ from: pair.before, to: { ...file, entry } });
      return;
    }
    this.staged.push({ ...file, entry });
    if (pair && vacates) this.vacated.push(pair.before.path);
  }

  async commit(last: boolean): Promise<void> {
    const { store, meter } = this;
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
    const landing = {
      files: new Map([...this.staged, ...carried.values()].map(({ path, entry }) => [path, entry])),
      vacated: new Set([...this.vacated, ...carried.keys()]),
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
    const done = await commit(store, this.staging, step, details, meter);

    for (const kind of ['added', 'changed', 'removed', 'moved'] as const)
      this.changes[kind] += done.changes[kind];
    for (const place of done.setAside) this.setAside.push(place);
    this.snapshot = done.added ?? this.snapshot;
    this.missing += done.missing;
    this.staged = [];
    this.vacated = [];
    this.local = { carries: [], mend: { flaws: new Map(), extras: [] } };
    this.batchBegan = performance.now();
    if (!last) meter.rename('copying');
  }
}
