// How the server differs from a held copy. Pure.
import type { Difference } from '#shared/guard.ts';
import type { Plan } from '../plan/plan.ts';
import type { LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import type { IsWatched } from './scope.ts';
import { successionsOf } from './signs.ts';
import { Tally } from './tally.ts';

type Kind = Difference['kind'];

/**
 * Size and date do not show everything: `proven` names replaced files whose content is known to differ, and
 * `unlisted` are files that differ although the plan takes them for unchanged.
 */
export function differences(
  plan: Plan,
  isWatched: IsWatched,
  proven: Set<BytePath>,
  unlisted: LocatedFile[],
): Difference[] {
  const tallies: Record<Kind, Tally> = {
    missing: new Tally(),
    different: new Tally(),
    older: new Tally(),
    new: new Tally(),
  };
  const add = (kind: Kind, { path, entry }: LocatedFile): void => {
    if (isWatched(path)) tallies[kind].add(path, entry.size);
  };
  for (const file of plan.gone) add('missing', file);
  for (const file of unlisted) add('different', file);
  for (const { before, after, onlyIfSame } of plan.replacements.flatMap(successionsOf)) {
    const [old, now, hash] = [before.entry, after.entry, plan.hashOf(after)];
    const looksSame = hash ? hash === old.hash : now.size === old.size && now.mtime === old.mtime;
    if (looksSame && !proven.has(before.path)) continue;
    if (onlyIfSame) {
      add('missing', before);
      add('new', after);
    } else add(now.mtime < old.mtime ? 'older' : 'different', after);
  }
  for (const file of plan.additions()) add('new', file);
  return (Object.keys(tallies) as Kind[])
    .filter((kind) => tallies[kind].files > 0)
    .map((kind) => ({ kind, files: tallies[kind].files, folders: tallies[kind].byFolder() }));
}
