// Browsing and searching a snapshot by paths as a person types them.
import type { FileRow } from '#shared/api/files.ts';
import { LifeboatError } from '#shared/errors.ts';
import { MAX_ROWS } from '#shared/pages.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { findTyped, reading } from '../store/reader.ts';
import { rootOf, snapshotId } from '../store/snapshot.ts';
import { atRoot } from '../tree/walk.ts';
import { folderRows, searchRows, toRow } from './listing.ts';
import { chooseSnapshot } from './when.ts';

export interface Found {
  snapshot: string;
  takenAt: string;
  files: Omit<FileRow, 'key'>[];
  /** There were more than `MAX_ROWS`. */
  cut: boolean;
}

type Wanted = Partial<Record<'path' | 'at' | 'search', string | undefined>>;

export function findFiles(home: string, name: string, { path = '', at, search }: Wanted): Promise<Found> {
  return reading(loadMirror(home, name).layout, (catalog) => {
    const chosen = chooseSnapshot(name, catalog.snapshots(), at);
    const snapshot = snapshotId(chosen.number);
    const item = findTyped(catalog, atRoot(rootOf(catalog, chosen)), path);
    if (!item) {
      throw new LifeboatError(
        'not-found',
        `Snapshot ${snapshot} does not have "${path}"; give the path from the top of the tree, or look for it with --search.`,
      );
    }
    let rows = [toRow(item)];
    if (item.entry.kind === 'folder')
      rows = search ? searchRows(catalog, item, search) : folderRows(catalog, item);
    const files = rows.slice(0, MAX_ROWS).map((row) => ({ path: row.path, kind: row.kind, size: row.size }));
    return { snapshot, takenAt: chosen.takenAt, files, cut: rows.length > files.length };
  });
}
