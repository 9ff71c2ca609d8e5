// The listings that a held mirror has recorded. Reading them takes no lock and writes nothing.
import { LifeboatError } from '#shared/errors.ts';
import type { BaseInfo } from '#shared/reconcile.ts';
import { loadMirror } from '../mirror/mirror.ts';
import type { Layout } from '../store/layout.ts';
import type { FolderEntry } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { type BaseHeader, baseHeaders, baseId, baseNumbers, loadListing, readerOf } from './chain.ts';
import { suggestedAmong } from './choice.ts';

export interface Base {
  info: BaseInfo;
  trees: TreeReader;
  /** Every file has its hash if `info.hashed`, and none has otherwise. */
  root: FolderEntry;
  users: Record<string, string>;
  /** What could not be listed or hashed. The listing says nothing of these paths, or of what lies beneath them. */
  unread: BytePath[];
}

function infoOf(header: BaseHeader, all: BaseHeader[]): BaseInfo {
  const { takenAt, files, bytes, changes, hashed } = header;
  const suggested = header === suggestedAmong(all, all.at(-1)?.heldSince);
  return { id: baseId(header), takenAt, files, bytes, changes, hashed, suggested };
}

/** Newest first. */
export function listBases(home: string, name: string): BaseInfo[] {
  const all = baseHeaders(loadMirror(home, name).layout);
  return all.map((header) => infoOf(header, all)).reverse();
}

export function readBase(layout: Layout, id: string): Base {
  const all = baseHeaders(layout);
  const header = all.find((candidate) => baseId(candidate) === id);
  // A sync that thins the listings moves folders from one file to the next, and a second reading finds them.
  const listing = loadListing(layout, header) ?? loadListing(layout, header);
  if (header && listing) {
    const { users, unread } = header;
    return { info: infoOf(header, all), trees: readerOf([listing]), root: listing.root, users, unread };
  }
  if (baseNumbers(layout).some((number) => baseId({ number }) === id)) {
    throw new LifeboatError(
      'store-damaged',
      `The recorded listing ${id} is damaged, though the copy does not depend on it; choose another base, or go on with none.`,
    );
  }
  const known = all.length > 0 ? `it has ${all.map(baseId).join(', ')}` : 'only a held mirror records them';
  throw new LifeboatError('not-found', `The mirror has no recorded listing ${id}; ${known}.`);
}
