import type { Meter } from '../../meter.ts';
import { rootOf, type Snapshot } from '../../store/snapshot.ts';
import { diff } from '../../tree/diff.ts';
import type { TreeReader } from '../../tree/trees.ts';
import { type Case, sameContent } from './case.ts';

/**
 * Gives each case the versions that its path had before the last of `snapshots`. It takes one pass over what changed
 * from each to the next, however many cases there are. Later snapshots must stay out: they may hold the new work.
 */
export async function recallPast(
  trees: TreeReader,
  snapshots: Snapshot[],
  cases: Case[],
  meter: Meter,
): Promise<void> {
  const byPath = new Map(cases.map((item) => [item.path, item]));
  for (let next = 1; next < snapshots.length && byPath.size > 0; next++) {
    const [older, newer] = [rootOf(trees, snapshots[next - 1]), rootOf(trees, snapshots[next])];
    for (const { before } of diff(trees, older, newer, { additions: false })) {
      await meter.breathe();
      if (!before || before.entry.kind === 'folder') continue;
      const past = byPath.get(before.path)?.past;
      if (past && !sameContent(past.at(-1), before.entry)) past.push(before.entry);
    }
  }
}
