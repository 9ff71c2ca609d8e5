// The bad restore as it first was: a recorded listing, a snapshot or a folder, behind one interface.
import { LifeboatError } from '#shared/errors.ts';
import { readBase } from '../../bases/bases.ts';
import { baseNumbers } from '../../bases/chain.ts';
import { chunks, sum } from '../../collections.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath, typedPath } from '../../disk/files.ts';
import { chooseSnapshot } from '../../history/when.ts';
import type { Meter } from '../../meter.ts';
import type { Mirror } from '../../mirror/mirror.ts';
import { LocalRemote } from '../../remote/local/remote.ts';
import type { Catalog } from '../../store/catalog.ts';
import { maxPathBytes } from '../../store/layout.ts';
import { rootOf, snapshotId } from '../../store/snapshot.ts';
import type { Sources } from '../../store/sources.ts';
import { EMPTY_ROOT } from '../../tree/codec.ts';
import { type FolderEntry, isFile, type LocatedFile } from '../../tree/entry.ts';
import { type BytePath, display, isUnder } from '../../tree/names.ts';
import { Patterns } from '../../tree/patterns.ts';
import { Drafts, type TreeReader } from '../../tree/trees.ts';
import { finder } from '../../tree/walk.ts';
import { baseOf, type Case, sameSize } from './case.ts';
import { download } from './download.ts';

const HASHED_AT_ONCE = 1024;

export interface Base {
  label: string;
  users: Record<string, string>;
  /** The names at its top. */
  names: BytePath[];
  at(path: BytePath): Case['base'];
  /** Gives the cases' base files the hashes that could match, where they are not recorded and can be had. */
  hash(cases: Case[]): Promise<void>;
  /** For a small file. Undefined if its content cannot be had. */
  read(file: LocatedFile): Promise<Buffer | undefined>;
}

interface Lent {
  mirror: Mirror;
  catalog: Catalog;
  sources: Sources;
  meter: Meter;
}

function listed(
  trees: TreeReader,
  root: FolderEntry,
  isUnknown: (path: BytePath) => boolean,
): Pick<Base, 'names' | 'at'> {
  const find = finder(trees, root);
  return {
    names: trees.read(root.tree).map(({ name }) => name),
    at: (path) => (isUnknown(path) ? 'unknown' : find(path)),
  };
}

/** A listing has no content of its own, but the mirror may hold the same under its hash. */
function fromMirror(sources: Sources): Pick<Base, 'hash' | 'read'> {
  return {
    hash: () => Promise.resolve(),
    read: (file) => (file.entry.hash === undefined ? Promise.resolve(undefined) : sources.read(file)),
  };
}

function recordedBase(id: string, { mirror, sources }: Lent): Base {
  const { trees, root, users, unread } = readBase(mirror.layout, id);
  const gaps = new Set(unread);
  return {
    label: id,
    users,
    ...listed(trees, root, (path) => isUnder(path, (above) => gaps.has(above))),
    ...fromMirror(sources),
  };
}

function snapshotBase(id: string, { mirror, catalog, sources }: Lent): Base {
  const snapshot = chooseSnapshot(mirror.name, catalog.snapshots(), id);
  const [gaps, excludes] = [new Set(snapshot.unread), new Patterns(snapshot.excludes)];
  const isUnknown = (path: BytePath): boolean =>
    excludes.covers(path) || isUnder(path, (above) => gaps.has(display(above)));
  return {
    label: id,
    users: snapshot.users,
    ...listed(catalog, rootOf(catalog, snapshot), isUnknown),
    ...fromMirror(sources),
  };
}

async function hashFolder(remote: LocalRemote, cases: Case[], meter: Meter): Promise<void> {
  const mayMatch = (item: Case): item is Case & { base: LocatedFile } => {
    const base = baseOf(item);
    return (
      isFile(base) &&
      item.server !== undefined &&
      [item.mirror, item.server].some((other) => sameSize(other?.entry, base.entry))
    );
  };
  const wanted = cases.filter(mayMatch);
  const sizeOf = ({ base }: (typeof wanted)[number]): number => base.entry.size;
  meter.begin('comparing', { files: wanted.length, bytes: sum(wanted, sizeOf) });
  for (const batch of chunks(wanted, HASHED_AT_ONCE)) {
    const answers = await remote.hash(batch.map(({ base }) => base));
    meter.add(batch.length, sum(batch, sizeOf));
    batch.forEach((item, index) => {
      const answer = answers[index];
      if (typeof answer === 'object') item.base.entry.hash = answer.hash;
      else (item as Case).base = 'unknown';
    });
  }
}

async function folderBase(folder: string, { mirror, meter }: Lent): Promise<Base> {
  const remote = new LocalRemote(diskPath(folder), meter);
  const trees = new Drafts();
  meter.begin('scanning');
  const { root, users, unread } = await remote.scan({
    trees,
    known: EMPTY_ROOT,
    since: undefined,
    excludes: new Patterns(mirror.settings.excludes),
    maxPathBytes: maxPathBytes(mirror.layout),
  });
  const gaps = new Set(unread.map(({ path }) => path));
  return {
    label: folder,
    users,
    ...listed(trees, root, (path) => isUnder(path, (above) => gaps.has(above))),
    hash: (cases) => hashFolder(remote, cases, meter),
    read: async (file) => (await download(remote, [file]))[0],
  };
}

export async function openBase(typed: string, lent: Lent): Promise<Base> {
  const { mirror, catalog } = lent;
  const id = typed.trim().toLowerCase();
  const folder = typedPath(typed);
  const isOnDisk = id !== '' && disk.lstat(diskPath(folder)) !== undefined;
  const ids = [
    ...baseNumbers(mirror.layout).map((number) => `b${number}`),
    ...catalog.snapshots().map(({ number }) => snapshotId(number)),
  ];
  if (isOnDisk && ids.includes(id)) {
    throw new LifeboatError(
      'usage',
      `The base "${typed}" could be the mirror's own ${id}, or the folder ${folder}. Nothing was changed; write ./${typed} for the folder, or run this from elsewhere for ${id}.`,
    );
  }
  if (isOnDisk) return folderBase(folder, lent);
  if (/^b\d+$/.test(id)) return recordedBase(id, lent);
  if (/^s\d+$/.test(id)) return snapshotBase(id, lent);
  throw new LifeboatError(
    'not-found',
    `The base "${typed}" is no folder on this computer, recorded listing (like b1) or snapshot (like s12). Nothing was changed; "lifeboat bases ${mirror.name}" shows the listings, and a plan can be made with no base.`,
  );
}

/** A folder one level too high or too low would pass for a backup that held nothing. */
export function checkRelated({ label, names }: Base, others: BytePath[]): void {
  const known = new Set(others);
  if (names.length === 0 || names.some((name) => known.has(name))) return;
  throw new LifeboatError(
    'usage',
    `The base ${label} has no name in common with the top of the mirror or of the server. Nothing was changed; name the folder that stands for the top of the project, or plan with no base.`,
  );
}
