import { z } from 'zod';
import type { Excerpt } from '../jobs.ts';
import type { Page } from '../pages.ts';
import type { Progress } from '../progress.ts';
import type { LocalEdit, PathVersion, SnapshotInfo } from '../reports.ts';
import { offset, text as name } from './fields.ts';

const snapshot = z.string().regex(/^s\d{1,15}$/);
/** A path by its bytes, one character each. Two names can look alike, and a name need not be text at all. */
const key = z
  .string()
  .max(8192)
  .refine((value) => !/[\0\u0100-\uffff]/.test(value), 'it is not a path in bytes');
const bringBack = z.strictObject({
  jobId: z.uuid(),
  name,
  snapshot,
  key,
  target: name.refine((value) => !value.includes('\0'), 'it holds a NUL character'),
});

export const FILES_INPUTS = {
  listSnapshots: z.strictObject({ name }),
  /** With `search`, everything in the snapshot whose path has those words; otherwise what the folder holds. */
  listFiles: z.strictObject({ name, snapshot, key, search: z.string().max(256), offset }),
  listVersions: z.strictObject({ name, key }),
  previewFile: z.strictObject({ name, snapshot, key, against: snapshot.optional() }),
  restorePath: bringBack,
  takeCopy: bringBack,
  restoreProgress: z.strictObject({ jobId: z.uuid() }),
  /** The window never names a place on the disk: the service works it out from one of these. */
  showInFolder: z.discriminatedUnion('what', [
    z.strictObject({ what: z.literal('current'), name, key }),
    z.strictObject({ what: z.literal('edit'), name, key }),
    z.strictObject({ what: z.literal('report'), name }),
    z.strictObject({ what: z.literal('restored'), jobId: z.uuid() }),
  ]),
  listEdits: z.strictObject({ name, offset }),
  previewEdit: z.strictObject({ name, key }),
  /** With no key, all of them. */
  discardEdits: z.strictObject({ name, key: key.optional() }),
  setPinned: z.strictObject({ name, snapshot, pinned: z.boolean() }),
};

export interface FilesOutputs {
  listSnapshots: SnapshotInfo[];
  listFiles: Page<FileRow>;
  listVersions: PathVersion[];
  previewFile: Preview;
  restorePath: BroughtBack;
  takeCopy: BroughtBack;
  restoreProgress: Progress | null;
  /** `shown` is false where there is no desktop. */
  showInFolder: { path: string; shown: boolean };
  listEdits: Page<EditRow>;
  previewEdit: Preview;
  discardEdits: null;
  setPinned: null;
}

export interface FileRow {
  key: string;
  path: string;
  kind: 'file' | 'folder' | 'link';
  /** Of a folder, all that it holds. Null for a link. */
  size: number | null;
}

export interface EditRow extends Omit<LocalEdit, 'location'> {
  key: string;
}

export interface TextLine {
  /** A gap stands for unchanged lines that are left out. */
  kind: 'same' | 'added' | 'removed' | 'gap';
  /** In the older text for a removed line, and otherwise in the newer. */
  number: number | null;
  text: string;
}

export interface Picture {
  kind: 'picture';
  base64: string;
  width: number;
  height: number;
}

export type NoPreviewCause = 'too-large' | 'binary' | 'no-sound-copy' | 'not-a-file';

export type Preview =
  | { kind: 'text'; lines: TextLine[]; cut: boolean; comparison: 'none' | 'shown' | 'equal' | 'impossible' }
  | (Picture & { before?: Picture })
  | { kind: 'link'; target: string }
  | { kind: 'none'; cause: NoPreviewCause };

export interface BroughtBack {
  /** Where the file or folder now is. */
  location: string;
  restored: number;
  bytes: number;
  present: number;
  differing: Excerpt<string>;
  failed: Excerpt<{ path: string; detail: string }>;
  /** The snapshot never held all of it as the server did. */
  incomplete: boolean;
}
