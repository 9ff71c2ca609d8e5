import { groupBy } from '../collections.ts';
import type { Plan } from '../plan/plan.ts';
import type { Catalog } from '../store/catalog.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { repacked } from './git.ts';
import { identityOf, youngFiles } from './past.ts';
import type { IsWatched } from './scope.ts';

/** Those of a plan's gone files that are a loss. */
export function lossesIn(
  plan: Plan,
  catalog: Catalog,
  isWatched: IsWatched,
  now: number,
): { file: LocatedFile; shortLived: boolean }[] {
  const isRepacked = repacked(plan);
  const gone = plan.gone.filter(({ path }) => isWatched(path) && !isRepacked(path));
  if (gone.length === 0) return [];
  const young = youngFiles(catalog, now);
  const youngPaths = new Set(young.map(({ path }) => path));
  const leaving = new Set(
    [...gone, ...plan.replacements.map(({ before }) => before)].map(({ path }) => path),
  );
  // A sync that fell in the middle of a move saw the copy made; this one sees the original go.
  const copies = groupBy(
    young.filter(({ path }) => isWatched(path) && !leaving.has(path)),
    identityOf,
  );
  return gone
    .filter((file) => !copies.get(identityOf(file))?.pop())
    .map((file) => ({ file, shortLived: youngPaths.has(file.path) }));
}
