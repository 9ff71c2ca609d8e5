// The listing of many small files is a good share of their cost, so an interrupted sync does not pay for it twice.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Meter } from '../meter.ts';
import { ListingGate, treeOf } from '../remote/listing.ts';
import type { Remote, Scan, ScanRequest } from '../remote/remote.ts';
import type { Layout } from '../store/layout.ts';
import { readListing, type SavedListing, writeListing } from '../store/saved-listing.ts';
import type { Entry, FolderEntry, TreeRef } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';

/** A listing that cost less is not worth a write. */
const WORTH_KEEPING_BYTES = 8 << 10;

/** An earlier listing, given the hashes of what has landed since. A folder that cannot be read is taken as landed. */
function onTopOfCopy(
  root: FolderEntry,
  read: (tree: TreeRef) => Entry[] | undefined,
  request: ScanRequest,
): FolderEntry {
  const gate = new ListingGate(request);
  function merge(listed: TreeRef, landed: TreeRef | undefined): TreeRef {
    const entries = listed.stamp === landed?.stamp ? undefined : read(listed);
    if (!entries) return landed ?? request.trees.write([]);
    const known = gate.entriesOf(landed);
    for (const entry of entries)
      if (entry.kind === 'folder') entry.tree = merge(entry.tree, treeOf(known.get(entry.name)));
    return gate.write(entries, known);
  }
  return { ...root, tree: merge(root.tree, request.known.tree) };
}

export class ListingMemory {
  /** When the scan that was last returned began. */
  takenAt = '';
  private held: { scan: Scan; trees: TreeReader } | undefined;
  private isReused = false;

  /**
   * `isRemade`: a command makes the source anew for each connection, so no listing of it lasts. `recorded` is how a
   * held mirror last saw the server.
   */
  constructor(
    private readonly layout: Layout,
    private readonly meter: Meter,
    private readonly isRemade: boolean,
    private readonly recorded?: SavedListing,
  ) {}

  /** Stands in for `remote` in a scan that begins at `now`. */
  scanner(remote: Remote, now: string): Pick<Remote, 'scan'> {
    const scan = (request: ScanRequest): Promise<Scan> => {
      this.isReused = !remote.computer && this.held !== undefined;
      if (!this.isReused) this.takenAt = now;
      return remote.computer ? this.confirmSaved(remote, request) : this.reuseHeld(remote, request);
    };
    return { scan };
  }

  /** A server that restarted may have come back without a disk, and only a new listing shows that to the guard. */
  fileVanished(): void {
    if (!this.isReused) return;
    this.held = undefined;
    throw new LifeboatError('connection-lost', 'The tree changed while the link was down; sync again.');
  }

  /** The helper's digests prove a listing or correct it, so one from any earlier run will do. */
  private async confirmSaved(remote: Remote, request: ScanRequest): Promise<Scan> {
    const { layout, meter } = this;
    this.held = undefined;
    const before = meter.wireBytes();
    const scan = await remote.scan({ ...request, ...this.saved(request) });
    try {
      if (meter.wireBytes() - before >= WORTH_KEEPING_BYTES) writeListing(layout, scan, request);
    } catch (error) {
      // It only saves bytes. If the disk is at fault, the sync will meet that too.
      if (!hasCode(error, 'disk-full', 'disk-error')) throw error;
    }
    return scan;
  }

  private saved(request: ScanRequest): Partial<ScanRequest> {
    const saved = readListing(this.layout) ?? this.recorded;
    return saved ? { known: onTopOfCopy(saved.root, saved.read, request), since: saved.clock } : {};
  }

  /** SFTP can prove nothing, so a listing serves only the run that made it, whose age it sets. */
  private async reuseHeld(remote: Remote, request: ScanRequest): Promise<Scan> {
    const { held } = this;
    if (!held) {
      const scan = await remote.scan(request);
      if (!this.isRemade) this.held = { scan, trees: request.trees };
      return scan;
    }
    await remote.check();
    return { ...held.scan, root: onTopOfCopy(held.scan.root, (tree) => held.trees.read(tree), request) };
  }
}
