// Nobody thinks to keep a bad restore as it first was, so each held sync records how it found the server.
import { isDeepStrictEqual } from 'node:util';
import { toFailure } from '#shared/errors.ts';
import type { Hold } from '#shared/guard.ts';
import type { Meter } from '../meter.ts';
import type { Prospect } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import type { SavedListing } from '../store/saved-listing.ts';
import type { Store } from '../store/store.ts';
import { decodeTree } from '../tree/codec.ts';
import type { Entry } from '../tree/entry.ts';
import {
  baseHeaders,
  baseId,
  baseNumbers,
  type Listing,
  listingOf,
  loadListing,
  readerOf,
  saveListing,
} from './chain.ts';
import { arrivalsBetween, changesBetween } from './changes.ts';
import { scoreAfter } from './choice.ts';
import { hashedTree, recalling } from './hashes.ts';
import { thinBases } from './thinning.ts';

const withoutHash = (entry: Entry): Entry => (entry.kind === 'file' ? { ...entry, hash: undefined } : entry);

export class BaseRecorder {
  /** The newest listing of the hold that this sync found, if that can be read. */
  private readonly last: Listing | undefined;

  constructor(
    private readonly store: Store,
    private readonly meter: Meter,
  ) {
    const { hold } = store.state;
    try {
      const newest = hold ? baseHeaders(store.layout).at(-1) : undefined;
      this.last = newest?.heldSince === hold?.since ? loadListing(store.layout, newest) : undefined;
    } catch {
      // It only saves work. Recording meets the same fault, and reports it.
    }
  }

  /** What a scan may start from. In a scan, a hash means that the copy has the content, so it has none. */
  get lastSeen(): SavedListing | undefined {
    const { last } = this;
    if (!last) return undefined;
    const read: SavedListing['read'] = ({ id }) => {
      const body = last.folders.get(id);
      return body && decodeTree(body).map(withoutHash);
    };
    return { root: last.root, clock: last.header.clock, read };
  }

  recalling(remote: Remote): Remote {
    return recalling(remote, this.last);
  }

  /** `hold` is stored already, and nothing here may hide it, so this never rejects: the hold tells of a failure. */
  async record(hold: Hold, seen: Prospect, remote: Remote, takenAt: string): Promise<Hold> {
    const noted = { ...hold };
    try {
      this.meter.begin('recording');
      noted.base = await this.save(hold.since, seen, remote, takenAt);
    } catch (error) {
      noted.baseFault = toFailure(error).message;
    }
    try {
      this.store.update({ hold: noted });
      thinBases(this.store.layout);
    } catch {
      // The hold stands as it was stored, and the next held sync thins the listings.
    }
    return noted;
  }

  /** Resolves with the id of the listing that shows the server as it is. */
  private async save(heldSince: string, seen: Prospect, remote: Remote, takenAt: string): Promise<string> {
    const { layout } = this.store;
    const { scan, head: copy } = seen;
    const last = this.last?.header.heldSince === heldSince ? this.last : undefined;
    const { trees: drafts, root, unhashed } = await hashedTree(seen, remote, last, this.meter);
    const older = last?.root ?? copy;
    const { clock, users, groups } = scan;
    const { files, bytes } = root.tree;
    const found = {
      hashed: remote.computer !== undefined,
      unread: [...scan.unread.map(({ path }) => path), ...unhashed].sort(),
    };
    const trees = readerOf([last], drafts);
    const { changes, isSame } = changesBetween(trees, older, root);

    if (
      last &&
      isSame &&
      isDeepStrictEqual(found, { hashed: last.header.hashed, unread: last.header.unread })
    ) {
      // Only stamps or the dates of folders moved. Left as they were, they would cost their bytes at every sync.
      if (root.tree.id !== last.root.tree.id) {
        const before = loadListing(layout, baseHeaders(layout).at(-2));
        saveListing(layout, listingOf({ ...last.header, clock }, root, trees), before);
      }
      return baseId(last.header);
    }
    const score = scoreAfter(
      last?.header.score ?? 0,
      arrivalsBetween(trees, older, root, { copy, heldSince }),
    );
    const number = (baseNumbers(layout).at(-1) ?? 0) + 1;
    const header = {
      number,
      takenAt,
      heldSince,
      clock,
      files,
      bytes,
      changes,
      score,
      users,
      groups,
      ...found,
    };
    saveListing(layout, listingOf(header, root, trees), last);
    return baseId(header);
  }
}
