// Where else lost content may be. These are only leads: whatever they yield is checked against its hash.
import { disk } from '../disk/disk.ts';
import { hashFile } from '../disk/source.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import { asLocal } from '../plan/library.ts';
import type { Sighting } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import type { Layout } from '../store/layout.ts';
import type { Survey } from '../store/survey.ts';
import type { Order } from '../transfer/fetcher.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { leavesIfReadable } from './inspect.ts';

/** The files that lack each content. */
export type Wanted = Map<Hash, LocatedFile[]>;

/** Wanted content that someone moved within `current/`, whether or not it has been set aside since. */
export async function straysIn(
  layout: Layout,
  { extras }: Survey,
  wanted: Wanted,
  meter: Meter,
): Promise<Map<Hash, BytePath>> {
  const sizes = new Set([...wanted.values()].flat().map(({ entry }) => entry.size));
  const tops = extras.map(({ folder, name }) => join(join(layout.current, folder.place), name));
  const strays = new Map<Hash, BytePath>();
  for (const top of [...tops, layout.setAside]) {
    const stats = disk.lstat(top);
    for (const { path, size } of stats?.isFile() ? [{ path: '', size: stats.size }] : leavesIfReadable(top)) {
      const hash = sizes.has(size) ? await hashFile(join(top, path), meter) : undefined;
      if (hash && wanted.has(hash)) strays.set(hash, join(top, path));
    }
  }
  return strays;
}

/** What makes a file on the server likely to be a lost one, best first. */
const LIKENESSES: ((file: LocatedFile) => string)[] = [
  ({ path, entry }) => `${entry.size} ${entry.mtime} ${path}`,
  ({ entry }) => `${entry.size} ${entry.mtime} ${entry.name}`,
  ({ path, entry }) => `${entry.size} ${path}`,
  ({ entry }) => `${entry.size} ${entry.mtime}`,
  ({ entry }) => `${entry.size}`,
];

/** At most one file of the server for each content, to be staged under its hash. */
export async function ordersFor(
  wanted: Wanted,
  remote: Remote,
  { trees, scan }: Sighting,
): Promise<Map<Hash, Order>> {
  const orders = new Map<Hash, Order>();
  const hashes: Hashes = new Map();
  // A server that cannot hash has to send each guess, and a size alone is too poor a lead for that.
  for (const likeness of remote.computer ? LIKENESSES : LIKENESSES.slice(0, -1)) {
    const open = [...wanted].filter(([hash]) => !orders.has(hash));
    if (open.length === 0) break;
    const leads = new Map(
      open.flatMap(([hash, files]) => files.map((file) => [likeness(file), hash] as const)),
    );
    const candidates: LocatedFile[] = [];
    for (const file of walkFiles(trees, atRoot(scan.root)))
      if (leads.has(likeness(file)) && !hashes.has(file.path)) candidates.push(file);
    if (remote.computer) await askHashes(remote, candidates, hashes);
    for (const file of candidates) {
      const hash = remote.computer ? hashes.get(file.path) : leads.get(likeness(file));
      const [lost] = (hash && wanted.get(hash)) || [];
      if (hash && lost && !orders.has(hash))
        orders.set(hash, { file: { ...file, place: hash as BytePath }, hash, basis: asLocal(lost) });
    }
  }
  return orders;
}
