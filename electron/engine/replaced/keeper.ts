// Saves what a run is about to replace or remove. It takes no lock: a run's folder is its own once it has made it.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import type { ReplacedInfo } from '#shared/restore.ts';
import { sum } from '../collections.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { checkCanWrite, removeAll } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import type { Meter } from '../meter.ts';
import type { Remote } from '../remote/remote.ts';
import type { Layout } from '../store/layout.ts';
import { Sources } from '../store/sources.ts';
import type { View } from '../target/view.ts';
import { isoTime } from '../time.ts';
import { type Entry, isFile, type Located, type LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, display, join } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';
import { Fetch } from './fetch.ts';
import { folderOf, infoOf, type Item, type Listing, readListing, usedIds, writeListing } from './listing.ts';

/** For each file's last block and its line in the listing, and for the mirror's own work. */
const MARGIN = { each: 5 << 10, once: 1 << 20 };

export interface Doomed {
  /** As last scanned. A file's `hash` is set only if the target has just shown it to have that content. */
  found: Located;
  /** The mirror's version, against which the file comes as a delta. */
  like?: LocatedFile | undefined;
  /** Only its mode, date or owner will change. */
  attributesOnly?: boolean | undefined;
}

export interface Run extends Pick<Listing, 'target' | 'by'> {
  /** That of an interrupted run, to carry on with. */
  id?: string | undefined;
  /** Told of a new id before anything is saved under it. */
  onId?: (id: string) => void;
}

const needsContent = (one: Doomed): one is Doomed & { found: LocatedFile } =>
  isFile(one.found) && !one.attributesOnly;

/** Undefined for a file whose content is not known. */
function itemOf({ found: { path, entry }, attributesOnly }: Doomed, hash?: string): Item | undefined {
  const common = { path, mode: entry.mode, uid: entry.uid, gid: entry.gid, mtime: String(entry.mtime) };
  if (entry.kind === 'folder') return { kind: 'folder', ...common };
  if (entry.kind === 'link') return { kind: 'link', ...common, target: entry.target };
  const known = attributesOnly ? entry.hash : hash;
  if (!known) return undefined;
  const { size, linkGroup } = entry;
  return { kind: 'file', ...common, size, linkGroup, hash: known, ...(attributesOnly && { attributesOnly }) };
}

const contentOf = (item: Item): string =>
  item.kind === 'file' ? `file ${item.hash}` : item.kind === 'link' ? `link ${item.target}` : 'folder';

/** Saved content is never judged by its looks, and no undo is owed for a folder's date. */
function isUntouched(item: Item, now: Entry | undefined): boolean {
  if (now?.kind !== item.kind || now.mode !== item.mode || now.uid !== item.uid || now.gid !== item.gid)
    return false;
  if (item.kind === 'link') return now.kind === 'link' && now.target === item.target;
  return item.kind === 'folder' || (item.attributesOnly === true && String(now.mtime) === item.mtime);
}

/** One serves a whole job, across reconnects. */
export class Keeper {
  private open: { id: string; listing: Listing } | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly run: Run,
    private readonly meter: Meter,
  ) {
    const listing = run.id === undefined ? undefined : readListing(layout, run.id);
    if (listing && run.id) this.open = { id: run.id, listing };
  }

  /** Null until something has been saved. */
  get info(): ReplacedInfo | null {
    return this.open?.listing.items.length ? infoOf(this.open.id, this.open.listing) : null;
  }

  /** Throws unless the mirror's disk can take these. `save` asks too, but a person should hear before they agree. */
  checkRoom(doomed: Doomed[]): void {
    if (doomed.length === 0) return;
    const { layout, open } = this;
    const refusal = (why: string): string =>
      `Nothing was changed: what is replaced must first be saved in the mirror at ${display(layout.root)}, ${why}.`;
    try {
      checkCanWrite(layout.lock);
    } catch (error) {
      if (!hasCode(error, 'disk-error')) throw error;
      const why =
        'which is read-only; make it writable or copy it to a disk that is, or only fill in what is missing';
      throw new LifeboatError('disk-error', refusal(why), error.details);
    }
    const saved = new Set(open?.listing.items.map(({ path }) => path));
    const coming = doomed.filter(needsContent).filter(({ found }) => !saved.has(found.path));
    const lacking =
      MARGIN.once + sum(coming, ({ found }) => found.entry.size + MARGIN.each) - disk.space(layout.root).free;
    if (lacking > 0) {
      const why = `whose disk lacks ${formatBytes(lacking)} for that; free some space, or do fewer paths at a time`;
      throw new LifeboatError('disk-full', refusal(why), { errno: 'ENOSPC' });
    }
  }

  /** Once this resolves they would survive a power cut. It returns those that could not be read: leave them alone. */
  async save(remote: Remote, view: View, doomed: Doomed[]): Promise<Set<BytePath>> {
    if (doomed.length === 0) return new Set();
    this.checkRoom(doomed);
    const { layout, meter } = this;
    const { id, listing } = (this.open ??= this.begin());
    const folder = folderOf(layout, id);
    const wishes = doomed.filter(needsContent).map(({ found, like }) => ({ file: found, like }));
    meter.begin('saving', { files: wishes.length, bytes: sum(wishes, ({ file }) => file.entry.size) });
    const fetch = new Fetch(folder, remote, new Sources(layout, meter), meter);
    await fetch.all(wishes);

    const items = doomed.flatMap((one) => itemOf(one, fetch.saved.get(one.found.path)) ?? []);
    const paths = new Set(items.map(({ path }) => path));
    const find = finder(view.trees, view.root);
    for (const path of ancestorsOf(paths)) {
      const found = paths.has(path) ? undefined : find(path);
      const item = found && itemOf({ found });
      if (item) items.push(item);
    }
    const merged = new Map(listing.items.map((item) => [item.path, item]));
    for (const item of items) {
      const earlier = merged.get(item.path);
      if (earlier && contentOf(earlier) !== contentOf(item)) {
        // Someone has worked there since the interruption, and one listing has room for only one of the two.
        this.open = undefined;
        return this.save(remote, view, doomed);
      }
      if (!earlier || (earlier.kind === 'file' && earlier.attributesOnly)) merged.set(item.path, item);
    }
    const written = [...new Set(fetch.saved.values())].map((hash) => join(folder, hash));
    await meter.excuse(flushAll(folder, [...written, folder]));
    const next = { ...listing, users: view.users, groups: view.groups, items: [...merged.values()] };
    writeListing(layout, id, next);
    this.open = { id, listing: next };
    return new Set(doomed.map(({ found }) => found.path).filter((path) => !paths.has(path)));
  }

  /** `view` is the target afterwards. An account that may not change owners would leave such a record at every run. */
  dropIfUnused(view: View): void {
    if (!this.open) return;
    const find = finder(view.trees, view.root);
    if (!this.open.listing.items.every((item) => isUntouched(item, find(item.path)?.entry))) return;
    removeAll(folderOf(this.layout, this.open.id));
    this.open = undefined;
  }

  private begin(): { id: string; listing: Listing } {
    const { layout, run } = this;
    const claim = (folder: BytePath): boolean => {
      try {
        disk.mkdir(folder);
        return true;
      } catch (error) {
        if (hasErrno(error, 'EEXIST')) return false;
        throw error;
      }
    };
    claim(layout.replaced);
    let number = Number(usedIds(layout)[0]?.slice(1) ?? 0) + 1;
    while (!claim(folderOf(layout, `r${number}`))) number++;
    const id = `r${number}`;
    const listing = { takenAt: isoTime(), target: run.target, by: run.by, users: {}, groups: {}, items: [] };
    writeListing(layout, id, listing);
    for (const folder of [layout.replaced, layout.private]) flushFolder(folder);
    run.onId?.(id);
    return { id, listing };
  }
}
