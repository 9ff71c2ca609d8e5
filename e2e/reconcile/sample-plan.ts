// Plans for tests that need no server.
import type { PlanRow } from '#shared/reconcile.ts';
import { sha256 } from '../../electron/engine/hash.ts';
import { register } from '../../electron/engine/mirror/registry.ts';
import { fromText } from '../../electron/engine/tree/names.ts';
import { Docket } from '../../electron/engine/reconcile/docket/docket.ts';

export const idFor = (path: string): string =>
  sha256(path)
    .slice(0, 20)
    .replace(/\d/g, (digit) => 'ghjkmnpqrs'[digit]);

/** Keeps a plan of these rows for the mirror `name`, which it registers. A row is to `review` unless it says. */
export function keepSample(
  home: string,
  rows: (Partial<PlanRow> & { path: string })[],
  name = 'film',
): Docket {
  const [source, at] = ['studio:/srv/film', '2031-03-09T14:30:00.000Z'];
  register(home, name, { id: name, folder: `/mirrors/${name}`, source });
  const version = { kind: 'file', size: 1, modifiedAt: at, owner: 'ana' } as const;
  const usual = {
    verdict: 'review',
    rule: 'conflict',
    reason: 'Changed on both sides.',
    owner: 'ana',
  } as const;
  const items = rows.map((row) => ({
    row: {
      id: idFor(row.path),
      ...usual,
      mirror: version,
      server: version,
      base: null,
      canMerge: false,
      ...row,
    },
    path: fromText(row.path),
    ...{ mirror: undefined, server: undefined, merged: undefined },
  }));
  const counts = { agree: 0, restore: 0, keep: 0, review: 0 };
  for (const { row } of items) counts[row.verdict]++;
  const summary = {
    name,
    plannedAt: at,
    source,
    snapshot: 's1',
    takenAt: at,
    base: null,
    counts,
    unread: [],
  };
  return Docket.keep(home, name, { summary, items, emptyFolders: [], merges: new Map() });
}
