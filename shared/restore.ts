export interface RestoreOptions {
  /** A local folder, or a server in either form of a source. */
  target: string;
  /** A snapshot, a time, or what a run replaced, such as `r1`. By default a hold's snapshot, or else the newest. */
  at?: string | undefined;
  /** As a person typed them. */
  paths?: string[] | undefined;
  /** Also replace what differs, after saving it in the mirror. */
  overwrite?: boolean | undefined;
  /** Stop after the plan. */
  dryRun?: boolean | undefined;
  /** Go ahead even if the target's disk seems too small. */
  ignoreSpace?: boolean | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
  transport?: 'auto' | 'helper' | 'sftp' | undefined;
  /** Where the report goes, with or without `.html` or `.json`. By default it goes in the per-user home. */
  report?: string | undefined;
}

export type TargetTransport = 'helper' | 'sftp' | 'local';

export interface Amount {
  /** Files and links. */
  files: number;
  bytes: number;
}

export interface PathTrouble {
  path: string;
  detail: string;
}

/** Where the content comes from, and where it goes. */
export interface RestoreSubject {
  name: string;
  /** Such as `s12`, or `r1` for what an earlier run replaced. */
  snapshot: string;
  takenAt: string;
  target: string;
  transport: TargetTransport;
  /** The chosen paths; none means everything. */
  paths: string[];
  overwrite: boolean;
  /** The snapshot is one batch of a longer sync. */
  partial: boolean;
  /** What the mirror never held: paths that its sync could not read, and its exclude patterns. */
  unread: string[];
  excludes: string[];
}

export interface RestorePlan extends RestoreSubject {
  /** What the target lacks. */
  missing: Amount;
  /** What will be replaced, by the size of the mirror's versions, and how much is saved first. */
  replacing: Amount;
  savingBytes: number;
  /** Files and links that the target has already, with the same content. */
  present: number;
  /** Those of them with another mode or date. Only `overwrite` puts that back. */
  otherAttributes: number;
  /** Likewise the folders with another mode, and the files, links and folders with another owner or group. */
  otherFolderModes: number;
  otherOwners: number;
  /** The target's own folder has yet to be made. */
  isNewFolder: boolean;
  /** What the target holds otherwise, and will be left alone. A folder is never replaced, nor anything by a folder. */
  differing: string[];
  /** The paths that `replacing` counts. */
  overwriting: string[];
  /** What cannot be restored, such as all that belongs beneath a link. */
  blocked: PathTrouble[];
}

export interface Proof {
  /** `hashed`: the target hashed its own files. `downloaded`: they were read back over SFTP, and hashed here. */
  method: 'hashed' | 'downloaded';
  /** The files whose SHA-256 on the target is the mirror's, whether restored or there already. */
  files: number;
  bytes: number;
  /** The links that point where they should. */
  links: number;
  /** What was written or seemed sound, and could not be confirmed at the end. */
  unproved: PathTrouble[];
}

/** What could not be carried over, and on how many paths. */
export interface ShortfallTally {
  kind: 'owner' | 'mode' | 'date' | 'hard-link';
  count: number;
  examples: string[];
}

/** What one overwrite or apply replaced or removed. */
export interface ReplacedInfo extends Amount {
  /** `r1`, `r2` and so on. */
  id: string;
  takenAt: string;
  target: string;
  by: 'restore' | 'reconcile';
}

export interface ReportFiles {
  html: string;
  json: string;
}

/** Whether there is room for a restore or an apply. */
export interface Room {
  /** What the target's disk lacked beforehand, going by the files' sizes. */
  lackingBytes?: number;
  /** After a dry run: why the real one would be refused. */
  refusal?: string;
  /** That is because the mirror could not save what would be replaced. */
  cannotSave?: boolean;
}

export interface RestoreReport extends RestoreSubject, Room {
  dryRun: boolean;
  /** The target's own folder did not exist beforehand. */
  isNewFolder?: boolean;
  /** Files and links written, or with `dryRun`, to be written. */
  restored: number;
  bytes: number;
  /** Those that the target already had, with the same content. */
  present: number;
  /** Those of them that were left with another mode or date. */
  otherAttributes: number;
  /** Likewise the folders with another mode, and the files, links and folders with another owner or group. */
  otherFolderModes?: number;
  otherOwners?: number;
  /** The paths that an overwrite gave only their mode, date or owner. */
  reset?: number;
  /** The flags with which the target was reached, for the command that undoes this one. */
  connectFlags?: string[];
  /** What the target holds otherwise. It was left alone. */
  differing: string[];
  /** Those of the restored paths at which something else stood. */
  overwritten?: string[];
  /** What could not be brought back, and why. */
  failed: PathTrouble[];
  /** Where what was overwritten is saved. Restoring its `id` undoes the overwrite. */
  replaced: ReplacedInfo | null;
  shortfalls: ShortfallTally[];
  /** Null after a dry run. */
  proof: Proof | null;
  startedAt: string;
  seconds: number;
  wireBytes: number;
  /** Only in the report of a reconcile: the files that it removed, and the rows that nobody has decided. */
  by?: 'reconcile';
  removed?: number;
  undecided?: number;
  /** Null if none was written. `reportFault` then says why, if one was due. */
  report: ReportFiles | null;
  reportFault?: string;
}

/** Whether the target now holds, provably, all that was asked for. */
export function isWhole({
  differing,
  failed,
  unread,
  proof,
  refusal,
  undecided = 0,
}: RestoreReport): boolean {
  if (refusal) return false;
  return differing.length + failed.length + unread.length + (proof?.unproved.length ?? 0) + undecided === 0;
}
