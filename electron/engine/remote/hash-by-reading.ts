import { createHash, type Hash as Hasher } from 'node:crypto';
import type { Hash } from '../hash.ts';
import type { LocatedFile } from '../tree/entry.ts';
import type { Miss, Remote, Want } from './remote.ts';

/** `Remote.hash` for a remote that has no computer. */
export async function hashByReading(
  remote: Remote,
  files: LocatedFile[],
): Promise<({ hash: Hash } | Miss)[]> {
  const hashes = new Map<LocatedFile, Hash>();
  const wants = files.map((file): Want => {
    // A hasher holds memory outside the heap, so only the files being read have one.
    let hasher: Hasher | undefined;
    const started = (): Hasher => (hasher ??= createHash('sha256'));
    return {
      file,
      ranges: [{ start: 0, end: file.entry.size }],
      write: (data) => void started().update(data),
      end: () => {
        hashes.set(file, started().digest('hex'));
        hasher = undefined;
      },
    };
  });
  const { misses } = await remote.read(wants, { prove: false });
  return wants.map((want) => misses.get(want) ?? { hash: hashes.get(want.file) as Hash });
}
