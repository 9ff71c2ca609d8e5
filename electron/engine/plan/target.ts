import { ancestorsOf, byName, type BytePath, join, ROOT } from '../tree/names.ts';
import type { Entry, FolderEntry } from '../tree/entry.ts';
import type { Drafts } from '../tree/trees.ts';

/** The scanned tree, with whatever the copy holds at `kept` paths: what could not be read is never a deletion. */
export function keeping(
  trees: Drafts,
  head: FolderEntry,
  scanned: FolderEntry,
  kept: Set<BytePath>,
): FolderEntry {
  const above = ancestorsOf(kept);
  function graft(path: BytePath, old: Entry | undefined, now: FolderEntry): FolderEntry {
    if (!above.has(path) || old?.kind !== 'folder') return now;
    const entries = new Map(trees.read(now.tree).map((entry) => [entry.name, entry]));
    for (const entry of trees.read(old.tree)) {
      const inner = join(path, entry.name);
      const fresh = entries.get(entry.name);
      if (kept.has(inner)) entries.set(entry.name, entry);
      else if (fresh?.kind === 'folder') entries.set(entry.name, graft(inner, entry, fresh));
    }
    return { ...now, tree: trees.write([...entries.values()].sort(byName)) };
  }
  return graft(ROOT, head, scanned);
}
