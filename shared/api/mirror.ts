// The calls behind a mirror's card, its Held tab and the practice studio's drills.
import { z } from 'zod';
import { text as name } from './fields.ts';

const path = z.string().min(1).max(16_384);

const DRILLS = [
  'wipe',
  'put-back',
  'bad-restore',
  'week-of-work',
  'damage',
  'go-offline',
  'come-online',
] as const;

export type Drill = (typeof DRILLS)[number];

export const MIRROR_INPUTS = {
  recentDays: z.strictObject({ name }),
  pauseMirror: z.strictObject({ name }),
  resumeMirror: z.strictObject({ name }),
  excludePath: z.strictObject({ name, path }),
  mapHold: z.strictObject({ name, folder: z.array(path).max(2048) }),
  keepCopy: z.strictObject({ name }),
  /** Marks as scratch the installed packages that alone caused a hold. */
  unguardPackages: z.strictObject({ name }),
  /** For a mirror, or else a server. */
  replaceHostKey: z.strictObject({
    name: name.optional(),
    server: name.optional(),
    sshConfig: name.optional(),
    fingerprint: name,
  }),
  rehearse: z.strictObject({ drill: z.enum(DRILLS) }),
};

export interface MirrorOutputs {
  recentDays: Day[];
  pauseMirror: null;
  resumeMirror: null;
  excludePath: null;
  mapHold: HoldMap;
  keepCopy: null;
  unguardPackages: null;
  replaceHostKey: null;
  rehearse: null;
}

/** Worst first. */
export const DAY_STATES = ['held', 'damaged', 'incomplete', 'stale', 'good', 'unrecorded'] as const;

export type DayState = (typeof DAY_STATES)[number];

export interface Day {
  /** Local midnight, in ISO 8601. */
  start: string;
  /** The worst that the copy was at any moment of the day. */
  state: DayState;
  syncs: number;
  failures: number;
}

/** A part of a held copy, and how much of it the guard saw harmed on the server. */
export interface Region {
  /** `files` are those directly in the folder, and `rest` stands for its smaller folders together. */
  kind: 'folder' | 'files' | 'rest';
  name: string;
  files: number;
  bytes: number;
  lostFiles: number;
  lostBytes: number;
  parts: Region[];
}

export interface HoldMap {
  /** The folder that was asked for, two levels deep. */
  region: Region;
  /** The first of the harmed files in it. */
  examples: string[];
  /** Whether its owner has pinned the held snapshot for good. */
  kept: boolean;
}

/** The disasters that are being rehearsed now. */
export interface Rehearsals {
  wipedAt: string | null;
  /** The last restore from a bad backup, and whether the artists have worked on top of it. */
  badRestore: { at: string; worked: boolean } | null;
  offline: boolean;
  /** The last file that was damaged on purpose, since the service started. */
  damage: { at: string; path: string } | null;
}
