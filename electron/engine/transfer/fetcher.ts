// Gets files into staging with their content confirmed, from this disk where it can and the server where it must.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Unread } from '#shared/reports.ts';
import { gapsIn } from '../delta/blocks.ts';
import { Matcher, MIN_DELTA_BYTES } from '../delta/matcher.ts';
import { disk } from '../disk/disk.ts';

import { hashContent, hashFile, tryContent } from '../disk/source.ts';
import { type Hash, hashOfHashes } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import type { Local } from '../plan/library.ts';
import { type Delivery, protocolError, type Remote } from '../remote/remote.ts';
import { copyChecked, fileOpener, localOpeners } from '../store/contents.ts';
import type { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { FileEntry, LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { Assembly } from './assembly.ts';
import { type Delta, matchAll } from './rounds.ts';

const MAX_LOOKS = 3;
const PAUSE_MS = 250;

export interface Order {
  /** As the server has it. */
  file: LocatedFile;
  /** The content that it must have, where that is known. */
  hash?: Hash | undefined;
  /** Local content that is the same, or failing that, similar. */
  basis?: Local | undefined;
  /** Only local content will do: the server's file is not there, or not to be read. */
  offline?: boolean;
  /** Take the server's content even if it is not `hash`. */
  lenient?: boolean;
}

/** The entry of what was staged, or why nothing was. */
export type Outcome = FileEntry | 'vanished' | Unread['cause'];

interface Attempt {
  order: Order;
  file: LocatedFile;
  hash: Hash | undefined;
  /** How often it changed while being read, and how often it came out wrong. */
  looks: number;
  mismatches: number;
}

export class Fetcher {
  constructor(
    private readonly store: Store,
    private readonly staging: Staging,
    private readonly remote: Remote,
    private readonly meter: Meter,
  ) {}

  async stage(orders: Order[]): Promise<Map<Order, Outcome>> {
    const outcomes = new Map<Order, Outcome>();
    let attempts: Attempt[] = [];
    for (const order of orders) {
      const { file, hash } = order;
      if (hash !== undefined && (await this.copyLocally(order, hash)))
        outcomes.set(order, this.seal(file, hash));
      else if (order.offline) outcomes.set(order, 'unreadable');
      else attempts.push({ order, file, hash: order.lenient ? undefined : hash, looks: 1, mismatches: 0 });
    }
    while (attempts.length > 0) attempts = await this.fetch(attempts, outcomes);
    return outcomes;
  }

  private async copyLocally({ file, basis }: Order, hash: Hash): Promise<boolean> {
    const openers = localOpeners(
      this.store.layout,
      hash,
      basis?.hash === hash ? basis.place : undefined,
      this.meter,
    );
    const leftover = this.staging.leftover(file.place);
    const path = this.staging.pathFor(file.place);
    this.meter.current = file.path;
    if (leftover?.size === file.entry.size && (await hashFile(leftover.path, this.meter)) === hash)
      disk.rename(leftover.path, path);
    else if (!(await copyChecked(openers, hash, path))) return false;
    this.meter.add(1, file.entry.size);
    return true;
  }

  /** Returns the attempts that are to be made again. */
  private async fetch(attempts: Attempt[], outcomes: Map<Order, Outcome>): Promise<Attempt[]> {
    const assemblies = await this.prepare(attempts);
    const delivery = await this.remote
      .read(assemblies, { prove: true })
      .finally(() => assemblies.forEach((assembly) => assembly.close()));
    const wrong = await this.disproved(delivery);
    const again: Attempt[] = [];
    const changed: Attempt[] = [];
    attempts.forEach((attempt, index) => {
      const assembly = assemblies[index] as Assembly;
      const miss = delivery.misses.get(assembly) ?? wrong.get(assembly);
      const { order, file } = attempt;
      if (!miss && assembly.hash && (attempt.hash ?? assembly.hash) === assembly.hash) {
        return void outcomes.set(order, this.seal(file, assembly.hash));
      }
      this.staging.withdraw(file.place);
      if (miss === 'mismatch' && attempt.mismatches >= 2)
        throw protocolError('a file that does not match its own hash');
      if (miss === 'mismatch') again.push({ ...attempt, mismatches: attempt.mismatches + 1 });
      else if (miss !== 'changed') outcomes.set(order, miss ?? 'rotted');
      else if (attempt.looks >= MAX_LOOKS) outcomes.set(order, 'changing');
      else changed.push(attempt);
    });
    return [...again, ...(await this.lookAgain(changed, outcomes))];
  }

  private async lookAgain(changed: Attempt[], outcomes: Map<Order, Outcome>): Promise<Attempt[]> {
    if (changed.length === 0) return [];
    await sleep(PAUSE_MS * (changed[0]?.looks ?? 1));
    const entries = await this.remote.refresh(changed.map(({ file }) => file));
    return changed.flatMap((attempt, index) => {
      const entry = entries[index] ?? 'vanished';
      if (typeof entry === 'object')
        return [{ ...attempt, file: { ...attempt.file, entry }, hash: undefined, looks: attempt.looks + 1 }];
      outcomes.set(attempt.order, entry === 'changed' ? 'changing' : entry);
      return [];
    });
  }

  private async prepare(attempts: Attempt[]): Promise<Assembly[]> {
    const plans = [];
    for (const attempt of attempts)
      plans.push({ file: attempt.file, ...(await this.startingPoint(attempt)) });
    if (this.remote.computer)
      await matchAll(
        this.remote.computer,
        plans.flatMap(({ delta }) => delta ?? []),
      );
    return plans.map(({ file, kept, delta }) => {
      const recipe = {
        file,
        kept,
        path: this.staging.pathFor(file.place),
        copies: delta?.matcher.copies ?? [],
        ranges: delta?.matcher.gaps ?? gapsIn({ start: kept, end: file.entry.size }, []),
        openBasis: () => delta?.openBasis(),
        onReceipt: this.remote.computer ? undefined : this.staging.addReceipt.bind(this.staging, file),
      };
      return new Assembly(recipe, this.meter);
    });
  }

  /**
   * A first attempt takes what an earlier run left as the start of the file. A second takes the first for its
   * basis, being mostly right. The third takes nothing on trust.
   */
  private async startingPoint({
    order,
    file,
    looks,
    mismatches,
  }: Attempt): Promise<{ kept: number; delta?: Delta }> {
    const { size } = file.entry;
    const leftover = this.staging.leftover(file.place);
    const first = looks === 1 && mismatches === 0;
    let kept = 0;
    if (leftover && first && leftover.size <= size) {
      kept = this.remote.computer ? leftover.size : await this.receiptedLength(file, leftover.path);
      if (kept > 0) disk.rename(leftover.path, this.staging.pathFor(file.place));
    }
    if (!this.remote.computer || mismatches >= 2 || size - kept < MIN_DELTA_BYTES) return { kept };
    const { basis } = order;
    const useLeftover = leftover && kept === 0 && (!basis || (mismatches > 0 && leftover.size === size));
    const openers = useLeftover
      ? [fileOpener(leftover.path, this.meter)]
      : basis
        ? localOpeners(this.store.layout, basis.hash, basis.place, this.meter)
        : [];
    for (const openBasis of openers) {
      const basisSize = (await tryContent(openBasis, (content) => Promise.resolve(content.size))) ?? 0;
      if (basisSize < MIN_DELTA_BYTES) continue;
      return {
        kept,
        delta: {
          file,
          openBasis,
          matcher: new Matcher({ start: kept, end: size }, basisSize, mismatches > 0),
        },
      };
    }
    return { kept };
  }

  private async receiptedLength(file: LocatedFile, path: BytePath): Promise<number> {
    const receipt = this.staging.receiptFor(file);
    if (!receipt) return 0;
    const hash = await tryContent(fileOpener(path, this.meter), (content) =>
      hashContent(content, receipt.length),
    );
    return hash === receipt.hash ? receipt.length : 0;
  }

  /** One proof covers many files. Where it fails, their own hashes say which of them are wrong. */
  private async disproved({ proofs }: Delivery): Promise<Map<Assembly, 'mismatch' | 'changed'>> {
    const suspects = proofs.flatMap(({ wants, hash }) => {
      const assemblies = wants as Assembly[];
      return hashOfHashes(assemblies.map((assembly) => assembly.hash ?? '')) === hash ? [] : assemblies;
    });
    const hashes: Hashes = new Map();
    await askHashes(
      this.remote,
      suspects.map(({ file }) => file),
      hashes,
    );
    const wrong = suspects.filter(({ file, hash }) => hashes.get(file.path) !== hash);
    return new Map(
      wrong.map((assembly) => [assembly, hashes.has(assembly.file.path) ? 'mismatch' : 'changed']),
    );
  }

  private seal(file: LocatedFile, hash: Hash): FileEntry {
    this.staging.seal(file, this.store.traits);
    return { ...file.entry, hash };
  }
}
