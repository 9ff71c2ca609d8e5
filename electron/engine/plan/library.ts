// Finds, for each new file, the content already on this disk that it is likeliest to equal or resemble. Pure.
import { append } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, nameOf } from '../tree/names.ts';
import { atRoot, filesOfSize } from '../tree/walk.ts';
import { arrivals, type Trees } from './arrivals.ts';
import { NEIGHBOURS, Shelf } from './shelf.ts';

/** Content that is in history, or at `place` in `current/`. It is never trusted: what is made from it is hashed. */
export interface Local {
  hash: Hash;
  size: number;
  path: BytePath;
  place?: BytePath;
  mtime?: bigint;
}

/** From this size, a hash or a few block hashes cost under 1% of sending the file. */
const WORTH_ASKING_BYTES = 4096;
/** From this size, a near size alone suggests kinship. */
const LARGE_BYTES = 256 << 10;
const SIZE_RATIO = { sameStem: 4, any: 1.1 };

/** `hero_v012.blend` and `Hero v13 copy.blend` share one. */
function stemOf(path: BytePath): string {
  const [, base = '', extension = ''] = /^(.*?)(\.[^.]*)?$/s.exec(nameOf(path).toLowerCase()) ?? [];
  return (/[a-z\x80-\xff]+/.exec(base)?.[0] ?? '') + extension.replace(/\d+/g, '');
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

const dateKey = (size: number, mtime: bigint | undefined): number =>
  size * 1e6 + Number((mtime ?? 0n) % 999_999_937n) / 1e3;

/** It may leave out the sizes that are not wanted. */
type Offers = (wantsSize: (size: number) => boolean) => Iterable<Local>;

/** Holds only what is of use to the wanted files, so its size follows the change and not the tree. */
export class Library {
  private readonly wanted = { dates: new Set<number>(), sizes: new Set<number>(), smallestKin: Infinity };
  private readonly byHash = new Map<Hash, Local>();
  private readonly byDate = new Map<number, Local[]>();
  private readonly sizes = new Set<number>();
  private readonly byStem = new Map<string, Shelf<Local>>();
  private readonly large = new Shelf<Local>();
  private hasShelved = false;

  /** `offers` is called only if something is wanted. The first offer of any content wins. */
  constructor(
    files: Iterable<LocatedFile>,
    private readonly offers: Offers,
  ) {
    const { wanted } = this;
    for (const { path, entry } of files) {
      const { size } = entry;
      wanted.dates.add(dateKey(size, entry.mtime));
      wanted.sizes.add(size);
      if (size < WORTH_ASKING_BYTES) continue;
      const stem = stemOf(path);
      const shelf = this.byStem.get(stem) ?? new Shelf();
      this.byStem.set(stem, shelf);
      shelf.expect(size);
      if (size >= LARGE_BYTES) this.large.expect(size);
      wanted.smallestKin = Math.min(wanted.smallestKin, size / SIZE_RATIO.sameStem);
    }
    if (wanted.sizes.size === 0) return;
    for (const local of offers((size) => wanted.sizes.has(size))) this.consider(local);
  }

  withHash(hash: Hash): Local | undefined {
    return this.byHash.get(hash);
  }

  /** What a move, or a copy that kept dates, came from. */
  withSizeAndDate({ path, entry }: LocatedFile): Local | undefined {
    const alike = this.byDate.get(dateKey(entry.size, entry.mtime)) ?? [];
    return alike.find((local) => nameOf(local.path) === nameOf(path)) ?? alike[0];
  }

  hasSize(size: number): boolean {
    return this.sizes.has(size);
  }

  resembling({ path, entry: { size } }: LocatedFile): Local | undefined {
    if (size < WORTH_ASKING_BYTES) return undefined;
    this.shelve();
    const near = (shelf: Shelf<Local> | undefined, ratio: number): Local[] =>
      (shelf?.around(size) ?? []).filter((local) => local.size <= size * ratio && size <= local.size * ratio);
    const kin = near(this.byStem.get(stemOf(path)), SIZE_RATIO.sameStem);
    const score = (local: Local): number =>
      sharedStart(nameOf(local.path), nameOf(path)) / nameOf(path).length +
      sharedStart(local.path, path) / path.length / 4 -
      2 * Math.abs(Math.log(local.size / size));
    return (kin.length > 0 ? kin : near(this.large, SIZE_RATIO.any)).sort((a, b) => score(b) - score(a))[0];
  }

  private consider(local: Local): void {
    const { wanted } = this;
    const key = dateKey(local.size, local.mtime);
    const sameDate = wanted.dates.has(key);
    // A bound, for trees whose files all carry one date.
    if (sameDate && (this.byDate.get(key)?.length ?? 0) < 4 * NEIGHBOURS) append(this.byDate, key, local);
    const sameSize = local.size >= WORTH_ASKING_BYTES && wanted.sizes.has(local.size);
    if (sameSize) this.sizes.add(local.size);
    if ((sameDate || sameSize) && !this.byHash.has(local.hash)) this.byHash.set(local.hash, local);
  }

  /** Put off until asked for: it reads most of the tree, and a file that is edited in place has its own basis. */
  private shelve(): void {
    if (this.hasShelved) return;
    this.hasShelved = true;
    const { smallestKin } = this.wanted;
    for (const local of this.offers((size) => size >= smallestKin)) {
      if (local.size < smallestKin) continue;
      this.byStem.get(stemOf(local.path))?.offer(local);
      if (local.size >= LARGE_BYTES) this.large.offer(local);
    }
  }
}

/** For the arrivals of a sync: the copy, and then `versions` from history. */
export function libraryFor(sides: Trees, versions: () => Iterable<Local>): Library {
  function* wanted(): Generator<LocatedFile> {
    for (const { after } of arrivals(sides)) yield after;
  }
  return new Library(wanted(), function* (wantsSize) {
    for (const file of filesOfSize(sides.trees, atRoot(sides.head), wantsSize)) yield asLocal(file);
    yield* versions();
  });
}

export function asLocal({ path, place, entry }: LocatedFile): Local {
  return { hash: hashOf(entry), size: entry.size, mtime: entry.mtime, path, place };
}
