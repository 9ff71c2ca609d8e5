import type { Problem } from '#shared/reports.ts';
import { identitySchema } from '../mirror/mirror.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { storedCatalog, treesUnder } from '../store/books.ts';
import type { Catalog } from '../store/catalog.ts';
import { isDocumentSound } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { areRecordsSound, checkAgreement, ifReadable } from '../store/rebuild.ts';
import { recordNumbers } from '../store/records.ts';
import { stateSchema } from '../store/state.ts';

function readsWhole(catalog: Catalog): boolean {
  const tops = catalog.snapshots().map((snapshot) => snapshot.top);
  for (const tree of treesUnder(tops, (id) => catalog.body(id))) void tree;
  return catalog.passesOwnCheck();
}

export const DOCUMENTS = [
  ['identity', identitySchema],
  ['settings', settingsSchema],
  ['state', stateSchema],
] as const;

/** Checks the catalog and the records, each alone and against the other, as they lie on the disk. */
export function inspectBooks(layout: Layout): Problem[] {
  const details: string[] = [];
  const newest = recordNumbers(layout).at(-1) ?? 0;
  const catalog = storedCatalog(layout);
  try {
    const recordsSound = areRecordsSound(layout, catalog?.applied() ?? 0);
    const agrees = (stored: Catalog): boolean => {
      // One that is merely behind, after a kill, catches up by itself.
      if (recordsSound && stored.applied() === newest) checkAgreement(layout, stored);
      return true;
    };
    if (!recordsSound) details.push('the records of its snapshots are damaged or missing');
    if (catalog ? !ifReadable(() => readsWhole(catalog) && agrees(catalog)) : newest > 0)
      details.push('the catalog is damaged or missing');
  } finally {
    catalog?.close();
  }
  for (const [part, schema] of DOCUMENTS) {
    if (!isDocumentSound(layout[part], schema))
      details.push(`its ${part} file, or that file's twin, cannot be read`);
  }
  return details.map((detail) => ({ path: '', kind: 'catalog', detail }));
}
