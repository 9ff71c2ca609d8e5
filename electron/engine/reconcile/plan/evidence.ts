// Gathers all that the rules need, cheapest first. Files that agree are counted and forgotten.
import { sum } from '../../collections.ts';
import type { Meter } from '../../meter.ts';
import type { Mirror } from '../../mirror/mirror.ts';
import type { Remote, Scan } from '../../remote/remote.ts';
import type { Catalog } from '../../store/catalog.ts';
import { maxPathBytes } from '../../store/layout.ts';
import { rootOf, type Snapshot } from '../../store/snapshot.ts';
import type { Sources } from '../../store/sources.ts';
import type { State } from '../../store/state.ts';
import { EMPTY_ROOT } from '../../tree/codec.ts';
import { isFile } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import { Patterns } from '../../tree/patterns.ts';
import { Drafts } from '../../tree/trees.ts';
import { finder } from '../../tree/walk.ts';
import { type Base, checkRelated } from './base.ts';
import { agrees, type Case } from './case.ts';
import { readCopies } from './copies.ts';
import { traceMoves } from './moves.ts';
import { pairUp } from './pairs.ts';
import { recallPast } from './past.ts';
import { hashToCompare, hashToJudge, inBatches, servedBytes } from './server-hashes.ts';

export interface Inquiry {
  mirror: Mirror;
  state: State;
  catalog: Catalog;
  snapshot: Snapshot;
  sources: Sources;
  base: Base | undefined;
  remote: Remote;
  meter: Meter;
}

export interface Evidence {
  scan: Scan;
  agreeing: number;
  /** In the order of a walk. */
  cases: Case[];
  unread: BytePath[];
}

function scanServer({ mirror, state, catalog, remote, meter }: Inquiry, trees: Drafts): Promise<Scan> {
  meter.begin('scanning');
  return remote.scan({
    trees,
    // Over SFTP a known tree would lend its hashes to files that only have its sizes and dates.
    known: remote.computer ? rootOf(catalog, catalog.head()) : EMPTY_ROOT,
    since: remote.computer && state.clock,
    excludes: new Patterns(mirror.settings.excludes),
    maxPathBytes: maxPathBytes(mirror.layout),
  });
}

export async function gatherEvidence(inquiry: Inquiry): Promise<Evidence> {
  const { mirror, state, catalog, snapshot, sources, base, remote, meter } = inquiry;
  const trees = new Drafts(catalog);
  const root = rootOf(catalog, snapshot);
  const scan = await scanServer(inquiry, trees);
  if (base)
    checkRelated(
      base,
      [root, scan.root].flatMap(({ tree }) => trees.read(tree).map(({ name }) => name)),
    );

  meter.begin('comparing', scan.root.tree);
  const rotted = new Set(state.rotted.map(({ path }) => path));
  const differing: Case[] = [];
  let agreeing = 0;
  for (const batch of inBatches(pairUp(trees, root, scan, new Patterns(mirror.settings.excludes)))) {
    await meter.breathe();
    if (base) for (const item of batch) item.base = base.at(item.path);
    await hashToCompare(remote, batch, rotted);
    for (const item of batch) {
      if (agrees(item)) agreeing++;
      else differing.push(item);
    }
    meter.add(batch.filter(({ server }) => isFile(server)).length, sum(batch, servedBytes));
  }

  const earlier = catalog.snapshots().filter(({ number }) => number <= snapshot.number);
  await recallPast(trees, earlier, differing, meter);
  await base?.hash(differing);
  await readCopies(sources, differing, meter);
  await hashToJudge(remote, differing, meter);
  const cases = differing.filter((item) => !item.isUnread && (item.mirror ?? item.server));
  traceMoves(cases, finder(trees, scan.root));
  const unread = [...scan.unread, ...differing.filter(({ isUnread }) => isUnread)].map(({ path }) => path);
  return { scan, agreeing, cases, unread };
}
