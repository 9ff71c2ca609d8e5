import type { WatchState } from '#shared/unattended.ts';
import { disk } from '../../engine/disk/disk.ts';
import type { Mirror } from '../../engine/mirror/mirror.ts';
import { pendingJournalPath } from '../../engine/store/journal.ts';
import type { State } from '../../engine/store/state.ts';
import { type BytePath, display, ROOT } from '../../engine/tree/names.ts';
import type { FolderEdits } from '../../engine/watch/edits.ts';
import { FolderWatch } from './folder-watch.ts';

/** Long enough for an editor to finish saving. */
const GATHER_MS = 300;
/** Each check starts a thread, so a file that is written without end must not start one after another. */
const REST_MS = 2000;
const REST_AFTER_FAILURE_MS = 30_000;
const EXAMPLES = 20;

export type FindEdits = (folders: BytePath[], signal: AbortSignal) => Promise<FolderEdits[] | null>;

/** Keeps the list of edits made by hand in one mirror's `current/`. Events only say where to compare. */
export class CopyWatch {
  private readonly edits = new Map<BytePath, FolderEdits>();
  private readonly touched = new Set<BytePath>();
  private readonly closing = new AbortController();
  private folders: FolderWatch | undefined;
  private watched: string | undefined;
  private lastJob: string | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly layout: Mirror['layout'],
    private readonly findEdits: FindEdits,
    private readonly onChange: () => void,
  ) {}

  /** Called every few seconds, with this mirror's share of the watches. */
  update({ lastSync, lastVerify }: State, budget: number): void {
    const stats = disk.lstat(this.layout.current);
    const watched = stats?.isDirectory() ? `${stats.dev} ${stats.ino} ${budget}` : '';
    // A folder made in place of another can have its inode, so a watch that has lost its top is renewed too.
    if (watched !== this.watched || (watched && this.folders?.coverage()?.folders === 0)) {
      void this.folders?.close();
      const top = display(this.layout.current);
      this.folders = watched ? new FolderWatch(top, budget, (folder) => this.touch(folder)) : undefined;
      if (this.watched === '' || (this.watched && !watched)) this.touch(ROOT);
      this.watched = watched;
    }
    // An edit may have been set aside from a folder that has no watch any more.
    const lastJob = `${lastSync?.at} ${lastVerify?.at}`;
    if (lastJob !== this.lastJob) for (const folder of this.edits.keys()) this.touch(folder);
    this.lastJob = lastJob;
  }

  state(): Pick<WatchState, 'localEdits' | 'localWatch'> {
    const all = [...this.edits.values()];
    const count = all.reduce((total, edits) => total + edits.count, 0);
    const examples = all.slice(0, EXAMPLES).flatMap((edits) => edits.examples);
    return {
      localEdits: count > 0 ? { count, examples: examples.sort().slice(0, EXAMPLES) } : null,
      localWatch: this.folders?.coverage(),
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    clearTimeout(this.timer);
    await this.folders?.close();
  }

  private touch(folder: BytePath): void {
    this.touched.add(folder);
    if (!this.timer) this.checkIn(GATHER_MS);
  }

  private checkIn(milliseconds: number): void {
    if (!this.closing.signal.aborted) this.timer = setTimeout(() => void this.check(), milliseconds);
  }

  private async check(): Promise<void> {
    if (this.touched.size === 0) return (this.timer = undefined);
    const folders = [...this.touched];
    this.touched.clear();
    let found: FolderEdits[] | null = null;
    let rest = REST_MS;
    try {
      if (!pendingJournalPath(this.layout)) found = await this.findEdits(folders, this.closing.signal);
    } catch {
      // Whatever is wrong with the mirror or its disk, its status says so.
      rest = REST_AFTER_FAILURE_MS;
    }
    if (!found) for (const folder of folders) this.touched.add(folder);
    for (const edits of found ?? []) {
      if (edits.count > 0) this.edits.set(edits.folder, edits);
      else this.edits.delete(edits.folder);
    }
    this.onChange();
    this.checkIn(rest);
  }
}
