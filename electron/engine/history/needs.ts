import type { Hash } from '../hash.ts';
import { rootOf, type Snapshot } from '../store/snapshot.ts';
import type { State } from '../store/state.ts';
import { superseded } from '../tree/diff.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { Patterns } from '../tree/patterns.ts';
import type { TreeReader } from '../tree/trees.ts';

export interface Need {
  file: LocatedFile;
  /** The newest snapshot in which it is a superseded version. */
  snapshot: number;
}

/**
 * The content that `snapshots`, oldest first, need and that their last no longer has at the same path. That includes
 * every file that only moved, so ask `only` for what matters.
 */
export function neededVersions(
  trees: TreeReader,
  snapshots: Snapshot[],
  freed: State['freed'],
  only?: Set<Hash>,
): Map<Hash, Need> {
  const needs = new Map<Hash, Need>();
  const released = freed.map(({ patterns, through }) => ({ patterns: new Patterns(patterns), through }));
  snapshots.forEach((snapshot, index) => {
    const next = snapshots[index + 1];
    if (!next) return;
    for (const file of superseded(trees, rootOf(trees, snapshot), rootOf(trees, next))) {
      if (only && !only.has(hashOf(file.entry))) continue;
      if (released.some(({ patterns, through }) => snapshot.number <= through && patterns.covers(file.path)))
        continue;
      needs.set(hashOf(file.entry), { file, snapshot: snapshot.number });
    }
  });
  return needs;
}

/** Whether history may rightly lack a version: it was scratch when it went, or its loss was reported. */
export function excuser(snapshots: Snapshot[], state: Pick<State, 'lost'>): (need: Need) => boolean {
  const lost = new Set(state.lost);
  const lastInForce = new Map(snapshots.map(({ scratch, number }) => [JSON.stringify(scratch), number]));
  const scratched = [...lastInForce].map(([list, last]) => ({
    patterns: new Patterns(JSON.parse(list) as string[]),
    last,
  }));
  return ({ file, snapshot }) =>
    lost.has(hashOf(file.entry)) ||
    scratched.some(({ patterns, last }) => snapshot < last && patterns.covers(file.path));
}
