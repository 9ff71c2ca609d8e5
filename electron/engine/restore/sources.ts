import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { fileOpener, localOpeners, type Opener } from '../store/contents.ts';
import { pendingJournalPath, readJournal } from '../store/journal.ts';
import type { Layout } from '../store/layout.ts';
import { recordNumbers } from '../store/records.ts';
import { rootOf } from '../store/snapshot.ts';
import { append } from '../collections.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { reading } from '../history/reader.ts';

const TWINS = 4;

/** Every place where a file's content may be, likeliest first, in a mirror that a sync may be changing. */
export class Sources {
  private elsewhere = new Map<Hash, BytePath[]>();
  private indexed: string | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly meter: Meter,
  ) {}

  nearby({ place, entry }: LocatedFile): Opener[] {
    return localOpeners(this.layout, hashOf(entry), place, this.meter);
  }

  /** Where it has moved to, or is on its way to. History is tried last, in case it went there meanwhile. */
  async further(file: LocatedFile): Promise<Opener[]> {
    const journalPath = pendingJournalPath(this.layout);
    const moment = `${recordNumbers(this.layout).at(-1)} ${journalPath}`;
    if (moment !== this.indexed) await this.index(journalPath);
    this.indexed = moment;
    const paths = this.elsewhere.get(hashOf(file.entry)) ?? [];
    return [...paths.map((path) => fileOpener(path, this.meter)), ...this.nearby(file)];
  }

  private async index(journalPath: BytePath | undefined): Promise<void> {
    const { current, staged } = this.layout;
    this.elsewhere = new Map();
    for (const step of (journalPath ? readJournal(journalPath) : undefined)?.clearances ?? []) {
      if (step.action === 'carry')
        for (const folder of [staged, current])
          append(this.elsewhere, step.hash, join(folder, step.to.place));
    }
    await reading(this.layout, (catalog) => {
      for (const { place, entry } of walkFiles(catalog, atRoot(rootOf(catalog, catalog.head())))) {
        if ((this.elsewhere.get(hashOf(entry))?.length ?? 0) < TWINS)
          append(this.elsewhere, hashOf(entry), join(current, place));
      }
    });
  }
}
