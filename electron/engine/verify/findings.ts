// Background work sees a part of the mirror at a time, so it adds to what is known to be wrong and takes nothing
// away. Only a verify by hand, which sees the whole at once, clears damage.
import type { Problem } from '#shared/reports.ts';
import type { LastVerify } from '#shared/status.ts';
import { EXAMPLES, type State } from '../store/state.ts';

export const keyOf = ({ kind, path, detail }: Problem): string =>
  kind === 'catalog' || kind.startsWith('history') ? `${kind} ${path} ${detail}` : path;

const isOnServer = ({ kind }: Problem): boolean => kind.startsWith('source');

/** `atLeast` is how many problems the copy is known to have, for when there are too many to list and tell apart. */
export function withFindings(
  { lastVerify, damage: before, rotted }: Pick<State, 'lastVerify' | 'damage' | 'rotted'>,
  read: Pick<LastVerify, 'at' | 'files' | 'bytes'>,
  found: Problem[],
  atLeast = 0,
): Pick<State, 'lastVerify' | 'damage'> {
  const earlier = (lastVerify?.problems ?? []).filter((problem) => !isOnServer(problem) || rotted.length > 0);
  const distinct = (problems: Problem[]): Problem[] => [
    ...new Map(problems.map((problem) => [keyOf(problem), problem])).values(),
  ];
  // The earlier ones win, as they may say why a repair failed.
  const all = [...found, ...earlier];
  const here = distinct(all.filter((problem) => !isOnServer(problem)));
  const there = distinct(all.filter(isOnServer));
  const damage = Math.max(before, atLeast, here.length);
  const problemCount = damage + Math.max(rotted.length, there.length);
  return { damage, lastVerify: { ...read, problemCount, problems: [...here, ...there].slice(0, EXAMPLES) } };
}
