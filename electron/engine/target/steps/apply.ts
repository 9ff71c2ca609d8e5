// Makes many changes at once through a `Medium`, with the result of making them one by one.
import { inParallel } from '../../collections.ts';
import type { Meter } from '../../meter.ts';
import { type BytePath, isAscii, isPlainName, parentOf, partsOf, ROOT } from '../../tree/names.ts';
import { folded } from '../../tree/spelling.ts';
import type { Change, Outcome, Shortfall } from '../target.ts';
import { Folders } from './folders.ts';
import { type Medium, Refusal } from './medium.ts';
import { Placer } from './placer.ts';

type OnOutcome = (change: Change, outcome: Outcome) => void;

const FOLDING = { foldsNames: true, windowsNames: false, utf8Only: false };

/** Paths that some disk takes for one share a key, so that they never race for a name. */
const keyOf = (path: BytePath): string => (isAscii(path) ? path.toUpperCase() : folded(path, FOLDING));

class Applier {
  private readonly folders: Folders;
  private readonly placer: Placer;
  private readonly underWay = new Map<string, Promise<void>>();
  /** Nothing is put into these, or linked to them. */
  private readonly failed = new Set<BytePath>();
  /** Only files that have other names are remembered. */
  private readonly written = new Set<BytePath>();
  private readonly toFlush = new Set<BytePath>();
  private opening: Promise<void> | undefined;

  constructor(
    private readonly medium: Medium,
    private readonly meter: Meter,
    private readonly onOutcome: OnOutcome,
  ) {
    this.folders = new Folders(medium);
    this.placer = new Placer(medium, this.folders, meter);
  }

  /** Call in the order of the changes. */
  start(change: Change): Promise<void> {
    const key = keyOf(change.path);
    const work: Promise<void> = Promise.all([
      (this.opening ??= this.medium.open()),
      ...this.awaitedBy(change, key),
    ])
      .then(() => this.attempt(change))
      .finally(() => this.underWay.get(key) === work && this.underWay.delete(key));
    this.underWay.set(key, work);
    return work;
  }

  async finish(): Promise<void> {
    await this.folders.finish();
    if (this.toFlush.size > 0) await this.medium.flush([...this.toFlush]);
  }

  private awaitedBy(change: Change, key: string): Promise<void>[] {
    const keys = [key];
    for (let end = key.lastIndexOf('/'); end > 0; end = key.lastIndexOf('/', end - 1))
      keys.push(key.slice(0, end));
    if (change.action === 'hard-link') keys.push(keyOf(change.to));
    if (change.action === 'remove' && change.found.entry.kind === 'folder')
      keys.push(...[...this.underWay.keys()].filter((other) => other.startsWith(`${key}/`)));
    return keys.flatMap((other) => this.underWay.get(other) ?? []);
  }

  private async attempt(change: Change): Promise<void> {
    await this.meter.breathe();
    const size =
      change.action === 'write-file' || change.action === 'hard-link' ? change.entry.size : undefined;
    let uncounted = size ?? 0;
    const onBytes = (count: number): void => {
      this.meter.add(0, Math.min(count, uncounted));
      uncounted = Math.max(0, uncounted - count);
    };
    await this.tell(change, () => this.make(change, onBytes));
    if (size !== undefined) this.meter.add(1, uncounted);
  }

  /** Work that gives no shortfalls has left its outcome for the end. */
  private async tell(change: Change, work: () => Promise<Shortfall[] | undefined>): Promise<void> {
    let shortfalls: Shortfall[] | undefined;
    try {
      shortfalls = await work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (change.action !== 'set-attributes' && change.action !== 'remove') this.failed.add(change.path);
      return this.onOutcome(change, { done: false, cause: error.cause, detail: error.message });
    }
    if (shortfalls)
      this.onOutcome(change, shortfalls.length > 0 ? { done: true, shortfalls } : { done: true });
  }

  private async make(change: Change, onBytes: (count: number) => void): Promise<Shortfall[] | undefined> {
    const { path } = change;
    await this.reach(change);
    switch (change.action) {
      case 'make-folder':
        await this.placer.makeFolder(change);
        return void this.finishFolder(change);
      case 'write-file': {
        const shortfalls = await this.placer.writeFile(change, onBytes);
        if (change.entry.linkGroup !== 0) this.written.add(path);
        return shortfalls;
      }
      case 'write-link':
        return this.placer.writeLink(change);
      case 'hard-link': {
        const { to } = change;
        const mayLink = isInside(to) && !this.failed.has(to);
        if (mayLink && (await this.placer.hardLink(change, this.written.has(to)))) return [];
        return [...(await this.placer.writeFile(change, onBytes)), 'hard-link'];
      }
      case 'set-attributes':
        if (change.entry.kind !== change.found.entry.kind)
          throw new Refusal('another kind of thing stands there');
        await this.placer.expect(path, change.found);
        this.toFlush.add(path);
        if (change.entry.kind === 'folder') return void this.finishFolder(change);
        return this.medium.setAttributes(path, change.entry);
      case 'remove':
        if (path === ROOT) throw new Refusal('the top folder is never removed');
        await this.placer.remove(change);
        return [];
    }
  }

  private async reach({ action, path }: Change): Promise<void> {
    if (!isInside(path)) throw new Refusal('that path would leave the target');
    if (path === ROOT) {
      if (action === 'make-folder' || action === 'set-attributes' || action === 'remove') return;
      throw new Refusal('a folder stands in its place');
    }
    const parent = parentOf(path);
    if (this.failed.has(parent)) throw new Refusal('its folder could not be made');
    if (action === 'set-attributes') return void (await this.folders.confirm(parent));
    await this.folders.openUp(parent);
    this.toFlush.add(parent);
  }

  private finishFolder(change: Extract<Change, { action: 'make-folder' | 'set-attributes' }>): void {
    const { path, entry } = change;
    this.failed.delete(path);
    this.toFlush.add(path);
    this.folders.atEnd(path, () =>
      this.tell(change, () => this.folders.confirm(path).then(() => this.medium.setAttributes(path, entry))),
    );
  }
}

function isInside(path: BytePath): boolean {
  return partsOf(path).every(isPlainName);
}

/** `Target.apply`, for any medium. */
export async function applyChanges(
  medium: Medium,
  changes: Iterable<Change>,
  onOutcome: OnOutcome,
  meter: Meter,
): Promise<void> {
  const applier = new Applier(medium, meter, onOutcome);
  try {
    await inParallel(changes, medium.width, (change) => applier.start(change));
  } catch (error) {
    // Folders that were opened up are shut again if that can still be done. The first failure is the one to tell.
    await applier.finish().catch(() => undefined);
    throw error;
  }
  await applier.finish();
}
