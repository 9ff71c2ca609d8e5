export const FILE_VERDICTS = ['agree', 'restore', 'keep', 'review'] as const;
export const DECISIONS = ['mirror', 'server', 'merged'] as const;

export type FileVerdict = (typeof FILE_VERDICTS)[number];
export type Decision = (typeof DECISIONS)[number];
export type VerdictCounts = Record<FileVerdict, number>;

/** Each rule's verdict, and its name in a list. Programs match on the keys, so none is ever renamed. */
export const RULES = {
  missing: { verdict: 'restore', label: 'Missing from the server' },
  emptied: { verdict: 'restore', label: 'Empty on the server' },
  'zero-filled': { verdict: 'restore', label: 'Only zeros on the server' },
  'cut-off': { verdict: 'restore', label: 'Cut off on the server' },
  'older-version': { verdict: 'restore', label: 'An older version on the server' },
  stale: { verdict: 'restore', label: 'Left over from the old backup' },
  new: { verdict: 'keep', label: 'New on the server' },
  edited: { verdict: 'keep', label: 'New work on a sound file' },
  disposable: { verdict: 'keep', label: 'Scratch or litter' },
  clash: { verdict: 'review', label: 'Not the same kind of thing' },
  'beneath-clash': { verdict: 'review', label: 'In a folder that clashes' },
  'special-file': { verdict: 'review', label: 'A pipe, socket or device in the way' },
  changing: { verdict: 'review', label: 'Changed during planning' },
  'mirror-damaged': { verdict: 'review', label: 'Damaged in the mirror' },
  'mirror-blanked': { verdict: 'review', label: 'Blank in the mirror' },
  deleted: { verdict: 'review', label: 'Deleted since the old backup' },
  moved: { verdict: 'review', label: 'Moved or renamed' },
  'emptied-later': { verdict: 'review', label: 'Emptied, perhaps on purpose' },
  'zero-filled-later': { verdict: 'review', label: 'Zero-filled, perhaps on purpose' },
  'cut-off-later': { verdict: 'review', label: 'Shortened, perhaps on purpose' },
  'older-version-later': { verdict: 'review', label: 'Taken back, perhaps on purpose' },
  revived: { verdict: 'review', label: 'Brought back by the old backup' },
  'revived-changed': { verdict: 'review', label: 'Once deleted, now with other content' },
  'changed-back': { verdict: 'review', label: 'Changed back since an apply' },
  'newer-in-base': { verdict: 'review', label: 'The old backup may be newer' },
  'probably-edited': { verdict: 'review', label: 'Probably new work' },
  'probably-stale': { verdict: 'review', label: 'Probably left over from the old backup' },
  conflict: { verdict: 'review', label: 'Changed on both sides' },
  differs: { verdict: 'review', label: 'Different, with no base to tell why' },
} as const satisfies Record<string, { verdict: Exclude<FileVerdict, 'agree'>; label: string }>;

export type Rule = keyof typeof RULES;

/** One tree's version of a path. */
export interface Version {
  kind: 'file' | 'link' | 'folder';
  size: number;
  modifiedAt: string;
  /** The name, or else the number. */
  owner: string;
}

/** A path on which the mirror and the server do not agree. */
export interface PlanRow {
  /** The same in every plan that finds the same versions there and gives the same verdict. */
  id: string;
  path: string;
  verdict: Exclude<FileVerdict, 'agree'>;
  /** The key in `RULES` of the rule that fitted, and the same in words. */
  rule: string;
  reason: string;
  /** Null where that tree has nothing at the path. */
  mirror: Version | null;
  server: Version | null;
  base: Version | null;
  /** Whose decision it is: the owner on the server, or else in the mirror. */
  owner: string;
  /** The text merges cleanly, so `merged` may be chosen. */
  canMerge: boolean;
}

/** A listing of the server that a held mirror recorded. */
export interface BaseInfo {
  /** `b1`, `b2` and so on. */
  id: string;
  takenAt: string;
  files: number;
  bytes: number;
  /** Against the listing before it. */
  changes: { added: number; changed: number; removed: number };
  /** False over SFTP alone, where it holds sizes and dates only. */
  hashed: boolean;
  /** The likeliest to be the bad restore as it first was. */
  suggested: boolean;
}

export interface PlanSummary {
  name: string;
  /** Names this plan on this computer. */
  plan: string;
  plannedAt: string;
  source: string;
  /** Absolute. Only if the plan was made with another than the mirror's own. */
  sshConfig?: string | undefined;
  snapshot: string;
  takenAt: string;
  base: string | null;
  /** Made to apply sheets whose own plan this computer lacks. Their rows may have changed since that one. */
  remade?: boolean;
  counts: VerdictCounts;
  /** The paths that the server could not list or read, which have no verdict. */
  unread: string[];
}
