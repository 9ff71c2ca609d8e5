export const SIGNS = ['source-empty', 'gone', 'mangled', 'silent-change', 'back-in-time'] as const;

export type Sign = (typeof SIGNS)[number];

export interface FolderTally {
  folder: string;
  files: number;
  bytes: number;
  examples: string[];
}

/** One sign that passed its limit. */
export interface Finding {
  sign: Sign;
  /** What the guard saw, as a sentence. */
  message: string;
  files: number;
  bytes: number;
  /** The worst-hit folders, worst first. */
  folders: FolderTally[];
  /** Set when all of the files are in folders of installed packages that have this name, as `node_modules`. */
  packages?: string;
}

/** The name of the folder of installed packages that alone caused a hold, if one did. */
export function packagesBehind({ findings }: Pick<Hold, 'findings'>): string | undefined {
  const name = findings[0]?.packages;
  return findings.every(({ packages }) => packages === name) ? name : undefined;
}

/** How the server differs from the copy, for one kind of difference. */
export interface Difference {
  kind: 'missing' | 'different' | 'older' | 'new';
  files: number;
  folders: FolderTally[];
}

export interface Hold {
  since: string;
  /** The snapshot that the hold pinned. */
  snapshot: string;
  findings: Finding[];
  /** When the server was last compared with the copy, and what differed then. */
  checkedAt: string;
  differences: Difference[];
  /** The recorded listing that shows the server as it was then, or why there is none. */
  base?: string;
  baseFault?: string;
}
