// The few operations from which `applyChanges` makes every change, on a local disk or over SFTP.
import type { Supply } from '../../disk/source.ts';
import type { Meter } from '../../meter.ts';
import type { Entry, FileEntry } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import type { Outcome, Shortfall } from '../target.ts';

/** One change cannot be made. The others go on. */
export class Refusal extends Error {
  constructor(
    detail: string,
    override readonly cause: Extract<Outcome, { done: false }>['cause'] = 'refused',
  ) {
    super(detail);
  }
}

/** For `catch`: where a refusal changes nothing that matters. */
export function shrug(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}

/** What stands at a path: `special` is a pipe, a socket or a device. */
export type Standing = Entry | { kind: 'special' } | undefined;

export interface DraftOrder {
  draft: BytePath;
  entry: FileEntry;
  supply: Supply;
  meter: Meter;
  onBytes: (count: number) => void;
}

/** Paths are relative to the root. A `Refusal` concerns one path; any other error stops everything. */
export interface Medium {
  /** How many changes may be under way at once. */
  readonly width: number;
  /** Finds the root, and makes it if it is missing. */
  open(): Promise<void>;
  /** Never follows a link at the end of the path. Refuses a path that must be left alone. */
  look(path: BytePath): Promise<Standing>;
  names(folder: BytePath): Promise<BytePath[]>;
  /** Whether a file that `look` has just found is still the version that was scanned. */
  isScanned(now: FileEntry, scanned: FileEntry): boolean;
  /** These three refuse a path that is taken. */
  makeFolder(path: BytePath, mode: number): Promise<void>;
  makeLink(target: BytePath, path: BytePath): Promise<void>;
  makeHardLink(existing: BytePath, path: BytePath): Promise<void>;
  /** Leaves a flushed draft with the entry's content and attributes. Undefined if the supply had no sound copy. */
  writeDraft(order: DraftOrder): Promise<Shortfall[] | undefined>;
  /** Refuses a path that is taken. */
  rename(draft: BytePath, path: BytePath): Promise<void>;
  replace(draft: BytePath, path: BytePath): Promise<void>;
  unlink(path: BytePath): Promise<void>;
  removeFolder(path: BytePath): Promise<void>;
  setMode(path: BytePath, mode: number): Promise<void>;
  setAttributes(path: BytePath, entry: Entry): Promise<Shortfall[]>;
  /** Makes these folders' entries, and these paths' attributes, survive a power cut. */
  flush(paths: BytePath[]): Promise<void>;
}
