import { loadMirror } from '../mirror/mirror.ts';
import { reading } from '../store/reader.ts';
import { rootOf } from '../store/snapshot.ts';
import { Patterns } from '../tree/patterns.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';

/** What the copy still holds of the paths that are now excluded. */
export function excludedInCopy(home: string, name: string): Promise<{ files: number; bytes: number }> {
  const { layout, settings } = loadMirror(home, name);
  const excludes = new Patterns(settings.excludes);
  return reading(layout, (catalog) => {
    const total = { files: 0, bytes: 0 };
    for (const { path, entry } of walkFiles(catalog, atRoot(rootOf(catalog, catalog.head())))) {
      if (!excludes.covers(path)) continue;
      total.files++;
      total.bytes += entry.size;
    }
    return total;
  });
}
