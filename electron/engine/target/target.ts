// A tree that Lifeboat writes to. A sync never gets one: it has only a `Remote`, which cannot write.
import type { Supply } from '../disk/source.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import type { Entry, FileEntry, FolderEntry, LinkEntry, Located, LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';

interface Placement {
  path: BytePath;
  /** The file or link that the last scan found there. Without it, the path must still be free. */
  replaces?: Located | undefined;
}

export type Change =
  | { action: 'make-folder'; path: BytePath; entry: FolderEntry }
  | (Placement & {
      action: 'write-file';
      /** Nothing lands under the name unless it has this entry's hash. */
      entry: FileEntry;
      supply: Supply;
      /** A scanned file that may share content with it, and that no earlier change replaces or removes. */
      basis?: LocatedFile | undefined;
    })
  | (Placement & { action: 'write-link'; entry: LinkEntry })
  /** Another name for `to`, which holds this content by now. Where that cannot be, it is written as a file. */
  | (Placement & { action: 'hard-link'; entry: FileEntry; supply: Supply; to: BytePath })
  /** Gives what was `found` the entry's mode, date and owners. */
  | { action: 'set-attributes'; path: BytePath; entry: Entry; found: Located }
  /** A folder goes only if it is empty by then. */
  | { action: 'remove'; path: BytePath; found: Located };

/** What a change that was made could not carry over. */
export type Shortfall = 'owner' | 'mode' | 'date' | 'hard-link';

export type Outcome =
  | { done: true; shortfalls?: Shortfall[] | undefined }
  /** `changed`: the path is no longer as scanned. `no-copy`: the supply had nothing sound. */
  | { done: false; cause: 'changed' | 'no-copy' | 'refused'; detail: string };

/** What is written beside its place, to be renamed over it. A cut leaves one behind, and the next run resumes it. */
export const DRAFT_NAME = /^\.lifeboat-[\da-f]{16}$/;

/** Names of users and groups, by number. */
export type Accounts = Pick<Scan, 'users' | 'groups'>;

export interface Target {
  /** Reads the same tree. A root that does not exist yet scans as empty, and the first change makes it. */
  readonly remote: Remote;
  /** The target's own entry for each of these names and each of these numbers that it knows, if it can tell. */
  accounts?(wanted: Accounts): Promise<Accounts>;
  /** What `df` shows as available on the root's disk, or where the root will be made. Undefined if it is not told. */
  freeBytes(): Promise<number | undefined>;
  /**
   * Makes the changes, parents before what they hold, and tells `onOutcome` of each once. No link on the target is
   * followed. Folders get their modes and dates at the end, and all is flushed before it resolves. It rejects only
   * for what stops every change: a lost link, a cancel, a full disk. It adds each file to the meter.
   */
  apply(changes: Iterable<Change>, onOutcome: (change: Change, outcome: Outcome) => void): Promise<void>;
}
