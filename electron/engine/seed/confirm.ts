// Finds, for files of the server, files of the seed with the same SHA-256.
import { chunks } from '../collections.ts';
import { type Hash, hashOfHashes } from '../hash.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import type { Computer, Remote } from '../remote/remote.ts';
import type { Order } from '../transfer/fetcher.ts';
import type { Kinship, Relative } from './kin.ts';

const GROUP_FILES = 64;
/** A bound on memory. */
const MAX_SPARES = 200_000;

export interface Read extends Relative {
  hash: Hash;
  /** Where it was read, and its change time then. */
  path: Relative['place'];
  changedAt: number;
}

export class Confirmer {
  /** Seed files that were read, and are not what the server has at their paths. */
  private readonly spares = new Map<Hash, Read>();
  private readonly sizesRead = new Set<number>();

  constructor(
    private readonly remote: Remote,
    private readonly computer: Computer,
    private readonly kinship: Kinship,
    private readonly read: (relative: Relative) => Promise<Read | undefined>,
  ) {}

  async confirm(orders: Order[]): Promise<Map<Order, Read>> {
    const { kinship, spares } = this;
    const relatives = ({ file }: Order): Relative[] =>
      kinship.relativesOf(file).filter(({ size }) => size === file.entry.size);
    const guesses = orders.flatMap((order) =>
      relatives(order)
        .slice(0, 1)
        .map((guess) => ({ order, guess })),
    );
    const groups = [...chunks(guesses, GROUP_FILES)];
    const reads = new Map<Order, Read>();
    // Both ends hash at once.
    const [answers] = await Promise.all([
      groups.length > 0
        ? this.computer.hashGroups(groups.map((group) => group.map(({ order }) => order.file)))
        : [],
      (async () => {
        for (const { order, guess } of guesses) {
          const read = await this.read(guess);
          if (read) reads.set(order, read);
        }
      })(),
    ]);
    const confirmed = new Map<Order, Read>();
    groups.forEach((group, index) => {
      const ours = group.flatMap(({ order }) => reads.get(order) ?? []);
      if (ours.length < group.length || hashOfHashes(ours.map(({ hash }) => hash)) !== answers[index]) return;
      group.forEach(({ order }, at) => confirmed.set(order, ours[at] as Read));
    });

    const doubtful = orders.filter(
      (order) => !confirmed.has(order) && (reads.has(order) || kinship.strays.has(order.file.entry.size)),
    );
    const hashes: Hashes = new Map();
    await askHashes(
      this.remote,
      doubtful.map(({ file }) => file),
      hashes,
    );
    for (const order of doubtful) {
      const read = reads.get(order);
      if (read && read.hash === hashes.get(order.file.path)) confirmed.set(order, read);
      else if (read) this.spare(read, order);
    }
    for (const order of doubtful) {
      const hash = hashes.get(order.file.path);
      if (hash === undefined || confirmed.has(order)) continue;
      for (const relative of relatives(order).slice(1)) this.spare(await this.read(relative), order);
      await this.readStrays(order);
      const spare = spares.get(hash);
      if (spare) confirmed.set(order, spare);
    }
    return confirmed;
  }

  private async readStrays(order: Order): Promise<void> {
    const { size } = order.file.entry;
    if (this.sizesRead.has(size)) return;
    this.sizesRead.add(size);
    for (const stray of this.kinship.strays.get(size) ?? []) this.spare(await this.read(stray), order);
  }

  /** `order` has been tried against it, and gives up any claim on it. */
  private spare(read: Read | undefined, order: Order): void {
    if (!read || this.spares.size >= MAX_SPARES) return;
    if (read.promisedTo === order.file.path) read.promisedTo = undefined;
    this.spares.set(read.hash, read);
  }
}
