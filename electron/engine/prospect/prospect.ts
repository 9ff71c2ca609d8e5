// From a scan to a plan: everything that a sync decides before it fetches any content.
import type { Unread } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { type IsWatched, watching } from '../guard/scope.ts';
import { replayable } from '../lazy.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { removals } from '../plan/arrivals.ts';
import { type Hashes, identify } from '../plan/identify.ts';
import { Library, libraryFor } from '../plan/library.ts';
import { Plan } from '../plan/plan.ts';
import { keeping } from '../plan/target.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { SeedListing } from '../seed/listing.ts';
import { seedPlaces } from '../seed/places.ts';
import { Seed } from '../seed/seed.ts';
import { maxPathBytes } from '../store/layout.ts';
import type { State } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { movedFolders } from '../tree/moves.ts';
import type { BytePath } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { spellTree } from '../tree/spelling.ts';
import { Drafts } from '../tree/trees.ts';
import { stillRotted } from './rotted.ts';

const VERSIONS_OFFERED = 50_000;

export interface Sighting {
  trees: Drafts;
  head: FolderEntry;
  scan: Scan;
  isWatched: IsWatched;
  /** Of a seed that is waiting for its first sync. */
  seeded?: { mirror: Mirror; listing: SeedListing } | undefined;
}

export interface Prospect extends Sighting {
  plan: Plan;
  library: Library;
  /** The paths at which the copy is to stay as it is. */
  unread: Map<BytePath, Unread['cause']>;
  /** The files found rotted on the server that still are. */
  rotted: State['rotted'];
  seed?: Seed | undefined;
}

type Books = Pick<Store, 'catalog' | 'state' | 'traits' | 'layout' | 'root'>;

function waitingSeed(mirror: Mirror): Sighting['seeded'] {
  const { listing } = seedPlaces(mirror.layout);
  if (!disk.lstat(listing)) return undefined;
  return { mirror, listing: new SeedListing(listing) };
}

export async function scanSource(
  mirror: Mirror,
  { catalog, root: head, state }: Pick<Store, 'catalog' | 'root' | 'state'>,
  remote: Pick<Remote, 'scan'>,
  meter: Meter,
): Promise<Sighting> {
  const { layout, settings } = mirror;
  meter.begin('scanning');
  const seeded = waitingSeed(mirror);
  const trees = new Drafts(catalog);
  const excludes = new Patterns(settings.excludes);
  const scan = await remote.scan({
    trees,
    known: head,
    since: state.clock,
    excludes,
    maxPathBytes: maxPathBytes(layout),
    likeness: seeded?.listing,
  });
  return { trees, head, scan, isWatched: watching(settings), seeded };
}

/** A scratch or excluded twin must not take the place of a file that moved, and leave that one for gone. */
function watchedFirst(files: Iterable<LocatedFile>, isWatched: IsWatched): Iterable<LocatedFile> {
  return replayable(function* () {
    let hasOthers = false;
    for (const file of files) {
      if (isWatched(file.path)) yield file;
      else hasOthers = true;
    }
    if (hasOthers) for (const file of files) if (!isWatched(file.path)) yield file;
  });
}

/** With `accept`, rotted files are taken like any others. `hasher` may answer for the server from memory. */
export async function prospect(
  store: Books,
  sighting: Sighting,
  remote: Remote,
  accept: boolean,
  meter: Meter,
  hasher = remote,
): Promise<Prospect> {
  const { trees, head, scan } = sighting;
  meter.begin('comparing');
  const { rotted, root } = await stillRotted(sighting, remote, accept ? [] : store.state.rotted);
  const unread = new Map<BytePath, Unread['cause']>(scan.unread.map(({ path, cause }) => [path, cause]));
  for (const { path } of rotted) unread.set(path, 'rotted');
  const target = spellTree(trees, head, keeping(trees, head, root, new Set(unread.keys())), store.traits);
  const moved = movedFolders(trees, head, target, (path) => sighting.isWatched(path, true));
  const sides = { trees, head, target, moved };
  const seed = sighting.seeded && new Seed({ ...sighting.seeded, ...sides, remote, meter }, accept);
  const nothingHere = head.tree.files === 0 && (store.catalog.head()?.number ?? 0) <= 1;
  const library = nothingHere
    ? new Library([], () => [])
    : libraryFor(sides, () => store.catalog.recentVersions(VERSIONS_OFFERED));
  const removed = watchedFirst(removals(sides), sighting.isWatched);
  const hashes = nothingHere ? (new Map() as Hashes) : await identify(hasher, sides, removed, library);
  return {
    ...sighting,
    library,
    unread,
    rotted,
    seed,
    plan: new Plan(sides, removed, hashes, !remote.computer),
  };
}
