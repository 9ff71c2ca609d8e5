// Follows the files that were found rotted on the server, so that no sync takes one for a change.
import { groupBy } from '../collections.ts';
import { arrivals } from '../plan/arrivals.ts';
import type { Remote } from '../remote/remote.ts';
import type { State } from '../store/state.ts';
import { type FileEntry, type FolderEntry, isFile, type LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, join, nameOf, ROOT } from '../tree/names.ts';
import type { Drafts } from '../tree/trees.ts';
import { finder } from '../tree/walk.ts';
import type { Sighting } from './prospect.ts';

type Suspect = State['rotted'][number];

const looksOf = ({ size, mtime }: FileEntry | Suspect): string => `${size} ${mtime}`;

/** Where a suspect is on the server: at its path, or at a new one under the same size and date. */
function locator(
  { trees, head, scan }: Sighting,
  known: Suspect[],
): (suspect: Suspect) => LocatedFile | undefined {
  const now = finder(trees, scan.root);
  const looks = new Set(known.map(looksOf));
  function* newcomers(): Generator<LocatedFile> {
    for (const { before, after } of arrivals({ trees, head, target: scan.root }))
      if (!before && looks.has(looksOf(after.entry))) yield after;
  }
  let byLooks: Map<string, LocatedFile[]> | undefined;
  return (suspect) => {
    const file = now(suspect.path);
    if (isFile(file)) return looksOf(file.entry) === looksOf(suspect) ? file : undefined;
    const alike =
      (byLooks ??= groupBy(newcomers(), ({ entry }) => looksOf(entry))).get(looksOf(suspect)) ?? [];
    const namesakes = alike.filter(({ entry }) => entry.name === nameOf(suspect.path));
    // Among several, a wrong guess would give a sound file another's content.
    return [namesakes, alike].find((files) => files.length === 1)?.[0];
  };
}

function replacing(trees: Drafts, root: FolderEntry, files: Map<BytePath, FileEntry>): FolderEntry {
  const above = ancestorsOf(files.keys());
  function rewrite(path: BytePath, folder: FolderEntry): FolderEntry {
    if (!above.has(path)) return folder;
    const entries = trees.read(folder.tree).map((entry) => {
      const inner = join(path, entry.name);
      return entry.kind === 'folder' ? rewrite(inner, entry) : (files.get(inner) ?? entry);
    });
    return { ...folder, tree: trees.write(entries) };
  }
  return rewrite(ROOT, root);
}

/**
 * Drops those that have been mended, rewritten or removed since. `root` is the scanned tree, in which one that has
 * moved has its good content, so that the copy's own file moves with it.
 */
export async function stillRotted(
  sighting: Sighting,
  remote: Remote,
  known: Suspect[],
): Promise<{ rotted: Suspect[]; root: FolderEntry }> {
  const { trees, head, scan } = sighting;
  const [recorded, locate] = [finder(trees, head), locator(sighting, known)];
  const rotted: Suspect[] = [];
  const moved = new Map<BytePath, FileEntry>();
  for (const suspect of known) {
    const good = recorded(suspect.path);
    if (!isFile(good)) continue;
    if (scan.unread.some(({ path }) => `${suspect.path}/`.startsWith(`${path}/`))) {
      rotted.push(suspect);
      continue;
    }
    const file = locate(suspect);
    if (!file) continue;
    // Over SFTP, asking would download it at every sync. The next verify of the source settles it.
    const [answer] = remote.computer && file.entry.stamp !== suspect.stamp ? await remote.hash([file]) : [];
    if (typeof answer === 'object' && answer.hash === good.entry.hash) continue;
    rotted.push({ ...suspect, path: file.path, stamp: file.entry.stamp });
    if (file.path !== suspect.path) moved.set(file.path, { ...file.entry, hash: good.entry.hash });
  }
  return { rotted, root: replacing(trees, scan.root, moved) };
}
