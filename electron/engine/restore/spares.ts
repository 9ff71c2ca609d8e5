// Content that the target holds at another path than the one that needs it.
import { append } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import type { Remote } from '../remote/remote.ts';
import { DRAFT_NAME } from '../target/target.ts';
import { type FileEntry, hashOf, isFile, type Located, type LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { atRoot, filesOfSize, finder } from '../tree/walk.ts';
import type { Survey } from './survey.ts';

/** A smaller file costs about as little to send as to ask about. */
const LEAST_BYTES = 2048;
/** A whole sequence of frames may have one size, and one lost frame is no reason to hash them all. */
const TRIES_PER_FILE = 16;

export class Spares {
  private readonly byHash = new Map<Hash, LocatedFile>();
  /** Files at paths that the mirror does not have: one may have been moved, and then edited. */
  private readonly strays = new Map<BytePath, LocatedFile>();
  private readonly spent = new Set<BytePath>();

  /** Only the helper can build a file from another. */
  static async find(remote: Remote, { sides: { wanted, view }, sizes, wrong }: Survey): Promise<Spares> {
    const spares = new Spares();
    if (remote.transport !== 'helper' || sizes.size === 0) return spares;
    const findWanted = finder(wanted.trees, wanted.root);
    const candidates = new Map<number, LocatedFile[]>();
    for (const file of filesOfSize(view.trees, atRoot(view.root), (size) => size >= LEAST_BYTES)) {
      const { name, size } = file.entry;
      if (DRAFT_NAME.test(name)) continue;
      const want = findWanted(file.path);
      if (!want) spares.strays.set(name, file);
      if (!sizes.has(size)) continue;
      if (!isFile(want) || want.entry.size !== size) append(candidates, size, file);
      else spares.add(file, wrong.has(file.path) ? wrong.get(file.path) : want.entry.hash);
    }
    const unknown = [...candidates].flatMap(([size, files]) =>
      files.slice(0, TRIES_PER_FILE * (sizes.get(size) ?? 0)),
    );
    const hashes: Hashes = new Map();
    await askHashes(remote, unknown, hashes);
    for (const file of unknown) spares.add(file, hashes.get(file.path));
    return spares;
  }

  basisFor(entry: FileEntry, replaces: Located | undefined): LocatedFile | undefined {
    const twin = this.byHash.get(hashOf(entry));
    if (twin && !this.spent.has(twin.path)) return twin;
    const stray = entry.size >= LEAST_BYTES ? this.strays.get(entry.name) : undefined;
    const similar = isFile(replaces) ? replaces : stray;
    // A scan's hash goes by size and date, so it is no word on the content.
    return similar && { ...similar, entry: { ...similar.entry, hash: undefined } };
  }

  /** What one change replaces is of no use to a later one. */
  spend(path: BytePath): void {
    this.spent.add(path);
  }

  private add(file: LocatedFile, hash: Hash | undefined): void {
    if (hash && !this.byHash.has(hash)) this.byHash.set(hash, { ...file, entry: { ...file.entry, hash } });
  }
}
