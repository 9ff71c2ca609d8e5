// What the next run must know if this one is killed. It is kept per user: the mirror may be read-only, and the
// target must get nothing extra.
import { z } from 'zod';
import { diskPath, makeFolderAndParents, removeAll, writeAtomically } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import { readJson } from '../store/document.ts';
import { type BytePath, join, parentOf } from '../tree/names.ts';

const noteSchema = z.object({ folders: z.array(z.custom<BytePath>()), replaced: z.string().optional() });

/** How the names of all one mirror's notes begin, so that retiring it can find them. */
export const notePrefix = (mirrorId: string): string => `${sha256(mirrorId).slice(0, 16)}-`;

export class Unfinished {
  /** Those that are Lifeboat's to give their modes and dates, though they exist by now. */
  readonly folders: Set<BytePath>;
  /** Where the run saves what it replaces, so that one id undoes all of it. */
  replaced: string | undefined;

  /** With no `path` nothing outlives the job. */
  constructor(private readonly path?: BytePath) {
    const note = path === undefined ? undefined : readJson(path, noteSchema);
    this.folders = new Set(note?.folders);
    this.replaced = note?.replaced;
  }

  static of(home: string, mirrorId: string, target: string): Unfinished {
    return new Unfinished(
      join(diskPath(home), `restores/${notePrefix(mirrorId)}${sha256(target).slice(0, 32)}.json`),
    );
  }

  save(): void {
    const { path, folders, replaced } = this;
    if (path === undefined) return;
    if (folders.size === 0 && replaced === undefined) return removeAll(path);
    makeFolderAndParents(parentOf(path));
    writeAtomically(path, JSON.stringify({ folders: [...folders], replaced }));
  }
}
