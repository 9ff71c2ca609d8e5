// From a scan to a plan: everything that a sync decides before it fetches any content.
import type { Unread } from '#shared/reports.ts';
import { groupBy } from '../collections.ts';
import { type IsWatched, watching } from '../guard/scope.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { arrivals, removals, type Trees } from '../plan/arrivals.ts';
import { identify } from '../plan/identify.ts';
import { asLocal, Library, type Local } from '../plan/library.ts';
import { Plan } from '../plan/plan.ts';
import { keeping } from '../plan/target.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { maxPathBytes } from '../store/layout.ts';
import type { State } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { spellTree } from '../tree/spelling.ts';
import { Drafts } from '../tree/trees.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { stillRotted } from '../verify/rotted.ts';

const VERSIONS_OFFERED = 50_000;

export interface Sighting {
  trees: Drafts;
  head: FolderEntry;
  scan: Scan;
  isWatched: IsWatched;
}

export interface Prospect extends Sighting {
  plan: Plan;
  library: Library;
  /** The paths at which the copy is to stay as it is. */
  unread: Map<BytePath, Unread['cause']>;
  /** The files found rotted on the server that still are. */
  rotted: State['rotted'];
}

export async function scanSource(
  { layout, settings }: Mirror,
  { catalog, root: head, state }: Pick<Store, 'catalog' | 'root' | 'state'>,
  remote: Remote,
  meter: Meter,
): Promise<Sighting> {
  meter.begin('scanning');
  const trees = new Drafts(catalog);
  const excludes = new Patterns(settings.excludes);
  const scan = await remote.scan({
    trees,
    known: head,
    since: state.clock,
    excludes,
    maxPathBytes: maxPathBytes(layout),
  });
  return { trees, head, scan, isWatched: watching(settings) };
}

function* offers(store: Store, { trees, head }: Trees): Generator<Local> {
  for (const file of walkFiles(trees, atRoot(head))) yield asLocal(file);
  yield* store.catalog.recentVersions(VERSIONS_OFFERED);
}

function* wanted(sides: Trees): Generator<LocatedFile> {
  for (const { after } of arrivals(sides)) yield after;
}

/** With `accept`, rotted files are taken like any others. */
export async function prospect(
  store: Store,
  sighting: Sighting,
  remote: Remote,
  accept: boolean,
  meter: Meter,
): Promise<Prospect> {
  const { trees, head, scan } = sighting;
  meter.begin('comparing');
  const { rotted, root } = await stillRotted(sighting, remote, accept ? [] : store.state.rotted);
  const unread = new Map<BytePath, Unread['cause']>(scan.unread.map(({ path, cause }) => [path, cause]));
  for (const { path } of rotted) unread.set(path, 'rotted');
  const target = spellTree(trees, head, keeping(trees, head, root, new Set(unread.keys())), store.traits);
  const sides = { trees, head, target };
  const nothingHere = head.tree.files === 0 && (store.catalog.head()?.number ?? 0) <= 1;
  const library = new Library(nothingHere ? [] : wanted(sides), () => offers(store, sides));
  // A scratch or excluded twin must not take the place of a file that moved, and leave that one for gone.
  const byWatch = groupBy(removals(sides), ({ path }) => sighting.isWatched(path));
  const removed = [true, false].flatMap((watched) => byWatch.get(watched) ?? []);
  const hashes = await identify(remote, nothingHere ? [] : arrivals(sides), removed, library);
  return { ...sighting, library, unread, rotted, plan: new Plan(sides, removed, hashes, !remote.computer) };
}
