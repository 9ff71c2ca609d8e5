// Brings a target's files into a folder, each under its hash.
import { chunks } from '../collections.ts';
import { gapsIn } from '../delta/blocks.ts';
import { Matcher, MIN_DELTA_BYTES } from '../delta/matcher.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { hashFile } from '../disk/source.ts';
import { EMPTY_HASH, type Hash, sha256 } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import type { Remote } from '../remote/remote.ts';
import type { Sources } from '../store/sources.ts';
import { Assembly } from '../transfer/assembly.ts';
import { type Delta, matchAll } from '../transfer/rounds.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';

const BATCH_FILES = 2048;

export interface Wish {
  /** As last scanned. With a hash, only that content will do. */
  file: LocatedFile;
  /** The mirror's version of it. */
  like?: LocatedFile | undefined;
}

export class Fetch {
  /** Of the files that are in the folder now, checked but not yet flushed. */
  readonly saved: Hashes = new Map();
  private readonly sound = new Set<Hash>();

  constructor(
    private readonly folder: BytePath,
    private readonly remote: Remote,
    private readonly sources: Sources,
    private readonly meter: Meter,
  ) {}

  async all(wishes: Wish[]): Promise<void> {
    for (const batch of chunks(wishes, BATCH_FILES)) {
      const lacking: Wish[] = [];
      for (const wish of await this.withHashes(batch)) if (!(await this.copy(wish.file))) lacking.push(wish);
      const spoilt = await this.download(lacking, true);
      await this.download(spoilt, false);
    }
  }

  /** Where the target can hash, a file that it will not is left out. */
  private async withHashes(wishes: Wish[]): Promise<Wish[]> {
    const hashes: Hashes = new Map();
    const unknown = wishes.map(({ file }) => file).filter(({ entry }) => !entry.hash && entry.size > 0);
    if (this.remote.computer) await askHashes(this.remote, unknown, hashes);
    return wishes.flatMap(({ file, like }) => {
      const hash = file.entry.size === 0 ? EMPTY_HASH : (file.entry.hash ?? hashes.get(file.path));
      return hash || !this.remote.computer ? { file: { ...file, entry: { ...file.entry, hash } }, like } : [];
    });
  }

  /** From an earlier attempt, or from wherever the mirror has that content. */
  private async copy(file: LocatedFile): Promise<boolean> {
    const { hash, size } = file.entry;
    if (!hash) return false;
    if (!this.sound.has(hash) && (await hashFile(join(this.folder, hash), this.meter)) !== hash) {
      const draft = join(this.folder, 'copy.new');
      removeAll(draft);
      if (!(await this.sources.copy(file, draft))) return false;
      disk.rename(draft, join(this.folder, hash));
    }
    this.sound.add(hash);
    this.saved.set(file.path, hash);
    this.meter.add(1, size);
    return true;
  }

  /** Returns those that came out wrong. With `thrifty` it builds on what is here, which a hash must then confirm. */
  private async download(wishes: Wish[], thrifty: boolean): Promise<Wish[]> {
    if (wishes.length === 0) return [];
    const { remote, meter } = this;
    const plans = wishes.map((wish) => this.plan(wish, thrifty && remote.computer !== undefined));
    const deltas = plans.flatMap(({ delta }) => delta ?? []);
    if (remote.computer) await matchAll(remote.computer, deltas);
    const jobs = plans.map(({ wish, path, kept, delta }) => {
      const { file } = wish;
      const ranges = delta?.matcher.gaps ?? gapsIn({ start: kept, end: file.entry.size }, []);
      const recipe = { file, path, kept, ranges, copies: delta?.matcher.copies ?? [], onReceipt: undefined };
      return {
        wish,
        path,
        assembly: new Assembly({ ...recipe, openBasis: () => delta?.openBasis() }, meter),
      };
    });
    const assemblies = jobs.map(({ assembly }) => assembly);
    const { misses } = await remote
      .read(assemblies, { prove: false })
      .finally(() => assemblies.forEach((assembly) => assembly.close()));
    const spoilt: Wish[] = [];
    for (const { wish, path, assembly } of jobs) {
      const hash = misses.has(assembly) ? undefined : assembly.hash;
      if (hash && hash === (wish.file.entry.hash ?? hash)) {
        disk.rename(path, join(this.folder, hash));
        this.saved.set(wish.file.path, hash);
        continue;
      }
      removeAll(path);
      if (hash) spoilt.push(wish);
    }
    return spoilt;
  }

  private plan(wish: Wish, thrifty: boolean): { wish: Wish; path: BytePath; kept: number; delta?: Delta } {
    const { file, like } = wish;
    const { size } = file.entry;
    const path = join(this.folder, `${sha256(file.path).slice(0, 32)}.new`);
    const left = thrifty ? (disk.lstat(path)?.size ?? 0) : 0;
    const kept = left < size ? left : 0;
    if (kept === 0) removeAll(path);
    if (!thrifty || !like || Math.min(size - kept, like.entry.size) < MIN_DELTA_BYTES)
      return { wish, path, kept };
    const matcher = new Matcher({ start: kept, end: size }, like.entry.size);
    return { wish, path, kept, delta: { file, matcher, openBasis: () => this.sources.likeliest(like) } };
  }
}
