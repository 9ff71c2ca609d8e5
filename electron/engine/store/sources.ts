import { unlessFaulty } from '#shared/errors.ts';
import { append } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { type Content, FileContent, pour, type Supply, tryContent } from '../disk/source.ts';
import { type Hash, sha256 } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { hashOf, isFile, type Located, type LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, join } from '../tree/names.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { copyChecked, fileOpener, localOpeners, type Opener } from './contents.ts';
import { openPacked } from './history.ts';
import { pendingJournalPath, readJournal } from './journal.ts';
import type { Layout } from './layout.ts';
import { reading } from './reader.ts';
import { recordNumbers } from './records.ts';
import { rootOf } from './snapshot.ts';

const TWINS = 4;
/** Up to this size, reading the wrong version costs less than looking in history first. */
const SMALL_BYTES = 32 << 10;
/** The holes of a smaller file are not worth a look at the disk. */
const MAY_BE_SPARSE_BYTES = 1 << 20;
const STAT_BLOCK_BYTES = 512;
const NOTHING: Content = { size: 0, read: () => Promise.resolve(Buffer.alloc(0)), close: () => undefined };

/** Every place where a file's content may be, likeliest first, in a mirror that a sync may be changing. */
export class Sources {
  private elsewhere = new Map<Hash, BytePath[]>();
  private indexed: string | undefined;

  /** `saved` is a folder of replaced files, to look in first. */
  constructor(
    readonly layout: Layout,
    private readonly meter: Meter,
    private readonly saved?: BytePath,
  ) {}

  /** Writes the file's content at `path`, checked. False if the mirror holds no sound copy of it. */
  copy(file: LocatedFile, path: BytePath): Promise<boolean> {
    return this.search(file, (openers) => copyChecked(openers, hashOf(file.entry), path));
  }

  /** For a `Target`, which checks what it is given. */
  supply(file: LocatedFile): Supply {
    return async (attempt) => {
      const { size } = file.entry;
      if (size === 0) return attempt(NOTHING);
      const inCopy = (): Content => new FileContent(join(this.layout.current, file.place), this.meter);
      if (size <= SMALL_BYTES && (await tryContent(inCopy, attempt))) return true;
      return this.search(file, async (openers) => {
        for (const open of openers) if (await tryContent(open, attempt)) return true;
        return false;
      });
    };
  }

  /** Unchecked, and so good only as the basis of a delta. */
  likeliest({ place, entry }: LocatedFile): Content | undefined {
    for (const open of this.openers(hashOf(entry), place)) {
      const content = open();
      if (content) return content;
    }
    return undefined;
  }

  /** How many of a file's bytes are holes, going by the version that the copy holds now. */
  holesIn(file: Located | undefined): number {
    if (!isFile(file) || file.entry.size < MAY_BE_SPARSE_BYTES) return 0;
    const stats = unlessFaulty(() => disk.lstat(join(this.layout.current, file.place)));
    return stats ? Math.max(0, stats.size - stats.blocks * STAT_BLOCK_BYTES) : 0;
  }

  /** Into memory, checked, for a file that is known to be small. */
  async read(file: LocatedFile): Promise<Buffer | undefined> {
    const { size, hash } = file.entry;
    const data = Buffer.alloc(size);
    const fill = async (content: Content): Promise<boolean> => {
      let filled = 0;
      await pour(content, 0, size, (piece) => (filled += piece.copy(data, filled)));
      return sha256(data) === hash;
    };
    return (await this.supply(file)(fill)) ? data : undefined;
  }

  private openers(hash: Hash, place: BytePath): Opener[] {
    const { layout, meter, saved } = this;
    const usual = localOpeners(layout, hash, place, meter);
    return saved === undefined ? usual : [fileOpener(join(saved, hash), meter), ...usual];
  }

  private async search(
    { place, entry }: LocatedFile,
    attempt: (openers: Opener[]) => Promise<boolean>,
  ): Promise<boolean> {
    const { layout, meter } = this;
    const hash = hashOf(entry);
    if (await attempt(this.openers(hash, place))) return true;
    // Each commit that lands during the search may have moved it again.
    for (let searched; searched !== this.moment();) {
      searched = this.moment();
      if (searched !== this.indexed) await this.index(pendingJournalPath(layout));
      this.indexed = searched;
      // In the order that content travels, so that a move cannot slip past the search.
      const openers = [
        ...(this.elsewhere.get(hash) ?? []).map((other) => fileOpener(other, meter)),
        ...localOpeners(layout, hash, undefined, meter),
        () => openPacked(layout, hash, meter),
      ];
      if (await attempt(openers)) return true;
    }
    return false;
  }

  private moment(): string {
    return `${recordNumbers(this.layout).at(-1)} ${pendingJournalPath(this.layout)}`;
  }

  private async index(journalPath: BytePath | undefined): Promise<void> {
    const { current, staged } = this.layout;
    this.elsewhere = new Map();
    const journal = journalPath && readJournal(journalPath);
    const steps = journal ? journal.clearances : [];
    const carried = new Map(
      steps.flatMap((step) => (step.action === 'carry-folder' ? [[step.place, step.to]] : [])),
    );
    await reading(this.layout, (catalog) => {
      for (const { place, entry } of walkFiles(catalog, atRoot(rootOf(catalog, catalog.head())))) {
        if ((this.elsewhere.get(hashOf(entry))?.length ?? 0) >= TWINS) continue;
        append(this.elsewhere, hashOf(entry), join(current, place));
        for (const from of carried.size > 0 ? ancestorsOf([place]) : []) {
          const to = carried.get(from);
          if (to === undefined) continue;
          for (const folder of [staged, current])
            append(this.elsewhere, hashOf(entry), join(folder, to + place.slice(from.length)));
        }
      }
    });
    for (const step of steps) {
      if (step.action === 'carry')
        for (const folder of [staged, current])
          append(this.elsewhere, step.hash, join(folder, step.to.place));
    }
  }
}
