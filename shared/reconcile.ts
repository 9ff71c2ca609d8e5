export const FILE_VERDICTS = ['agree', 'restore', 'keep', 'review'] as const;
export const DECISIONS = ['mirror', 'server', 'merged'] as const;

export type FileVerdict = (typeof FILE_VERDICTS)[number];
export type Decision = (typeof DECISIONS)[number];
export type VerdictCounts = Record<FileVerdict, number>;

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
  /** The rule that fitted, for programs and filters, and the same in words. */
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
  snapshot: string;
  takenAt: string;
  base: string | null;
  counts: VerdictCounts;
  /** The paths that the server could not list or read, which have no verdict. */
  unread: string[];
}
