// Says what became of each file of the copy: moved, replaced or gone. Pure.
import { groupBy } from '../collections.ts';
import type { Hash } from '../hash.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, partsOf } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { type Arrival, arrivals, type Trees } from './arrivals.ts';
import type { Hashes } from './identify.ts';

/** A file and its next version, at the same path or, if it was moved and edited, at another. */
export interface Replacement {
  before: LocatedFile;
  after: LocatedFile;
  /** A rename that only size and date suggest. Unless the content proves the same, `before` is gone. */
  onlyIfSame?: boolean;
}

export interface Move {
  from: LocatedFile;
  to: LocatedFile;
}

const LOOK_AHEAD = 32;
const ALWAYS_SIMILAR_BYTES = 256;

const isSimilarSize = (a: number, b: number): boolean =>
  Math.abs(a - b) <= Math.max(ALWAYS_SIMILAR_BYTES, Math.min(a, b));
const ending = (parts: number) => (file: LocatedFile) => partsOf(file.path).slice(-parts).join('/');

export class Plan implements Trees {
  readonly trees: TreeReader;
  readonly head: FolderEntry;
  readonly target: FolderEntry;
  /** Unchanged content whose old path is now free. */
  readonly moves: Move[] = [];
  readonly replacements: Replacement[] = [];
  readonly gone: LocatedFile[];
  /** Old files that no arrival accounts for yet, and the arrivals that account for one. */
  private readonly leaving = new Set<LocatedFile>();
  private readonly overwritten = new Map<LocatedFile, LocatedFile>();
  private readonly paired = new Set<BytePath>();

  /** With `blind`, the server could not hash, and size and date must stand in for content. */
  constructor(
    sides: Trees,
    removed: LocatedFile[],
    private readonly hashes: Hashes,
    blind: boolean,
  ) {
    ({ trees: this.trees, head: this.head, target: this.target } = sides);
    const { overwritten } = this;
    if (this.head.tree.files > 0)
      for (const { before, after } of this.changes()) if (before) overwritten.set(before, after);
    for (const file of [...removed, ...overwritten.keys()]) this.leaving.add(file);

    const contentOf = (file: LocatedFile): Hash | undefined => this.hashOf(file);
    // Every empty file is alike, so one that is overwritten says nothing of where it went.
    const recorded = (file: LocatedFile): Hash | undefined =>
      overwritten.has(file) && file.entry.size === 0 ? undefined : file.entry.hash;
    const moved = (from: LocatedFile, to: LocatedFile): unknown =>
      overwritten.has(from) || this.moves.push({ from, to });
    const taken = new Set<BytePath>();
    const withName = (hash: Hash | undefined, file: LocatedFile): string | undefined =>
      hash && hash + file.entry.name;
    this.pair(
      (old) => withName(recorded(old), old),
      (now) => withName(contentOf(now), now),
      taken,
      moved,
    );
    this.pair(recorded, contentOf, taken, moved);
    if (blind) {
      const sizeAndDate = ({ entry }: LocatedFile): string => `${entry.size} ${entry.mtime}`;
      const named = (file: LocatedFile): string => `${sizeAndDate(file)} ${file.entry.name}`;
      this.pair(named, named, taken, (before, after) => this.replace({ before, after }));
      this.pair(sizeAndDate, sizeAndDate, taken, (before, after) =>
        this.replace({ before, after, onlyIfSame: true }),
      );
    }

    for (const [before, after] of overwritten) {
      if (!this.leaving.delete(before)) continue;
      this.replace({ before, after });
      taken.add(after.path);
    }
    for (const parts of [3, 2, 1]) {
      const similar = (old: LocatedFile, now: LocatedFile): boolean =>
        isSimilarSize(old.entry.size, now.entry.size);
      this.pair(
        ending(parts),
        ending(parts),
        taken,
        (before, after) => this.replace({ before, after }),
        similar,
      );
    }
    this.gone = [...this.leaving];
    for (const { to } of this.moves) this.paired.add(to.path);
  }

  /** The content of a file of the target, where it is known without fetching it. */
  hashOf(file: Pick<LocatedFile, 'path' | 'entry'>): Hash | undefined {
    return file.entry.hash ?? this.hashes.get(file.path);
  }

  /** Whether the target has other content at this old file's path, rather than none. */
  isOverwritten(file: LocatedFile): boolean {
    return this.overwritten.has(file);
  }

  /** The files whose content must be put in place, other than by a move or as a replacement. */
  *additions(): Generator<LocatedFile> {
    for (const { after } of this.changes()) if (!this.paired.has(after.path)) yield after;
  }

  private *changes(): Generator<Arrival> {
    for (const arrival of arrivals(this)) {
      if (!arrival.before || this.hashOf(arrival.after) !== arrival.before.entry.hash) yield arrival;
    }
  }

  private replace(replacement: Replacement): void {
    this.replacements.push(replacement);
    this.paired.add(replacement.after.path);
  }

  /** Matches leaving files with arrivals that have the same key, one to one. Both come in the tree's order. */
  private pair(
    oldKey: (file: LocatedFile) => string | undefined,
    newKey: (file: LocatedFile) => string | undefined,
    taken: Set<BytePath>,
    matched: (old: LocatedFile, now: LocatedFile) => unknown,
    fits: (old: LocatedFile, now: LocatedFile) => boolean = () => true,
  ): void {
    if (this.leaving.size === 0) return;
    const waiting = groupBy([...this.leaving].reverse(), oldKey);
    waiting.delete(undefined);
    for (const { after } of this.changes()) {
      const queue = taken.has(after.path) ? undefined : waiting.get(newKey(after));
      const from = Math.max(0, (queue?.length ?? 0) - LOOK_AHEAD);
      const index =
        queue?.slice(from).findLastIndex((old) => old.path !== after.path && fits(old, after)) ?? -1;
      const [old] = index < 0 ? [] : (queue?.splice(from + index, 1) ?? []);
      if (!old) continue;
      this.leaving.delete(old);
      taken.add(after.path);
      matched(old, after);
    }
  }
}
