// Gets files into staging with their content confirmed, from this disk where it can and the server where it must.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Unread } from '#shared/reports.ts';
import { inParallel } from '../collections.ts';
import { gapsIn } from '../delta/blocks.ts';
import { disk } from '../disk/disk.ts';
import { hashFile } from '../disk/source.ts';
import { type Hash, hashOfHashes } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import type { Local } from '../plan/library.ts';
import { type Delivery, protocolError, type Remote } from '../remote/remote.ts';
import { copyChecked, localOpeners } from '../store/contents.ts';
import type { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { FileEntry, LocatedFile } from '../tree/entry.ts';
import { join } from '../tree/names.ts';
import { Assembly } from './assembly.ts';
import { matchAll } from './rounds.ts';
import { Starter, type Tries } from './start.ts';

const MAX_LOOKS = 3;
const PAUSE_MS = 250;
const READ_AHEAD_BYTES = 16 << 20;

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

interface Attempt extends Tries {
  order: Order;
  file: LocatedFile;
  hash: Hash | undefined;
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
      const known = hash ?? (this.remote.computer ? undefined : this.staging.confirmedHash(file));
      if (known !== undefined && (await this.copyLocally(order, known)))
        outcomes.set(order, this.seal(file, known));
      else if (order.offline) outcomes.set(order, 'unreadable');
      else attempts.push({ order, file, hash: order.lenient ? undefined : hash, looks: 1, mismatches: 0 });
    }
    while (attempts.length > 0) attempts = await this.fetch(attempts, outcomes);
    if (!this.remote.computer) await this.secondOpinion(outcomes);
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

  /** SFTP gives one error for a file that cannot be read and for one whose place a folder has taken. */
  private async secondOpinion(outcomes: Map<Order, Outcome>): Promise<void> {
    const unread = [...outcomes.keys()].filter(
      (order) => !order.offline && outcomes.get(order) === 'unreadable',
    );
    const entries = await this.remote.refresh(unread.map(({ file }) => file));
    for (const [index, order] of unread.entries())
      if (entries[index] === 'vanished') outcomes.set(order, 'vanished');
  }

  private async prepare(attempts: Attempt[]): Promise<Assembly[]> {
    const starter = new Starter(this.store.layout, this.staging, Boolean(this.remote.computer), this.meter);
    const plans = [];
    for (const attempt of attempts)
      plans.push({
        file: attempt.file,
        ...(await starter.start(attempt.file, attempt.order.basis, attempt)),
      });
    const { computer } = this.remote;
    const deltas = plans.flatMap(({ delta }) => delta ?? []);
    // While the server hashes the new versions, this computer has nothing else to do.
    const jobs = computer ? [() => matchAll(computer, deltas), () => this.readOldVersions(attempts)] : [];
    await inParallel(jobs, jobs.length, (job) => job());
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

  private async readOldVersions(attempts: Attempt[]): Promise<void> {
    const { layout, traits } = this.store;
    // A disk that keeps no modes, such as FAT, keeps no change times either.
    for (const { file, order, looks, mismatches } of traits.modes ? attempts : []) {
      const isFirst = looks === 1 && mismatches === 0;
      if (isFirst && order.basis?.place === file.place && order.basis.size >= READ_AHEAD_BYTES)
        await this.staging.readings.readAhead(join(layout.current, file.place), this.meter);
    }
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
