// A seed file that has gone into staging may be the only copy of its version by the time of the next sync, and
// staging is scratch space. So each move is noted beforehand, and undone unless its commit happened.
import { ByteReader, ByteWriter } from '../bytes.ts';
import { disk } from '../disk/disk.ts';
import { draftOf, listIfPresent, makeFolders, readWhole, removeAll, writeAtomically } from '../disk/files.ts';
import { pendingJournalPath } from '../store/journal.ts';
import type { Layout } from '../store/layout.ts';
import { type BytePath, join, nameOf } from '../tree/names.ts';
import { seedPlaces } from './places.ts';
import { unlessRefused } from './walk.ts';

export interface Taking {
  /** Among the seed's files. */
  from: BytePath;
  /** In staging. */
  to: BytePath;
}

export function noteTaken(layout: Layout, takings: Taking[]): void {
  if (takings.length === 0) return;
  const places = seedPlaces(layout);
  const out = new ByteWriter();
  for (const { from, to } of takings)
    out.varint(from.length).text(from, 'latin1').varint(to.length).text(to, 'latin1');
  const folder = makeFolders(places.root, nameOf(places.taken));
  const note = join(folder, String(disk.list(folder).length));
  writeAtomically(note, out.view(), draftOf(places.taken));
}

/** Does nothing while a journal is pending: that owns what is staged. */
export function putBackTaken(layout: Layout): void {
  const places = seedPlaces(layout);
  const notes = listIfPresent(places.taken).filter((name) => /^\d+$/.test(name));
  if (notes.length === 0 || pendingJournalPath(layout)) return;
  const damaged = new Error('a note of what left the seed is cut short');
  for (const note of notes) {
    const input = new ByteReader(readWhole(join(places.taken, note)) ?? Buffer.alloc(0), () => damaged);
    const readPath = (): string => input.text(input.varint(), 'latin1');
    try {
      while (!input.done) {
        const [from, to] = [join(places.files, readPath()), readPath()];
        const staged = [layout.staged, layout.leftovers]
          .map((folder) => join(folder, to))
          .find((path) => disk.lstat(path)?.isFile());
        if (staged && !disk.lstat(from)) unlessRefused(() => disk.rename(staged, from));
      }
    } catch (error) {
      if (error !== damaged) throw error;
    }
  }
  removeAll(places.taken);
}
