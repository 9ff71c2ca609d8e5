// Works out the journal that takes `current/` from one tree to another, and stages its links and folders.
import type { Stats } from 'node:fs';
import type { ChangeCounts } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { isLinkTo, makeLink, mirrorMode, type Traits } from '../disk/traits.ts';
import { EMPTY_HASH, type Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type Change, diff, type FolderMove } from '../tree/diff.ts';
import {
  type FolderEntry,
  hashOf,
  isFile,
  type Located,
  type LocatedFile,
  sameEntry,
} from '../tree/entry.ts';
import { ancestorsOf, type BytePath, join, parentOf } from '../tree/names.ts';
import type { Patterns } from '../tree/patterns.ts';
import type { TreeReader } from '../tree/trees.ts';
import { finder } from '../tree/walk.ts';
import { Archivist } from './archivist.ts';
import { hasVersion } from './history.ts';
import type { Clearance, Seen, Touch } from './journal.ts';
import type { Layout } from './layout.ts';
import { Lookout } from './lookout.ts';
import type { Loss } from './losses.ts';
import type { Staging } from './staging.ts';
import type { Survey } from './survey.ts';

export interface Step {
  trees: TreeReader;
  before: FolderEntry;
  after: FolderEntry;
  /** Every file of `after` that is neither in its place already nor carried there. */
  staged: LocatedFile[];
  /** Files that move inside `current/`, by their old paths. */
  carried: Map<BytePath, LocatedFile>;
  /** Folders that move with all they hold, none of which needs mending. */
  carriedFolders?: FolderMove[];
  /** What is to be put right beside the changes.  */
  mend: Survey;
  scratch: Patterns;
}

const seenAs = (stats: Stats): Seen => [stats.size, stats.mtimeMs];

export class Preparation {
  readonly clearances: Clearance[] = [];
  readonly counts: ChangeCounts = { added: 0, changed: 0, removed: 0, moved: 0 };
  /** Whether anything but stamps differs. */
  changed = false;
  readonly lost: Loss[] = [];
  /** Files that were to be carried, but had been edited or removed since the survey. */
  uncarried = 0;
  readonly unflushed: BytePath[] = [];
  private readonly fileTouches: Touch[] = [];
  private readonly folders = new Map<BytePath, Located>();
  private readonly made = new Set<BytePath>();
  private readonly lookout: Lookout;
  private readonly archivist: Archivist;
  private stagedIndex: { paths: Set<BytePath>; places: Map<Hash, BytePath> } | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly traits: Traits,
    private readonly staging: Staging,
    private readonly step: Step,
    private readonly meter: Meter,
  ) {
    this.lookout = new Lookout(layout.current, traits, staging.readings, meter);
    this.archivist = new Archivist(layout, meter);
  }

  get touches(): Touch[] {
    const deepestFirst = [...this.folders.values()].sort((a, b) => b.place.length - a.place.length);
    return [...this.fileTouches, ...deepestFirst.map((folder) => this.touchFor(folder))];
  }

  async run(): Promise<void> {
    const { trees, before, after, staged, carried, mend } = this.step;
    const destinations = new Set([...carried.values()].map((file) => file.path));
    const moved = this.step.carriedFolders ?? [];
    const folderMoves = new Map(moved.map((move) => [move.from.path, move]));
    const arriving = new Set(moved.map(({ to }) => to.path));
    for (const change of diff(trees, before, after, { moved })) {
      await this.meter.breathe();
      const move = change.before && folderMoves.get(change.before.path);
      if (move) this.carryFolder(move);
      if (move || (change.after && arriving.has(change.after.path))) continue;
      this.count(change, destinations);
      await this.prepare(change);
    }
    for (const { folder, name } of mend.extras)
      this.clearances.push({ action: 'set-aside', place: join(folder.place, name) });
    this.clearances.reverse();

    const find = finder(trees, after);
    for (const { item, flaw } of mend.flaws.values()) {
      const now = find(item.path);
      if (now?.entry.kind === 'folder') this.folders.set(now.path, now);
      if (flaw === 'missing' || flaw === 'altered') this.make(now);
      else if (isFile(now) && isFile(item) && now.entry.hash === item.entry.hash)
        await this.retouch(item, now);
    }
    const extras = mend.extras.map(({ folder, name }) => join(folder.path, name));
    for (const path of ancestorsOf([...staged.map((file) => file.path), ...mend.flaws.keys(), ...extras])) {
      const folder = this.folders.get(path) ?? find(path);
      if (folder?.entry.kind === 'folder') this.folders.set(path, folder);
    }

    const incoming = [...carried.values(), ...moved.map(({ to }) => to)];
    const places = [...staged, ...incoming].map(({ place }) => place);
    for (const { place } of incoming) this.staging.makeFolder(parentOf(place));
    const needed = new Set([...ancestorsOf([...places, ...this.made]), ...this.made]);
    for (const file of staged) this.unflushed.push(join(this.layout.staged, file.place));
    for (const folder of this.staging.keepFolders(needed)) this.unflushed.push(folder);
    this.unflushed.push(...this.archivist.unflushed);
  }

  /** Made only on demand, since a first copy has the most files and never asks. */
  private get staged(): NonNullable<Preparation['stagedIndex']> {
    return (this.stagedIndex ??= {
      paths: new Set(this.step.staged.map(({ path }) => path)),
      places: new Map(this.step.staged.map(({ place, entry }) => [hashOf(entry), place])),
    });
  }

  private count({ before, after }: Change, destinations: Set<BytePath>): void {
    if (before && after && sameEntry(before.entry, after.entry)) return;
    this.changed = true;
    if ((before ?? after)?.entry.kind === 'folder') return;
    if (after) this.counts[destinations.has(after.path) ? 'moved' : before ? 'changed' : 'added']++;
    else if (before && !this.step.carried.has(before.path)) this.counts.removed++;
  }

  private async prepare({ before, after }: Change): Promise<void> {
    if (after?.entry.kind === 'folder') this.folders.set(after.path, after);
    if (isFile(before) && isFile(after) && before.entry.hash === after.entry.hash) {
      // Only fetching it showed the content to be the same. Placing it would pass the old file off as an edit.
      if (this.staged.paths.has(after.path) && (await this.lookout.intact(before, 'content')))
        disk.unlink(join(this.layout.staged, after.place));
      if (!sameEntry(before.entry, after.entry)) await this.retouch(before, after);
      return;
    }
    if (before?.entry.kind === 'folder' && after) return;
    if (before) await this.clear(before);
    this.make(after);
  }

  private carryFolder({ from, to }: FolderMove): void {
    const { files } = to.entry.tree;
    this.changed = true;
    this.counts.moved += files;
    this.folders.set(to.path, to);
    this.clearances.push({ action: 'carry-folder', place: from.place, to: to.place, files });
  }

  private async clear(item: Located): Promise<void> {
    const { place, entry } = item;
    if (entry.kind === 'folder') return void this.clearances.push({ action: 'remove-folder', place });
    if (entry.kind === 'link') {
      const path = join(this.layout.current, place);
      const stats = this.lookout.lstat(place);
      const ours = stats && isLinkTo(entry.target, path, stats, this.traits);
      return void this.clearances.push(
        ours ? { action: 'drop', place, seen: seenAs(stats) } : { action: 'set-aside', place },
      );
    }
    this.clearances.push(await this.clearanceFor({ ...item, entry }));
  }

  private async clearanceFor(file: LocatedFile): Promise<Clearance> {
    const { path, place } = file;
    const hash = hashOf(file.entry);
    const to = this.step.carried.get(path);
    const retires = !to && !this.step.scratch.covers(path);
    // History files a version under its hash, so what goes in is read first.
    const stats = await this.lookout.intact(file, retires ? 'content' : 'date');
    if (stats) {
      const seen = seenAs(stats);
      if (to) return { action: 'carry', place, seen, hash, to: this.touchFor(to) };
      if (retires && stats.nlink <= 1) {
        this.archivist.makeFolderFor(hash);
        return { action: 'retire', place, seen, hash };
      }
      // Someone has made a hard link to it, through which a version in history could be edited.
      if (!retires || (await this.archivist.copyIn(join(this.layout.current, place), hash)))
        return { action: 'drop', place, seen };
    }
    if (to) this.uncarried++;
    else if (retires && !(await this.rescue(hash))) this.lost.push({ path, hash });
    return { action: 'set-aside', place };
  }

  /** A version that is gone from its place may have just been fetched for another. */
  private async rescue(hash: Hash): Promise<boolean> {
    if (hash === EMPTY_HASH || hasVersion(this.layout, hash)) return true;
    const twin = this.staged.places.get(hash);
    return twin !== undefined && this.archivist.copyIn(join(this.layout.staged, twin), hash);
  }

  /** Stages a link or a folder. */
  private make(item: Located | undefined): void {
    if (!item || item.entry.kind === 'file' || this.made.has(item.place)) return;
    this.made.add(item.place);
    if (item.entry.kind === 'folder') return this.staging.makeFolder(item.place);
    const path = this.staging.pathFor(item.place);
    makeLink(item.entry.target, path, this.traits);
    disk.setTime(path, item.entry.mtime);
    this.unflushed.push(path);
  }

  private async retouch(before: LocatedFile, after: LocatedFile): Promise<void> {
    const stats = await this.lookout.intact(before, 'date');
    if (stats) this.fileTouches.push({ ...this.touchFor(after), seen: seenAs(stats) });
  }

  private touchFor({ place, entry }: Located): Touch {
    return { place, mode: this.traits.modes ? mirrorMode(entry) : null, mtime: String(entry.mtime) };
  }
}
