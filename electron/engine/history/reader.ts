import { hasCode } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { catalogForReading, catalogFromRecords } from '../store/books.ts';
import type { Catalog } from '../store/catalog.ts';
import type { Layout } from '../store/layout.ts';
import type { Located } from '../tree/entry.ts';
import { display } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { childrenOf } from '../tree/walk.ts';

/** Takes no lock and writes nothing. If the catalog proves damaged, `job` runs again on the records. */
export async function reading<Result>(
  layout: Layout,
  job: (catalog: Catalog) => Promise<Result> | Result,
): Promise<Result> {
  const using = async (catalog: Catalog): Promise<Result> => {
    try {
      return await job(catalog);
    } finally {
      catalog.close();
    }
  };
  try {
    return await using(catalogForReading(layout));
  } catch (error) {
    if (!hasCode(error, 'store-damaged')) throw error;
    return using(catalogFromRecords(layout));
  }
}

/** Finds a path as a person typed it: as Lifeboat prints it, in either Unicode form, with stray slashes or dots. */
export function findTyped(trees: TreeReader, root: Located, typed: string): Located | undefined {
  let item: Located | undefined = root;
  for (const part of typed.split(process.platform === 'win32' ? /[\\/]/ : '/')) {
    if (part === '' || part === '.') continue;
    const children = childrenOf(trees, item);
    const shown = (child: Located): string => display(child.entry.name);
    item =
      children.find((child) => shown(child) === part) ??
      children.find((child) => printable(shown(child)).normalize() === part.normalize());
  }
  return item;
}
