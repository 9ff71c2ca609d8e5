import { groupBy } from '../collections.ts';
import { filtered, replayable, some } from '../lazy.ts';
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
): Iterable<{ file: LocatedFile; shortLived: boolean }> {
  const isRepacked = repacked(plan);
  const gone = filtered(plan.gone, ({ path }) => isWatched(path) && !isRepacked(path));
  if (!some(gone)) return [];
  const young = new Map(youngFiles(catalog, now).map((file) => [file.path, file]));
  const staying = new Map(filtered(young, ([path]) => isWatched(path)));
  for (const { path } of staying.size > 0 ? gone : []) staying.delete(path);
  for (const { before } of plan.replacements) staying.delete(before.path);
  return replayable(function* () {
    // A sync that fell in the middle of a move saw the copy made; this one sees the original go.
    const copies = groupBy(staying.values(), identityOf);
    for (const file of gone)
      if (!copies.get(identityOf(file))?.pop()) yield { file, shortLived: young.has(file.path) };
  });
}
