import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';

const share = z.number().gt(0).max(1);
const count = z.number().int().positive();

/** A sign holds a sync once it reaches its limit. docs/safety.md has the table. */
const guardSchema = z.object({
  goneShare: share.default(0.1),
  goneFiles: count.default(50),
  mostGoneShare: share.default(0.5),
  mostGoneFiles: count.default(5),
  goneBytesShare: share.default(0.2),
  goneBytes: count.default(2 ** 30),
  mangledShare: share.default(0.02),
  mangledFiles: count.default(10),
  silentFiles: count.default(10),
  backInTimeFiles: count.default(10),
});

const retentionSchema = z.object({
  allHours: z.number().nonnegative().default(48),
  dailyDays: z.number().nonnegative().default(30),
  weeklyWeeks: z.number().nonnegative().default(52),
  /** Null: a twentieth of the disk, and at most 5 GiB. */
  freeBytes: z.number().int().nonnegative().nullable().default(null),
  maxBytes: z.number().int().nonnegative().nullable().default(null),
});

/** These travel with the mirror's folder, so nothing here is a secret or a command. */
export const settingsSchema = z.object({
  source: z.string(),
  transport: z.enum(['auto', 'helper', 'sftp']).default('auto'),
  excludes: z.array(z.string()).default([]),
  scratch: z.array(z.string()).default([]),
  /** Patterns of what a sync fetches first. */
  priority: z.array(z.string()).default([]),
  staleAfterSeconds: z
    .number()
    .positive()
    .default(48 * 3600),
  guard: guardSchema.prefault({}),
  retention: retentionSchema.prefault({}),
});

/** Names the setting at fault, if `schema` refuses them. */
export function checkedSettings<Value>(schema: z.ZodType<Value>, wanted: unknown): Value {
  const parsed = schema.safeParse(wanted);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new LifeboatError(
    'usage',
    `The setting ${issue?.path.join('.')} is out of range (${issue?.message}); nothing was changed.`,
  );
}

export type Settings = z.infer<typeof settingsSchema>;
export type GuardLimits = Settings['guard'];
export type Retention = Settings['retention'];
