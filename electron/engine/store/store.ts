import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Notice } from '#shared/notices.ts';
import { disk } from '../disk/disk.ts';
import { ON_WINDOWS } from '../disk/system.ts';
import type { Traits } from '../disk/traits.ts';
import { DAY_MS, isoTime } from '../time.ts';
import type { FolderEntry } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { catalogForWriting } from './books.ts';
import type { Catalog } from './catalog.ts';
import { writeDocument } from './document.ts';
import type { Layout } from './layout.ts';
import { type Lock, lockMirror } from './lock.ts';
import { reportLosses } from './losses.ts';
import { catchUpOrRebuild, rebuildBooks } from './rebuild.ts';
import { type Replayed, rollForward } from './replay.ts';
import { rootOf } from './snapshot.ts';
import { readState, type State } from './state.ts';

const NOTICE_DAYS = 30;
const MAX_NOTICES = 20;
const REBUILT = 'The catalog was damaged, and has been rebuilt. Verify the mirror: its disk may be failing.';

/** A disk that goes away shows as any number of errors, all of which should say the same thing. */
function explainIfUnplugged(layout: Layout, error: unknown): unknown {
  try {
    if (disk.lstat(layout.private)) return error;
  } catch {
    // A disk that was pulled out and is still mounted answers every call with an error.
  }
  const message = `The disk that holds ${display(layout.root)} went away; plug it in again, and the next run carries on.`;
  return new LifeboatError('unavailable', message);
}

/** Its names are not spelled for Windows, where a server's `..\x` would lead out of the folder, and `a:b` into a stream. */
function unfitForWindows(layout: Layout): LifeboatError {
  const message = `The mirror in ${display(layout.root)} was made for names that Windows cannot hold, so here it can be restored and verified, but not changed; to sync on this computer, add a new mirror with this folder as its --seed.`;
  return new LifeboatError('disk-error', message, { errno: 'EROFS' });
}

/** A mirror's folder in the hands of its one writer, with any interrupted commit finished. */
export class Store {
  state: State;
  /** The notices that this run raised. */
  readonly notices: Notice[] = [];
  /** The local edits that were in the way of the interrupted commit. */
  setAside: BytePath[] = [];
  private opened: Catalog | undefined;

  private constructor(
    readonly layout: Layout,
    readonly traits: Traits,
    readonly lock: Lock,
  ) {
    this.state = readState(layout);
  }

  static async write<Result>(
    { layout, traits }: { layout: Layout; traits: Traits },
    job: (store: Store) => Promise<Result> | Result,
    { background = false } = {},
  ): Promise<Result> {
    if (ON_WINDOWS && !traits.windowsNames) throw unfitForWindows(layout);
    const lock = await lockMirror(layout, { background });
    let store: Store | undefined;
    try {
      const replayed = await rollForward(layout);
      store = new Store(layout, traits, lock);
      if (replayed) store.note(replayed);
      return await job(store);
    } catch (error) {
      throw explainIfUnplugged(layout, error);
    } finally {
      try {
        store?.closeCatalog();
      } finally {
        lock.release();
      }
    }
  }

  get catalog(): Catalog {
    return (this.opened ??= catalogForWriting(this.layout));
  }

  get root(): FolderEntry {
    return rootOf(this.catalog, this.catalog.head());
  }

  /** Runs `job`, and if it meets a damaged catalog, rebuilds that and runs it once more. */
  async healing<Result>(job: () => Promise<Result>): Promise<Result> {
    try {
      return await job();
    } catch (error) {
      if (!hasCode(error, 'store-damaged')) throw error;
      this.rebuild();
      this.notify('rebuilt', REBUILT);
      return job();
    }
  }

  /** Takes a record that has just been published into the catalog. */
  catchUp(): void {
    if (catchUpOrRebuild(this.layout, this.catalog)) this.notify('rebuilt', REBUILT);
  }

  rebuild(): void {
    this.closeCatalog();
    rebuildBooks(this.layout);
  }

  update(change: Partial<State>): void {
    const state = { ...this.state, ...change };
    const oldest = isoTime(Date.now() - NOTICE_DAYS * DAY_MS);
    state.notices = state.notices
      .filter((notice) => notice.at > oldest || notice.kind === 'quiet-source')
      .slice(-MAX_NOTICES);
    writeDocument(this.layout.state, state);
    this.state = state;
  }

  /** Raises a notice, in one write with `change`. */
  notify(kind: Notice['kind'], message: string, change: Partial<State> = {}, snapshot?: string): void {
    const notice = { kind, at: isoTime(), message, snapshot };
    this.notices.push(notice);
    this.update({
      ...change,
      notices: [...this.state.notices.filter((old) => old.message !== message), notice],
    });
  }

  private note({ setAside, lost, uncarried }: Replayed): void {
    this.setAside = setAside;
    reportLosses(this, lost);
    if (uncarried > 0) this.update({ unmended: this.state.unmended + uncarried });
  }

  private closeCatalog(): void {
    this.opened?.close();
    this.opened = undefined;
  }
}
