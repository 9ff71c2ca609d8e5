import { hasCode } from '#shared/errors.ts';
import type { Notice } from '#shared/status.ts';
import type { Traits } from '../disk/traits.ts';
import { DAY_MS, isoTime } from '../time.ts';
import type { FolderEntry } from '../tree/entry.ts';
import { catalogForWriting } from './books.ts';
import type { Catalog } from './catalog.ts';
import { writeDocument } from './document.ts';
import type { Layout } from './layout.ts';
import { type Lock, lockMirror } from './lock.ts';
import { rebuildBooks } from './rebuild.ts';
import { rollForward } from './replay.ts';
import { rootOf } from './snapshot.ts';
import { readState, type State } from './state.ts';

const NOTICE_DAYS = 30;
const MAX_NOTICES = 20;

/** A mirror's folder in the hands of its one writer, with any interrupted commit finished. */
export class Store {
  state: State;
  /** The notices that this run raised. */
  readonly notices: Notice[] = [];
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
  ): Promise<Result> {
    const lock = await lockMirror(layout);
    let store: Store | undefined;
    try {
      await rollForward(layout);
      store = new Store(layout, traits, lock);
      return await job(store);
    } finally {
      store?.closeCatalog();
      lock.release();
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
      this.notify(
        'rebuilt',
        'The catalog was damaged, and has been rebuilt. Verify the mirror: its disk may be failing.',
      );
      return job();
    }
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

  private closeCatalog(): void {
    this.opened?.close();
    this.opened = undefined;
  }
}
