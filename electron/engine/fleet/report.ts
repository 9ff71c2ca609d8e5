// The report that a machine leaves in the fleet's folder. It holds no secret, no file name and no server's message.
import { z } from 'zod';
import { ENCRYPTIONS, type ReportProblem } from '#shared/fleet.ts';
import { VERDICTS } from '#shared/status.ts';
import { decodeText } from '../text.ts';

/** A new field needs no new format: readers drop what they do not know. */
export const REPORT_FORMAT = 1;
export const MAX_REPORT_BYTES = 64 * 1024;
export const MAX_TEXT = 1024;
/** The end of the year 9999. */
const LAST_MS = 253_402_300_799_999;

const count = z.int().nonnegative();
const time = z.iso.datetime();
const word = z.string().min(1).max(64);
const check = z.object({ at: time, problemCount: count }).nullable();

const lacksSchema = z.object({
  partial: z.boolean().optional(),
  unread: count.optional(),
  /** An index into the copy's `excludes`. */
  excludes: count.optional(),
});

/** A row, since a report has many. Its time is in milliseconds. */
export type SnapshotRow = [
  number: number,
  takenAt: number,
  files: number,
  bytes: number,
  lacks?: z.infer<typeof lacksSchema> | undefined,
];

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** By hand: a fleet has a hundred thousand rows, and a schema for each would take most of the time to read it. */
function isRow(row: unknown): boolean {
  if (!Array.isArray(row)) return false;
  const [number, takenAt, files, bytes, lacks] = row as unknown[];
  const isSound =
    isCount(number) && isCount(takenAt) && takenAt <= LAST_MS && isCount(files) && isCount(bytes);
  return isSound && (lacks === undefined || lacksSchema.safeParse(lacks).success);
}

const copySchema = z
  .object({
    mirror: word,
    source: z.string().max(MAX_TEXT),
    folder: z.string().max(MAX_TEXT),
    verdict: z.enum([...VERDICTS, 'retired']),
    mirroredAt: time.nullable(),
    /** When the report was written. It can exceed what the dates say, if the machine's clock was set back. */
    ageSeconds: count.nullable(),
    staleAfterSeconds: z.number().nonnegative(),
    files: count,
    bytes: count,
    paused: z.boolean(),
    /** Problems that need repair. */
    damage: count,
    /** `files` is how many the guard saw harmed. */
    hold: z.object({ since: time, files: count }).nullable(),
    lastSync: z
      .object({ at: time, outcome: word, error: word.optional(), confined: z.boolean().optional() })
      .nullable(),
    lastVerify: check,
    lastDrill: check,
    encryption: z.enum(ENCRYPTIONS),
    /** Each list of patterns that a snapshot was taken with, as short digests. */
    excludes: z.array(z.array(word)),
    /** Oldest first. */
    snapshots: z.custom<SnapshotRow[]>((rows) => Array.isArray(rows) && rows.every(isRow)),
  })
  .refine(({ excludes, snapshots }) => snapshots.every((row) => (row[4]?.excludes ?? -1) < excludes.length), {
    path: ['excludes'],
  });

export const reportSchema = z.object({
  format: z.literal(REPORT_FORMAT),
  machine: z.string().min(1).max(255),
  version: word,
  writtenAt: time,
  copies: z.array(copySchema).refine((all) => new Set(all.map(({ mirror }) => mirror)).size === all.length),
});

export type Report = z.infer<typeof reportSchema>;
export type ReportedCopy = Report['copies'][number];
export type Fault = Omit<ReportProblem, 'file'>;

export function parseReport(bytes: Buffer): Report | Fault {
  let value: unknown;
  try {
    value = JSON.parse(decodeText(bytes));
  } catch {
    return { kind: 'corrupt', detail: bytes.length === 0 ? 'it is empty' : 'it is not JSON' };
  }
  const { format } = (value ?? {}) as { format?: unknown };
  if (typeof format === 'number' && format > REPORT_FORMAT)
    return { kind: 'newer-format', detail: `it has format ${format}; update Lifeboat here to read it` };
  const { data, error } = reportSchema.safeParse(value);
  if (data) return data;
  const field = error.issues[0]?.path.join('.');
  return { kind: 'corrupt', detail: field ? `its ${field} is missing or wrong` : 'it is not a report' };
}
