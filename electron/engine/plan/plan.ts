// Says what became of each file of the copy: moved, replaced or gone. Pure.
import { append, groupBy } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { filtered, replayable } from '../lazy.ts';
import type { FolderMove } from '../tree/diff.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, partsOf } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { type Arrival, arrivals, relatedToArrivals, type Trees } from './arrivals.ts';
import type { Hashes } from './identify.ts';
import { isSimilarSize, type Pairer, pairBySize, pairInOrder } from './pairing.ts';

/** A file and its next version, at the same path or, if it was moved and edited, at another. */
export interface Replacement {
  before: LocatedFile;
  after: LocatedFile;
  /** A rename that only size or date suggests. Unless the content proves the same, `before` is gone. */
  onlyIfSame?: boolean;
  /** The file that it was moved on top of. */
  displaces?: LocatedFile;
}

export interface Move {
  from: LocatedFile;
  to: LocatedFile;
}

type KeyOf = (file: LocatedFile) => string | undefined;

const ending = (parts: number) => (file: LocatedFile) => partsOf(file.path).slice(-parts).join('/');
const size: KeyOf = ({ entry }) => `${entry.size}`;
const sizeAndDate: KeyOf = ({ entry }) => `${entry.size} ${entry.mtime}`;
const named = (keyOf: KeyOf) => (file: LocatedFile) => keyOf(file)?.concat('/', file.entry.name);

function sizesAndNames(files: Iterable<LocatedFile>): Set<number | BytePath> {
  const found = new Set<number | BytePath>();
  for (const { entry } of files) found.add(entry.size).add(entry.name);
  return found;
}

export class Plan implements Trees {
  readonly trees: TreeReader;
  readonly head: FolderEntry;
  readonly target: FolderEntry;
  readonly moved: FolderMove[];
  /** Unchanged content whose old path is now free, other than in the `moved` folders. */
  readonly moves: Move[] = [];
  /** No two have the same `after`, and none has that of a move. */
  readonly replacements: Replacement[] = [];
  readonly gone: Iterable<LocatedFile>;
  /** Old files that no arrival accounts for yet, and the arrivals that account for none yet. */
  private readonly leaving: Set<LocatedFile>;
  private readonly unclaimed = new Map<BytePath, LocatedFile>();
  private readonly overwritten = new Map<LocatedFile, LocatedFile>();
  private readonly paired = new Set<BytePath>();

  /**
   * Of `removed` files that fit an arrival equally well, the earlier gets it. With `blind`, the server could
   * not hash, and size and date must stand in for content.
   */
  constructor(
    sides: Trees,
    removed: Iterable<LocatedFile>,
    private readonly hashes: Hashes,
    blind: boolean,
  ) {
    ({ trees: this.trees, head: this.head, target: this.target } = sides);
    this.moved = sides.moved ?? [];
    const { overwritten, unclaimed } = this;
    if (this.head.tree.files > 0)
      for (const { before, after } of this.changes()) if (before) overwritten.set(before, after);
    const traits = (file: LocatedFile): unknown[] => [
      file.entry.name,
      blind ? file.entry.size : this.hashOf(file),
    ];
    const pairable = relatedToArrivals(sides, removed, traits);
    this.leaving = new Set([...pairable, ...overwritten.keys()]);
    // An arrival that has neither the size nor the name of an old file pairs with none, and need not be held.
    let traces: Set<number | BytePath> | undefined;
    for (const { after } of this.leaving.size > 0 ? this.changes() : []) {
      traces ??= sizesAndNames(this.leaving);
      if (traces.has(after.entry.size) || traces.has(after.entry.name)) unclaimed.set(after.path, after);
    }

    // Every empty file is alike, so one that is overwritten says nothing of where it went.
    const content: KeyOf = (file) =>
      overwritten.has(file) && file.entry.size === 0 ? undefined : this.hashOf(file);
    const same = new Set([...this.pair(named(content)), ...this.pair(content)]);
    const likely = blind ? [...this.pair(named(sizeAndDate)), ...this.guess(sizeAndDate)] : [];
    const movedTo = new Map([...same, ...likely].map((pair) => [pair.after.path, pair]));
    for (const [before, after] of overwritten) {
      if (!this.leaving.delete(before)) continue;
      const incomer = movedTo.get(after.path);
      if (incomer) incomer.displaces = before;
      else this.replacements.push({ before, after });
      unclaimed.delete(after.path);
    }
    for (const pair of same) {
      if (pair.displaces) this.replacements.push(pair);
      else if (!overwritten.has(pair.before)) this.moves.push({ from: pair.before, to: pair.after });
    }
    const edited = [3, 2, 1].flatMap((parts) => this.pair(ending(parts), pairInOrder(isSimilarSize)));
    const stragglers = this.pair(ending(1), pairBySize);
    for (const pair of [...likely, ...edited, ...stragglers, ...(blind ? this.guess(size) : [])])
      this.replacements.push(pair);

    const succeeded = new Set(pairable.filter((file) => !this.leaving.has(file)).map(({ path }) => path));
    this.gone = replayable(() => filtered(removed, ({ path }) => !succeeded.has(path)));
    for (const { to } of this.moves) this.paired.add(to.path);
    for (const { after } of this.replacements) this.paired.add(after.path);
    unclaimed.clear();
    this.leaving.clear();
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

  private guess(keyOf: KeyOf): Replacement[] {
    return this.pair(keyOf).map((pair) => ({ ...pair, onlyIfSame: true }));
  }

  /** Matches leaving files with arrivals that have the same key, one to one. */
  private pair(keyOf: KeyOf, pairer: Pairer = pairInOrder()): Replacement[] {
    if (this.leaving.size === 0 || this.unclaimed.size === 0) return [];
    const arriving = groupBy(this.unclaimed.values(), keyOf);
    arriving.delete(undefined);
    const waiting = new Map<string | undefined, LocatedFile[]>();
    for (const file of this.leaving) {
      const key = keyOf(file);
      if (arriving.has(key)) append(waiting, key, file);
    }
    const pairs: Replacement[] = [];
    for (const [key, arrived] of arriving) {
      const olds = waiting.get(key);
      for (const [before, after] of olds ? pairer(olds, arrived) : []) {
        this.leaving.delete(before);
        this.unclaimed.delete(after.path);
        pairs.push({ before, after });
      }
    }
    return pairs;
  }
}
