// Gathers the evidence on one plan for `judge`, as it comes in: from the listing, from a sample, and from the
// staged files. Nothing in `current/` changes until all of it is in.
import type { Finding } from '#shared/guard.ts';
import { chained, filtered, replayable, some } from '../lazy.ts';
import type { Meter } from '../meter.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import type { Plan, Replacement } from '../plan/plan.ts';
import type { Remote } from '../remote/remote.ts';
import { hasVersion } from '../store/history.ts';
import type { Store } from '../store/store.ts';
import { type FileEntry, hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { atRoot, childrenOf } from '../tree/walk.ts';
import { Census } from './census.ts';
import { checkedOut, removedByGit } from './git.ts';
import { harmToStaged } from './glimpse.ts';
import { type Charge, type Evidence, findingOf, judge, type Mark, tooManyMangled } from './judge.ts';
import type { Ledger } from './ledger.ts';
import { lossesIn } from './losses.ts';
import { isOwnWork, OWN_WORK_ONLY, ownWorkLimits } from './own-work.ts';
import { earlierVersions } from './past.ts';
import { isWorthSampling, sampleHarm } from './sample.ts';
import { type IsWatched, watchedFiles } from './scope.ts';
import { fixedDates, signOf, type Succession, successionsOf } from './signs.ts';
import { Strays } from './strays.ts';

/** A replacement, and its new content. */
interface Known<Entry = FileEntry> {
  pair: Replacement;
  entry: Entry;
}

/** `successor` is where the new content can be read, once it is staged. */
type Change = Succession & { entry: FileEntry; successor: BytePath };

function markOf(sign: Mark['sign'], { path, entry }: LocatedFile, at: number): Mark {
  return { sign, path, size: entry.size, hash: hashOf(entry), at };
}

export class Watch {
  readonly isWatched: IsWatched;
  private readonly limits: GuardLimits;
  /** The marks of the files that are plainly gone, and those of the ones that are replaced. */
  private readonly lost: Iterable<Mark>;
  private readonly marked = new Map<string, Mark>();
  private readonly now = Date.now();
  private readonly strays: Strays;
  private readonly isCheckedOut: (path: BytePath) => boolean;
  private readonly isRemovedByGit: (path: BytePath) => boolean;
  private readonly fixedDates: Set<bigint>;
  private readonly census: Census;
  private readonly ownCensus: Census;
  private projectedMangled = 0;

  constructor(
    private readonly store: Pick<Store, 'catalog' | 'layout'>,
    private readonly ledger: Ledger,
    private readonly plan: Plan,
    rules: { limits: GuardLimits; isWatched: IsWatched },
    private readonly meter: Meter,
  ) {
    ({ limits: this.limits, isWatched: this.isWatched } = rules);
    this.census = new Census(watchedFiles(plan.trees, plan.head, this.isWatched));
    const isOwn: IsWatched = (path, isFolder) => isOwnWork(path, isFolder) && this.isWatched(path, isFolder);
    this.ownCensus = new Census(watchedFiles(plan.trees, plan.head, isOwn));
    this.isCheckedOut = checkedOut(plan);
    this.fixedDates = fixedDates(plan.replacements);
    this.strays = new Strays(plan.replacements.filter(({ after }) => !plan.hashOf(after)));
    const losses = lossesIn(plan, store.catalog, this.isWatched, this.now);
    const { now } = this;
    this.lost = replayable(function* () {
      for (const { file, shortLived } of losses) {
        const mark = markOf('gone', file, now);
        yield shortLived ? { ...mark, shortLived } : mark;
      }
    });
    this.isRemovedByGit = removedByGit(
      plan,
      filtered(this.lost, ({ path }) => isOwnWork(path)),
    );
    this.markByAttributes(
      plan.replacements.flatMap((pair) => {
        const hash = plan.hashOf(pair.after);
        return hash ? [{ pair, entry: { ...pair.after.entry, hash } }] : [];
      }),
    );
  }

  get marks(): Iterable<Mark> {
    return chained(this.lost, this.marksOnReplaced);
  }

  get marksOnReplaced(): Mark[] {
    return this.strays.unexplained([...this.marked.values()]);
  }

  objects(): boolean {
    return this.charges().length > 0;
  }

  /** Whether the marks on these files would reach a limit with no others. */
  objectsAmong(paths: Set<BytePath>): boolean {
    const marks = paths.size > 0 ? filtered(this.marks, ({ path }) => paths.has(path)) : [];
    if (!some(marks)) return false;
    return this.judge({ sourceEmpty: this.isSourceEmpty(true), marks, projectedMangled: 0 }, []).length > 0;
  }

  findings(): Finding[] {
    return this.charges().map(findingOf);
  }

  /** Whether a limit would be reached if the replacements still to come earned the `feared` marks, and explained none. */
  couldObject(feared: Pick<Mark, 'sign' | 'path' | 'size' | 'hash'>[]): boolean {
    const fresh = feared.filter(({ sign, path }) => !this.marked.has(`${sign} ${path}`));
    const marks = chained(
      this.lost,
      [...this.marked.values()],
      fresh.map((mark) => ({ ...mark, at: this.now })),
    );
    return some(marks) && this.judge({ sourceEmpty: false, marks, projectedMangled: 0 }).length > 0;
  }

  async sample(remote: Remote): Promise<void> {
    const pairs = this.plan.replacements.filter(
      ({ before, after }) => after.entry.size > 0 && this.isWatched(before.path),
    );
    if (pairs.length < this.limits.mangledFiles || !isWorthSampling(pairs)) return;
    if (this.census.acquits((copy) => !tooManyMangled(pairs.length, copy, this.limits))) return;
    const { seen, projected } = await sampleHarm(pairs, remote, this.store.layout.current, this.meter);
    for (const file of seen) this.mark('mangled', file);
    this.projectedMangled = projected - seen.length;
  }

  /** Takes each replacement once, with no entry if it could not be fetched. */
  async inspect(fetched: Known<FileEntry | undefined>[]): Promise<void> {
    // The files themselves now speak, so the estimate is dropped.
    this.projectedMangled = 0;
    const staged: Known[] = [];
    for (const { pair, entry } of fetched) {
      const { before, after } = pair;
      if (!this.plan.hashOf(after)) this.strays.settle(pair, entry?.hash);
      if (entry) staged.push({ pair, entry });
      else if (!this.plan.isOverwritten(before) && this.isWatched(before.path)) this.mark('gone', before);
    }
    for (const { before, successor, entry } of this.markByAttributes(staged)) {
      if (await harmToStaged(join(this.store.layout.current, before.place), successor, entry, this.meter))
        this.mark('mangled', before);
    }
  }

  private charges(): Charge[] {
    const { marks, projectedMangled } = this;
    const isMarked = some(marks);
    const sourceEmpty = this.isSourceEmpty(isMarked);
    return isMarked || sourceEmpty ? this.judge({ sourceEmpty, marks, projectedMangled }) : [];
  }

  private judge(signs: Omit<Evidence, 'earlier'>, passed = this.ledger.marks): Charge[] {
    const earlier = passed.filter(({ path }) => this.isWatched(path));
    const charges = this.census.charges(judge({ ...signs, earlier }, this.limits, this.now));
    if (signs.sourceEmpty) return charges;
    // A hold that named only lost packages would be accepted, and the harm beside them with it.
    const own = this.judgeOwnWork(signs.marks, earlier);
    return [...charges, ...own.filter(({ sign }) => !charges.some((charge) => charge.sign === sign))];
  }

  /** Here losses do not add up, since a month's work can replace half of a small project. */
  private judgeOwnWork(marks: Iterable<Mark>, earlier: Mark[]): Charge[] {
    const own = {
      marks: filtered(
        marks,
        ({ sign, path }) => isOwnWork(path) && !(sign === 'gone' && this.isRemovedByGit(path)),
      ),
      earlier: earlier.filter(({ sign, path }) => sign !== 'gone' && isOwnWork(path)),
      projectedMangled: 0,
    };
    if (!some(own.marks)) return [];
    return this.ownCensus
      .charges(judge({ ...own, sourceEmpty: false }, ownWorkLimits(this.limits), this.now))
      .map((charge) => ({ ...charge, message: `${charge.message} ${OWN_WORK_ONLY}` }));
  }

  private isSourceEmpty(isMarked: boolean): boolean {
    const { trees, head, target } = this.plan;
    // Litter or a cache written into a bare mount point does not make it a project.
    if (isMarked) return watchedFiles(trees, target, this.isWatched).next().done === true;
    return (
      trees.read(target.tree).length === 0 &&
      childrenOf(trees, atRoot(head)).some(({ path, entry }) => this.isWatched(path, entry.kind === 'folder'))
    );
  }

  private changesIn({ pair, entry }: Known): Change[] {
    const { current, staged } = this.store.layout;
    // A file that only moved may already have been withdrawn from staging.
    const onlyMoved = entry.hash === pair.before.entry.hash;
    const successor = onlyMoved ? join(current, pair.before.place) : join(staged, pair.after.place);
    return successionsOf(pair)
      .filter(({ before }) => entry.hash !== before.entry.hash && this.isWatched(before.path))
      .filter(({ after }) => !this.ledger.awaits(after.path, hashOf(entry)))
      .map((succession) => ({ ...succession, entry, successor }));
  }

  /** Marks what sizes, dates and hashes show. Returns the changes whose content is still to be looked at. */
  private markByAttributes(known: Known[]): Change[] {
    const { catalog, layout } = this.store;
    const changes = known.flatMap((item) => this.changesIn(item));
    const familiar = changes
      .filter(({ before, after, entry }) => after.path === before.path && entry.size > 0)
      .filter(({ displaced, entry }) => displaced || hasVersion(layout, hashOf(entry)))
      .map(({ after, entry }) => ({ ...after, entry }));
    const reverted = earlierVersions(catalog, familiar);
    return changes.filter((change) => {
      const { before, after, entry } = change;
      const isReverted = after.path === before.path && reverted.has(before.path);
      if (isReverted && entry.mtime > before.entry.mtime && this.isCheckedOut(before.path)) return false;
      // A namesake that turns up in a scratch folder is no next version.
      const sign = this.isWatched(after.path) ? signOf(change, entry, this.now, this.fixedDates) : 'gone';
      if (isReverted) this.mark('back-in-time', before);
      if (sign) this.mark(sign, before);
      return sign !== 'gone';
    });
  }

  private mark(sign: Mark['sign'], file: LocatedFile): void {
    this.marked.set(`${sign} ${file.path}`, markOf(sign, file, this.now));
  }
}
