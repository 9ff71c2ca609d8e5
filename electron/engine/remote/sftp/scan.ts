import { inParallel } from '../../collections.ts';
import type { Meter } from '../../meter.ts';
import { NO_TREE } from '../../tree/codec.ts';
import {
  type Entry,
  type FolderEntry,
  type LinkEntry,
  NANOSECONDS,
  type TreeRef,
  wholeSeconds,
} from '../../tree/entry.ts';
import { byName, type BytePath, fromBuffer, join, ROOT, toBuffer } from '../../tree/names.ts';
import { fitsLocally, ListingGate, tooManyUnread, treeOf } from '../listing.ts';
import { mindMemory } from '../memory.ts';
import {
  MAX_DEPTH,
  MAX_NAME_BYTES,
  MAX_SPECIALS,
  MAX_UNREAD,
  type Miss,
  type Scan,
  type ScanRequest,
} from '../remote.ts';
import { type Attributes, type SftpClient, SftpError } from './client.ts';

const FOLDERS_AT_ONCE = 64;
const LINKS_AT_ONCE = 256;
/** OpenSSH silently leaves out a name whose path passes 4,095 bytes, so a deeper folder may not list in full. */
const MAX_FOLDER_PATH_BYTES = 4095 - 1 - MAX_NAME_BYTES;
const KINDS: Record<number, Entry['kind']> = { 0o100000: 'file', 0o040000: 'folder', 0o120000: 'link' };

function kindOf(attributes: Attributes): Entry['kind'] | undefined {
  return KINDS[attributes.mode & 0o170000];
}

export function toEntry(name: BytePath, attributes: Attributes): Entry | undefined {
  const { size, mode, uid, gid, mtime } = attributes;
  const common = { name, mode: mode & 0o7777, uid, gid, mtime: BigInt(mtime) * NANOSECONDS };
  switch (kindOf(attributes)) {
    case 'file':
      return { kind: 'file', ...common, size, linkGroup: 0, stamp: 0, hash: undefined };
    case 'folder':
      return { kind: 'folder', ...common, tree: NO_TREE };
    case 'link':
      return { kind: 'link', ...common, mode: 0o777, target: ROOT };
    default:
      return undefined;
  }
}

/** Turns a refusal into the reason for it. A lost session is still thrown. */
export function toMiss(error: unknown): Miss {
  if (!(error instanceof SftpError)) throw error;
  return error.status === 'no-such-file' ? 'vanished' : 'unreadable';
}

/** SFTP carries only the low 32 bits of the seconds. */
export function sameSecond(a: bigint, b: bigint): boolean {
  return BigInt.asUintN(32, wholeSeconds(a) - wholeSeconds(b)) === 0n;
}

/** Keeps what a scan through the helper knew and SFTP cannot see, so that changing transport copies nothing. */
function inherit(entry: Entry, old: Entry | undefined): void {
  if (old?.kind !== entry.kind || !sameSecond(old.mtime, entry.mtime)) return;
  entry.mtime = old.mtime;
  if (entry.kind !== 'file' || old.kind !== 'file' || entry.size !== old.size) return;
  entry.stamp = old.stamp;
  entry.linkGroup = old.linkGroup;
}

export class SftpScan {
  private readonly gate: ListingGate;
  private readonly found: Pick<Scan, 'users' | 'groups' | 'unread' | 'specials'> = {
    users: {},
    groups: {},
    unread: [],
    specials: [],
  };
  private listing = 0;
  /** Ends every branch of the walk, not only the one that met it. */
  private failure: Error | undefined;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly client: SftpClient,
    private readonly rootPath: BytePath,
    private readonly request: ScanRequest,
    private readonly meter: Meter,
  ) {
    this.gate = new ListingGate(request);
  }

  async run(root: FolderEntry): Promise<Scan> {
    const { known } = this.request;
    inherit(root, known);
    root.tree = await this.folder(ROOT, known.tree, 1);
    return {
      ...this.found,
      root,
      rootPath: this.rootPath,
      clock: undefined,
      volumes: undefined,
      holes: undefined,
    };
  }

  private async folder(path: BytePath, knownTree: TreeRef | undefined, depth: number): Promise<TreeRef> {
    const entries = await this.inTurn(() => this.entriesOf(path, depth));
    const known = this.gate.entriesOf(knownTree);
    for (const entry of entries) inherit(entry, known.get(entry.name));
    const vanished = new Set<Entry>();
    const descend = async (entry: FolderEntry): Promise<void> => {
      const inner = join(path, entry.name);
      entry.tree = await this.folder(inner, treeOf(known.get(entry.name)), depth + 1).catch(
        (error: unknown) => {
          if (this.missed(inner, error) === 'vanished') vanished.add(entry);
          return this.request.trees.write([]);
        },
      );
    };
    const folders = entries.filter((entry) => entry.kind === 'folder');
    await inParallel(folders, Math.min(folders.length, FOLDERS_AT_ONCE), descend);
    return this.gate.write(
      entries.filter((entry) => !vanished.has(entry)),
      known,
    );
  }

  private async entriesOf(folder: BytePath, depth: number): Promise<Entry[]> {
    const entries: Entry[] = [];
    const links: LinkEntry[] = [];
    for (const listed of await this.client.list(this.absolute(folder))) {
      const name = fromBuffer(listed.name);
      const path = join(folder, name);
      const entry = toEntry(name, listed.attributes);
      if (this.request.excludes.matches(path, entry?.kind === 'folder')) continue;
      const unlistable =
        entry?.kind === 'folder' && this.rootPath.length + 1 + path.length > MAX_FOLDER_PATH_BYTES;
      if (depth > MAX_DEPTH || unlistable || !fitsLocally(path, name, this.request.maxPathBytes)) {
        this.found.unread.push({ path, cause: 'too-deep' });
      } else if (!entry) {
        if (this.found.specials.length < MAX_SPECIALS) this.found.specials.push(path);
      } else if (entry.kind === 'link') {
        links.push(entry);
      } else {
        entries.push(entry);
        if (entry.kind === 'file') this.meter.add(1, 0);
      }
      if (listed.owner) this.found.users[listed.attributes.uid] = listed.owner;
      if (listed.group) this.found.groups[listed.attributes.gid] = listed.group;
    }
    await inParallel(links, Math.min(links.length, LINKS_AT_ONCE), async (link) => {
      const path = join(folder, link.name);
      const target = await this.client
        .readlink(this.absolute(path))
        .catch((error: unknown) => void this.missed(path, error));
      if (!target) return;
      mindMemory(target.length >> 8);
      entries.push({ ...link, target: fromBuffer(target) });
    });
    if (this.found.unread.length > MAX_UNREAD) throw tooManyUnread();
    this.gate.check(folder, entries.sort(byName));
    return entries;
  }

  private missed(path: BytePath, error: unknown): Miss {
    const miss = toMiss(error);
    if (miss === 'unreadable') this.found.unread.push({ path, cause: miss });
    return miss;
  }

  private absolute(path: BytePath): Buffer {
    return toBuffer(join(this.rootPath, path));
  }

  /** The newest waiter goes first, which keeps the walk deep and so keeps few listings in memory. */
  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.listing < FOLDERS_AT_ONCE) this.listing++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      if (this.failure) throw this.failure;
      return await work();
    } catch (error) {
      if (!(error instanceof SftpError)) this.failure ??= error as Error;
      throw error;
    } finally {
      const next = this.waiting.pop();
      if (next) next();
      else this.listing--;
    }
  }
}
