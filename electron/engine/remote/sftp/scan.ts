import type { Meter } from '../../meter.ts';
import { NO_TREE } from '../../tree/codec.ts';
import { type Entry, type FolderEntry, NANOSECONDS, type TreeRef, wholeSeconds } from '../../tree/entry.ts';
import { byName, type BytePath, fromBuffer, join, ROOT, toBuffer } from '../../tree/names.ts';
import { fitsLocally, ListingGate, treeOf } from '../listing.ts';
import { MAX_DEPTH, MAX_SPECIALS, type Miss, type Scan, type ScanRequest } from '../remote.ts';
import { type Attributes, type SftpClient, SftpError } from './client.ts';

const FOLDERS_AT_ONCE = 64;
const KINDS: Record<number, Entry['kind']> = { 0o100000: 'file', 0o040000: 'folder', 0o120000: 'link' };

export function kindOf(attributes: Attributes): Entry['kind'] | undefined {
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
    this.gate.check(path, entries);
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
    await Promise.all(entries.filter((entry) => entry.kind === 'folder').map(descend));
    return this.gate.write(
      entries.filter((entry) => !vanished.has(entry)),
      known,
    );
  }

  private async entriesOf(folder: BytePath, depth: number): Promise<Entry[]> {
    const entries: Entry[] = [];
    const links: Promise<unknown>[] = [];
    for (const listed of await this.client.list(this.absolute(folder))) {
      const name = fromBuffer(listed.name);
      const path = join(folder, name);
      const entry = toEntry(name, listed.attributes);
      if (this.request.excludes.matches(path, entry?.kind === 'folder')) continue;
      if (depth > MAX_DEPTH || !fitsLocally(path, name, this.request.maxPathBytes)) {
        this.found.unread.push({ path, cause: 'too-deep' });
      } else if (!entry) {
        if (this.found.specials.length < MAX_SPECIALS) this.found.specials.push(path);
      } else if (entry.kind === 'link') {
        const add = (target: Buffer): unknown => entries.push({ ...entry, target: fromBuffer(target) });
        links.push(
          this.client.readlink(this.absolute(path)).then(add, (error: unknown) => this.missed(path, error)),
        );
      } else {
        entries.push(entry);
        if (entry.kind === 'file') this.meter.add(1, 0);
      }
      if (listed.owner) this.found.users[listed.attributes.uid] = listed.owner;
      if (listed.group) this.found.groups[listed.attributes.gid] = listed.group;
    }
    await Promise.all(links);
    return entries.sort(byName);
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
      return await work();
    } finally {
      const next = this.waiting.pop();
      if (next) next();
      else this.listing--;
    }
  }
}
