import { hasCode } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Located } from '../tree/entry.ts';
import { display } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { childrenOf } from '../tree/walk.ts';
import { checkAgreement, storedCatalog } from './books.ts';
import type { Catalog } from './catalog.ts';
import type { Layout } from './layout.ts';
import { salvagedCatalog } from './salvage.ts';

/**
 * Takes no lock and writes nothing, so it works beside a writer and on a read-only disk. If the catalog is behind,
 * or proves damaged, `job` runs on a private one.
 */
export async function reading<Result>(
  layout: Layout,
  job: (catalog: Catalog) => Promise<Result> | Result,
): Promise<Result> {
  const stored = storedCatalog(layout);
  try {
    if (stored) {
      checkAgreement(layout, stored);
      return await job(stored);
    }
  } catch (error) {
    if (!hasCode(error, 'store-damaged')) throw error;
  } finally {
    stored?.close();
  }
  const salvaged = salvagedCatalog(layout);
  try {
    return await job(salvaged);
  } finally {
    salvaged.close();
  }
}

export function typedParts(typed: string): string[] {
  return typed
    .split(process.platform === 'win32' ? /[\\/]/ : '/')
    .filter((part) => part !== '' && part !== '.');
}

/** Finds a path as a person typed it: as Lifeboat prints it, in either Unicode form, with stray slashes or dots. */
export function findTyped(trees: TreeReader, root: Located, typed: string): Located | undefined {
  let item: Located | undefined = root;
  for (const part of typedParts(typed)) {
    const children = childrenOf(trees, item);
    const shown = (child: Located): string => display(child.entry.name);
    item =
      children.find((child) => shown(child) === part) ??
      children.find((child) => printable(shown(child)).normalize() === part.normalize());
  }
  return item;
}
