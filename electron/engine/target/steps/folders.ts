import { groupBy, inParallel } from '../../collections.ts';
import type { FolderEntry } from '../../tree/entry.ts';
import { type BytePath, parentOf, partsOf, ROOT } from '../../tree/names.ts';
import { type Medium, Refusal, shrug } from './medium.ts';

/** How long a folder that was seen to be real is taken to be so, which bounds the time to swap it for a link. */
const TRUSTED_MS = 2000;
const OWNER_WRITES = 0o200;

/** Keeps every write inside real folders of the target, and opens read-only ones for as long as that takes. */
export class Folders {
  private readonly seen = new Map<BytePath, { until: number; entry: Promise<FolderEntry> }>();
  private readonly unlocked = new Map<BytePath, { mode: number; done: Promise<void> }>();
  private readonly lastSteps = new Map<BytePath, (() => Promise<void>)[]>();

  constructor(private readonly medium: Medium) {}

  /** Refuses unless the path is a real folder, and so is each one above it. */
  confirm(path: BytePath): Promise<FolderEntry> {
    const known = this.seen.get(path);
    if (known && known.until > performance.now()) return known.entry;
    const sight = { until: Infinity, entry: this.look(path) };
    const age = (): void => void (sight.until = performance.now() + TRUSTED_MS);
    sight.entry.then(age, age);
    this.seen.set(path, sight);
    return sight.entry;
  }

  /** As `confirm`, before a name in the folder is added or removed. */
  async openUp(path: BytePath): Promise<void> {
    const { mode } = await this.confirm(path);
    if (!(mode & OWNER_WRITES) && !this.unlocked.has(path))
      this.unlocked.set(path, { mode, done: this.medium.setMode(path, mode | OWNER_WRITES).catch(shrug) });
    await this.unlocked.get(path)?.done;
  }

  /** Call when a folder has been made or removed. */
  forget(path: BytePath): void {
    this.seen.delete(path);
    this.unlocked.delete(path);
  }

  atEnd(path: BytePath, step: () => Promise<void>): void {
    this.lastSteps.set(path, [...(this.lastSteps.get(path) ?? []), step]);
  }

  /** Deepest first, since a folder's last mode may shut the way to those beneath it. */
  async finish(): Promise<void> {
    this.seen.clear();
    const paths = new Set([...this.unlocked.keys(), ...this.lastSteps.keys()]);
    const levels = [...groupBy(paths, (path) => partsOf(path).length)].sort(([a], [b]) => b - a);
    for (const [, level] of levels) {
      await inParallel(level, Math.min(level.length, this.medium.width), async (path) => {
        await this.lockAgain(path).catch(shrug);
        for (const step of this.lastSteps.get(path) ?? []) await step();
      });
    }
  }

  private async lockAgain(path: BytePath): Promise<void> {
    const mode = this.unlocked.get(path)?.mode;
    if (mode === undefined) return;
    await this.confirm(path);
    await this.medium.setMode(path, mode);
  }

  private async look(path: BytePath): Promise<FolderEntry> {
    const [, now] = await Promise.all([
      path === ROOT || this.confirm(parentOf(path)),
      this.medium.look(path),
    ]);
    if (now?.kind === 'folder') return now;
    const what = !now
      ? 'is missing'
      : now.kind === 'link'
        ? 'is a link, which Lifeboat does not follow'
        : 'is a file';
    throw new Refusal(`a folder on its way ${what}`, 'changed');
  }
}
