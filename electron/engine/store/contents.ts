// Gets content by its hash from wherever in the mirror it may be.
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { type Content, FileContent, pour, tryContent } from '../disk/source.ts';
import { FileWriter } from '../disk/writer.ts';
import { EMPTY_HASH, type Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type BytePath, join } from '../tree/names.ts';
import { openVersion } from './history.ts';
import type { Layout } from './layout.ts';

/** Undefined if nothing is there. What it opens may be damaged, or something else by now. */
export type Opener = () => Content | undefined;

export function fileOpener(path: BytePath, meter: Meter): Opener {
  return () => (disk.lstat(path)?.isFile() ? new FileContent(path, meter) : undefined);
}

/** History comes first: once a version is there, its old place holds its successor. */
export function localOpeners(
  layout: Layout,
  hash: Hash,
  place: BytePath | undefined,
  meter: Meter,
): Opener[] {
  const inHistory: Opener = () => openVersion(layout, hash, meter);
  return place === undefined ? [inHistory] : [inHistory, fileOpener(join(layout.current, place), meter)];
}

/** Writes a new file from the first source that proves to have the content. If none does, it leaves no file. */
export async function copyChecked(openers: Iterable<Opener>, hash: Hash, path: BytePath): Promise<boolean> {
  if (hash === EMPTY_HASH) return new FileWriter(path).finish() === hash;
  for (const open of openers) {
    let writeFailure: unknown;
    const written = await tryContent(open, async (content) => {
      // A failure to write is not the source's fault, and must not pass for its absence.
      const writing = <Result>(call: () => Result): Result => {
        try {
          return call();
        } catch (error) {
          throw (writeFailure = error);
        }
      };
      const writer = writing(() => new FileWriter(path));
      try {
        await pour(content, 0, content.size, (data) => writing(() => writer.write(data)));
        return writing(() => writer.finish());
      } finally {
        writer.close();
      }
    });
    if (writeFailure) throw writeFailure;
    if (written === hash) return true;
    removeAll(path);
  }
  return false;
}
