// The calls of "Add a mirror", and of signing in.
import { z } from 'zod';
import type { MirrorStatus } from '../status.ts';
import { setupId, text } from './fields.ts';

const patterns = z.array(text).max(1000);

const seed = z.strictObject({ folder: text, move: z.boolean() }).optional();

export const SETUP_INPUTS = {
  beginSetup: z.strictObject({
    setupId,
    server: text,
    sshConfig: text.optional(),
    transport: z.enum(['auto', 'helper', 'sftp']),
    hostKey: text.optional(),
  }),
  browseServer: z.strictObject({ setupId, path: text }),
  scanSource: z.strictObject({ setupId, path: text }),
  countScanned: z.strictObject({ setupId }),
  outlineSource: z.strictObject({ setupId, excludes: patterns, opened: patterns }),
  checkPlace: z.strictObject({ setupId, name: text, folder: text, seed, excludes: patterns.optional() }),
  measureLink: z.strictObject({ setupId, excludes: patterns }),
  finishSetup: z.strictObject({
    setupId,
    name: text,
    folder: text,
    excludes: patterns,
    everySeconds: z.number().positive().nullable(),
    seed,
  }),
  endSetup: z.strictObject({ setupId }),
  answerQuestion: z.strictObject({ id: z.uuid(), answer: text.nullable(), keep: z.boolean() }),
  forgetSecrets: z.strictObject({}),
};

export interface SetupOutputs {
  beginSetup: null;
  browseServer: ServerFolder;
  scanSource: ScannedSource;
  /** The files that the running scan has found. */
  countScanned: number;
  outlineSource: Outline;
  checkPlace: Place;
  measureLink: Estimate;
  finishSetup: MirrorStatus;
  endSetup: null;
  answerQuestion: null;
  forgetSecrets: null;
}

export interface Size {
  files: number;
  bytes: number;
}

export interface ServerFolder {
  /** Absolute, with links resolved. */
  path: string;
  /** The first of its folders, and of its links, which may lead to one. */
  children: { name: string; isLink: boolean }[];
  childCount: number;
  fileCount: number;
}

export interface ScannedSource {
  /** As `lifeboat add` would take it. */
  source: string;
  transport: 'helper' | 'sftp';
  unreadCount: number;
}

export interface OutlineRow {
  /** Names the row in `opened`. */
  key: string;
  name: string;
  depth: number;
  /** `rest` stands for the smallest entries of a long folder. */
  kind: 'folder' | 'file' | 'rest';
  /** The pattern that leaves out this and nothing else. */
  pattern: string;
  excluded: boolean;
  whole: Size;
  kept: Size;
}

/** The top of a tree and its opened folders, largest first. */
export interface Outline {
  whole: Size;
  kept: Size;
  rows: OutlineRow[];
}

/** A copy made some other way, from which a mirror is to start. */
export interface SeedFacts extends Size {
  folder: string;
  move: boolean;
}

export interface Place {
  folder: string;
  freeBytes: number;
  seed?: SeedFacts;
}

export interface Estimate extends Size {
  /** Null if nothing could be read to measure with. */
  bytesPerSecond: number | null;
  seconds: number | null;
}
