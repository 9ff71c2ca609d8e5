// The calls of a mirror's Settings tab.
import { z } from 'zod';
import type { PruneReport } from '../reports.ts';
import type { Size } from './setup.ts';
import { text as name } from './fields.ts';

const typed = z
  .string()
  .max(65_536)
  .refine((value) => !value.includes('\0'), 'it holds a NUL character');

export const SETTINGS_INPUTS = {
  readSettings: z.strictObject({ name }),
  /** Only what was changed, so that a change made elsewhere meanwhile is kept. */
  saveSettings: z.strictObject({ name, changes: z.record(z.string().max(100), typed) }),
  sizeExcluded: z.strictObject({ name }),
  pruneMirror: z.strictObject({
    jobId: z.uuid(),
    name,
    freeExcluded: z.boolean(),
    freeReplaced: z.array(z.string().regex(/^r\d{1,15}$/)).optional(),
  }),
  removeMirror: z.strictObject({ name }),
};

/** By the keys of `lifeboat set`, and `excludes`, `scratch` and `priority` with one pattern a line. */
export type TypedSettings = Record<string, string>;

export interface SettingsOutputs {
  readSettings: TypedSettings;
  /** If there is any error, nothing was saved. */
  saveSettings: { errors: Record<string, string> } | { saved: TypedSettings };
  /** What the copy still holds of the paths that are left out. */
  sizeExcluded: Size;
  pruneMirror: PruneReport;
  removeMirror: null;
}
