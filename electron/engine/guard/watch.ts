// Gathers the evidence on one plan for `judge`, as it comes in: from the listing, from a sample, and from the
// staged files. Nothing in `current/` changes until all of it is in.
import type { Finding } from '#shared/guard.ts';
import { groupBy, spread, sum } from '../collections.ts';
import type { Meter } from '../meter.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import type { Plan, Replacement } from '../plan/plan.ts';
import type { Remote } from '../remote/remote.ts';
import { hasVersion } from '../store/history.ts';
import { isLitter } from '../store/litter.ts';
import type { Store } from '../store/store.ts';
import { type FileEntry, hashOf, type Located, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import type { Patterns } from '../tree/patterns.ts';
import { atRoot, childrenOf, walkFiles } from '../tree/walk.ts';
import { harmToSampled, harmToStaged, HEAD_BYTES } from './glimpse.ts';
import { atLeast, type Evidence, judge, type Mark, tooManyMangled } from './judge.ts';
import type { Ledger } from './ledger.ts';
import { earlierVersions, youngFiles } from './past.ts';

const SAMPLE_FILES = 48;
const SAMPLE_BYTES = HEAD_BYTES / 2;
/** Below this, downloading everything costs about as much as sampling it first. */
const SAMPLE_ABOVE_BYTES = 128 << 10;

export interface WatchRules {
  limits: GuardLimits;
  scratch: Patterns;
  excludes: Patterns;
}

export class Watch {
  private readonly marked = new Map<string, Mark>();
  private readonly now = Date.now();
  private copy: Evidence['copy'] | undefined;
  private projectedMangled = 0;

  constructor(
    private readonly store: Store,
    private readonly ledger: Ledger,
    private readonly plan: Plan,
    private readonly rules: WatchRules,
    private readonly meter: Meter,
  ) {
    this.markLosses();
    const identified = plan.replacements.flatMap((pair) => {
      const hash = plan.hashOf(pair.after);
      return hash === undefined && pair.after.entry.size > 0
        ? []
        : [{ pair, entry: { ...pair.after.entry, hash } }];
    });
    this.markByAttributes(identified);
  }

  get marks(): Mark[] {
    return [...this.marked.values()];
  }

  isWatched({ path, entry }: Located): boolean {
    const { scratch, excludes } = this.rules;
    const isFolder = entry.kind === 'folder';
    return !scratch.covers(path, isFolder) && !excludes.covers(path, isFolder);
  }

  findings(): Finding[] {
    const { trees, head, target } = this.plan;
    const { marks, projectedMangled } = this;
    const sourceEmpty =
      target.tree.files === 0 &&
      (marks.length > 0 ||
        (trees.read(target.tree).length === 0 &&
          childrenOf(trees, atRoot(head)).some((item) => this.isWatched(item))));
    if (marks.length === 0 && !sourceEmpty) return [];
    const evidence = {
      copy: this.watchedCopy(),
      sourceEmpty,
      marks,
      earlier: this.ledger.marks,
      projectedMangled,
    };
    return judge(evidence, this.rules.limits, this.now);
  }

  /** Fetches the first bytes of a few changed files, where a scrambled tree would be costly to download. */
  async sample(remote: Remote): Promise<void> {
    const pairs = this.plan.replacements.filter(
      ({ before, after }) => after.entry.size > 0 && this.isWatched(before),
    );
    if (
      sum(pairs, ({ after }) => after.entry.size) < SAMPLE_ABOVE_BYTES ||
      pairs.length < this.rules.limits.mangledFiles
    )
      return;
    if (!tooManyMangled(pairs.length, this.watchedCopy(), this.rules.limits)) return;
    const wants = spread(pairs, SAMPLE_FILES).map(({ before, after }) => {
      const parts: Buffer[] = [];
      const ranges = [{ start: 0, end: Math.min(SAMPLE_BYTES, after.entry.size) }];
      return {
        before,
        parts,
        file: after,
        ranges,
        write: (data: Buffer) => void parts.push(data),
        end: () => undefined,
      };
    });
    const { misses } = await remote.read(wants, { prove: false });
    let bad = 0;
    for (const { before, file, parts } of wants.filter((want) => !misses.has(want))) {
      const glimpse = { size: file.entry.size, head: Buffer.concat(parts) };
      if (!(await harmToSampled(this.pathOf(before), glimpse, this.meter))) continue;
      this.mark('mangled', before);
      bad++;
    }
    const known = this.marks.filter((mark) => mark.sign === 'mangled').length;
    this.projectedMangled = Math.max(0, atLeast(bad, wants.length, pairs.length) - known);
  }

  async inspect(staged: { pair: Replacement; entry: FileEntry }[]): Promise<void> {
    // The files themselves now speak, so the estimate is dropped.
    this.projectedMangled = 0;
    for (const { pair, entry } of this.markByAttributes(staged)) {
      const stagedPath = join(this.store.layout.staged, pair.after.place);
      if (await harmToStaged(this.pathOf(pair.before), stagedPath, entry, this.meter))
        this.mark('mangled', pair.before);
    }
  }

  private markLosses(): void {
    const gone = this.plan.gone.filter((file) => this.isWatched(file));
    if (gone.length === 0) return;
    const young = youngFiles(this.store.catalog, this.plan.head, this.now);
    const youngPaths = new Set(young.map((file) => file.path));
    const gonePaths = new Set(gone.map((file) => file.path));
    // A sync that fell in the middle of a move saw the copy made; this one sees the original go.
    const copies = groupBy(
      young.filter((file) => !gonePaths.has(file.path) && file.entry.size > 0),
      (file) => file.entry.hash,
    );
    for (const file of gone)
      if (!copies.get(file.entry.hash)?.pop()) this.mark('gone', file, youngPaths.has(file.path));
  }

  /** Marks what sizes, dates and hashes show. Returns the files that really changed. */
  private markByAttributes<Item extends { pair: Replacement; entry: FileEntry }>(items: Item[]): Item[] {
    const changed = items.filter(({ pair: { before, after }, entry }) => {
      if (entry.hash === before.entry.hash || !this.isWatched(before)) return false;
      return entry.hash === undefined || !this.ledger.awaits(after.path, entry.hash);
    });
    const familiar: LocatedFile[] = [];
    for (const { pair, entry } of changed) {
      const { before, after } = pair;
      if (pair.onlyIfSame) this.mark('gone', before);
      else if (entry.size === 0 && before.entry.size > 0) this.mark('mangled', before);
      else if (entry.size === before.entry.size && entry.mtime === before.entry.mtime)
        this.mark('silent-change', before);
      else if (after.path !== before.path) continue;
      else if (entry.mtime < before.entry.mtime) this.mark('back-in-time', before);
      else if (entry.hash && hasVersion(this.store.layout, entry.hash)) familiar.push({ ...after, entry });
    }
    const reverted = earlierVersions(this.store.catalog, familiar);
    for (const { pair } of changed)
      if (reverted.has(pair.before.path)) this.mark('back-in-time', pair.before);
    return changed;
  }

  private mark(sign: Mark['sign'], { path, entry }: LocatedFile, shortLived = false): void {
    if (isLitter(path)) return;
    const mark = { sign, path, size: entry.size, hash: hashOf(entry), at: this.now };
    this.marked.set(`${sign} ${path}`, shortLived ? { ...mark, shortLived } : mark);
  }

  private pathOf(file: LocatedFile): BytePath {
    return join(this.store.layout.current, file.place);
  }

  /** Scratch files must not pad the total that shares are taken of. */
  private watchedCopy(): Evidence['copy'] {
    const { trees, head } = this.plan;
    const { scratch, excludes } = this.rules;
    if (scratch.rules.length + excludes.rules.length === 0) return head.tree;
    if (!this.copy) {
      const wanted = ({ path, entry }: Located): boolean =>
        [scratch, excludes].every((patterns) => !patterns.matches(path, entry.kind === 'folder'));
      this.copy = { files: 0, bytes: 0 };
      for (const { entry } of walkFiles(trees, atRoot(head), wanted)) {
        this.copy.files++;
        this.copy.bytes += entry.size;
      }
    }
    return this.copy;
  }
}
