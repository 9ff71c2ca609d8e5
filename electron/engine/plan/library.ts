// Finds, for each new file, the content already on this disk that it is likeliest to equal or resemble. Pure.
import { append, firstWhere } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, nameOf } from '../tree/names.ts';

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
const NEIGHBOURS = 8;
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

/** Holds only what is of use to the wanted files, so its size follows the change and not the tree. */
export class Library {
  private readonly wanted = {
    dates: new Set<number>(),
    sizes: new Set<number>(),
    stems: new Set<string>(),
    large: false,
  };
  private readonly byHash = new Map<Hash, Local>();
  private readonly byDate = new Map<number, Local[]>();
  private readonly sizes = new Set<number>();
  private readonly byStem = new Map<string, Local[]>();
  private readonly large: Local[] = [];

  /** `offers` is called only if something is wanted. The first offer of any content wins. */
  constructor(files: Iterable<LocatedFile>, offers: () => Iterable<Local>) {
    const { wanted } = this;
    for (const { path, entry } of files) {
      wanted.dates.add(dateKey(entry.size, entry.mtime));
      if (entry.size < WORTH_ASKING_BYTES) continue;
      wanted.sizes.add(entry.size);
      wanted.stems.add(stemOf(path));
      wanted.large ||= entry.size >= LARGE_BYTES;
    }
    if (wanted.dates.size > 0) for (const local of offers()) this.consider(local);
    for (const list of [this.large, ...this.byStem.values()]) list.sort((a, b) => a.size - b.size);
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
    const near = (list: Local[], ratio: number): Local[] => {
      const at = firstWhere(list, (local) => local.size >= size);
      return list
        .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS)
        .filter((local) => local.size <= size * ratio && size <= local.size * ratio);
    };
    const kin = near(this.byStem.get(stemOf(path)) ?? [], SIZE_RATIO.sameStem);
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
    if (wanted.sizes.has(local.size)) this.sizes.add(local.size);
    if ((sameDate || wanted.sizes.has(local.size)) && !this.byHash.has(local.hash))
      this.byHash.set(local.hash, local);
    if (local.size < WORTH_ASKING_BYTES / SIZE_RATIO.sameStem || wanted.stems.size === 0) return;
    const stem = stemOf(local.path);
    if (wanted.stems.has(stem)) append(this.byStem, stem, local);
    if (wanted.large && local.size >= LARGE_BYTES) this.large.push(local);
  }
}

export function asLocal({ path, place, entry }: LocatedFile): Local {
  return { hash: hashOf(entry), size: entry.size, mtime: entry.mtime, path, place };
}
