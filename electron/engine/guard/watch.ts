// Gathers the evidence on one plan for `judge`, as it comes in: from the listing, from a sample, and from the
// staged files. Nothing in `current/` changes until all of it is in.
import type { Finding } from '#shared/guard.ts';
import type { Meter } from '../meter.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import type { Plan, Replacement } from '../plan/plan.ts';
import type { Remote } from '../remote/remote.ts';
import { hasVersion } from '../store/history.ts';
import type { Store } from '../store/store.ts';
import { type FileEntry, hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { atRoot, childrenOf } from '../tree/walk.ts';
import { checkedOut } from './git.ts';
import { harmToStaged } from './glimpse.ts';
import { type Evidence, judge, type Mark, tooManyMangled } from './judge.ts';
import type { Ledger } from './ledger.ts';
import { lossesIn } from './losses.ts';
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

export class Watch {
  readonly isWatched: IsWatched;
  private readonly limits: GuardLimits;
  private readonly marked = new Map<string, Mark>();
  private readonly now = Date.now();
  private readonly strays: Strays;
  private readonly isCheckedOut: (path: BytePath) => boolean;
  private readonly fixedDates: Set<bigint>;
  private copy: Evidence['copy'] | undefined;
  private projectedMangled = 0;

  constructor(
    private readonly store: Store,
    private readonly ledger: Ledger,
    private readonly plan: Plan,
    rules: { limits: GuardLimits; isWatched: IsWatched },
    private readonly meter: Meter,
  ) {
    ({ limits: this.limits, isWatched: this.isWatched } = rules);
    this.isCheckedOut = checkedOut(plan);
    this.fixedDates = fixedDates(plan.replacements);
    this.strays = new Strays(plan.replacements.filter(({ after }) => !plan.hashOf(after)));
    for (const { file, shortLived } of lossesIn(plan, store.catalog, this.isWatched, this.now))
      this.mark('gone', file, shortLived);
    this.markByAttributes(
      plan.replacements.flatMap((pair) => {
        const hash = plan.hashOf(pair.after);
        return hash ? [{ pair, entry: { ...pair.after.entry, hash } }] : [];
      }),
    );
  }

  get marks(): Mark[] {
    const all = [...this.marked.values()];
    const listed = new Set(this.plan.gone.map(({ path }) => path));
    const guessed = all.filter(({ path }) => !listed.has(path));
    return [...all.filter(({ path }) => listed.has(path)), ...this.strays.unexplained(guessed)];
  }

  findings(): Finding[] {
    const { marks, projectedMangled } = this;
    const sourceEmpty = this.isSourceEmpty(marks);
    if (marks.length === 0 && !sourceEmpty) return [];
    const earlier = this.ledger.marks.filter(({ path }) => this.isWatched(path));
    const evidence = { copy: this.watchedCopy(), sourceEmpty, marks, earlier, projectedMangled };
    return judge(evidence, this.limits, this.now);
  }

  async sample(remote: Remote): Promise<void> {
    const pairs = this.plan.replacements.filter(
      ({ before, after }) => after.entry.size > 0 && this.isWatched(before.path),
    );
    if (pairs.length < this.limits.mangledFiles || !isWorthSampling(pairs)) return;
    if (!tooManyMangled(pairs.length, this.watchedCopy(), this.limits)) return;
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

  private isSourceEmpty(marks: Mark[]): boolean {
    const { trees, head, target } = this.plan;
    // Litter or a cache written into a bare mount point does not make it a project.
    if (marks.length > 0) return watchedFiles(trees, target, this.isWatched).next().done === true;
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

  private mark(sign: Mark['sign'], { path, entry }: LocatedFile, shortLived = false): void {
    const mark = { sign, path, size: entry.size, hash: hashOf(entry), at: this.now };
    this.marked.set(`${sign} ${path}`, shortLived ? { ...mark, shortLived } : mark);
  }

  /** Scratch files and litter must not pad the total that shares are taken of. */
  private watchedCopy(): Evidence['copy'] {
    if (this.copy) return this.copy;
    const copy = (this.copy = { files: 0, bytes: 0 });
    for (const { entry } of watchedFiles(this.plan.trees, this.plan.head, this.isWatched)) {
      copy.files++;
      copy.bytes += entry.size;
    }
    return copy;
  }
}
