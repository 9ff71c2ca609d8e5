import { z } from 'zod';
import type { Problem } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { identitySchema } from '../mirror/mirror.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { checkAgreement, ifReadable, storedCatalog, treesUnder } from '../store/books.ts';
import type { Catalog } from '../store/catalog.ts';
import { isDocumentSound, readDocument, writeDocument } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { areRecordsSound } from '../store/rebuild.ts';
import { recordNumbers } from '../store/records.ts';
import { stateSchema } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import { display, nameOf } from '../tree/names.ts';

function readsWhole(catalog: Catalog): boolean {
  const tops = catalog.snapshots().map((snapshot) => snapshot.top);
  for (const tree of treesUnder(tops, (id) => catalog.body(id))) void tree;
  return catalog.passesOwnCheck();
}

const DOCUMENTS = [
  ['identity', identitySchema],
  ['settings', settingsSchema],
  ['state', stateSchema],
  ['ledger', z.looseObject({})],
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
    // The guard writes its file only once it has something to remember.
    if (part === 'ledger' && !disk.lstat(layout.ledger) && !readDocument<object>(layout.ledger, schema))
      continue;
    if (!isDocumentSound(layout[part], schema))
      details.push(`${display(nameOf(layout[part]))}, or its twin, is damaged or was edited by hand`);
  }
  return details.map((detail) => ({ path: '', kind: 'catalog', detail }));
}

export function repairBooks(store: Store): void {
  store.rebuild();
  for (const [part, schema] of DOCUMENTS) {
    const value = readDocument<object>(store.layout[part], schema);
    if (value) writeDocument(store.layout[part], { ...value, checksum: undefined });
    else if (part === 'ledger') removeAll(store.layout.ledger);
  }
}
