import type { Stats } from 'node:fs';
import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { isLitter } from '../../engine/store/litter.ts';
import { type BytePath, fromText } from '../../engine/tree/names.ts';

/**
 * Says in which folders of a tree something has happened, with at most `budget` watches.
 *
 * Left to itself chokidar watches every file. Here it is shown folders alone, and the raw events of a folder's
 * watch tell of the files in it.
 */
export class FolderWatch {
  private readonly admitted = new Set<string>();
  private readonly watcher: FSWatcher;
  private ready = false;
  private complete = true;

  constructor(
    private readonly top: string,
    private readonly budget: number,
    private readonly onTouch: (folder: BytePath) => void,
  ) {
    this.watcher = watch(top, {
      ignored: (path, stats) => !this.admits(path, stats),
      ignoreInitial: true,
      followSymlinks: false,
      // This would hide names that look like an editor's drafts.
      atomic: false,
    });
    this.watcher
      .on('ready', () => (this.ready = true))
      // Above all, the system's own limit on watches.
      .on('error', () => (this.complete = false))
      .on('raw', (_event, name, details) => {
        if (name && isLitter(fromText(basename(name)))) return;
        this.touch((details as { watchedPath?: string }).watchedPath ?? top);
      })
      // Something may have been put in it before its watch began.
      .on('addDir', (path) => this.touch(path))
      .on('unlinkDir', (path) => {
        this.admitted.delete(relative(top, path));
        this.touch(dirname(path));
      });
  }

  /** Undefined until the watches are set. */
  coverage(): { folders: number; complete: boolean } | undefined {
    return this.ready ? { folders: this.admitted.size, complete: this.complete } : undefined;
  }

  close(): Promise<void> {
    return this.watcher.close();
  }

  /** Undefined outside the tree, where chokidar goes to wait for a top folder that has vanished. */
  private placeOf(path: string): string | undefined {
    const place = relative(this.top, path);
    return place.split(sep)[0] === '..' || isAbsolute(place) ? undefined : place;
  }

  /** chokidar asks about each path several times, with and without its `stats`. */
  private admits(path: string, stats: Stats | undefined): boolean {
    if (stats && !stats.isDirectory()) return false;
    const place = this.placeOf(path);
    if (place === undefined) return false;
    if (!stats || this.admitted.has(place)) return true;
    if (this.admitted.size >= this.budget) return (this.complete = false);
    this.admitted.add(place);
    return true;
  }

  private touch(path: string): void {
    const place = this.placeOf(path);
    if (place !== undefined) this.onTouch(fromText(place.split(sep).join('/')));
  }
}
