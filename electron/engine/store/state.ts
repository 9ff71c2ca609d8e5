// What Lifeboat knows about a mirror beyond its snapshots. Only the holder of the lock writes it.
import { z } from 'zod';
import type { Hold } from '#shared/guard.ts';
import type { Unread } from '#shared/reports.ts';
import type { LastSync, LastVerify } from '#shared/status.ts';
import type { Notice } from '#shared/notices.ts';
import type { BytePath } from '../tree/names.ts';
import { readDocument, storedTime } from './document.ts';
import type { Layout } from './layout.ts';

/** Only the fields that a status cannot do without are checked. The rest is kept as it is. */
function objectOf<Shape>(needed: { [Field in keyof Shape]?: z.ZodType }): z.ZodType<Shape> {
  const schema = z.object(needed);
  return z.custom<Shape>((value) => schema.safeParse(value).success);
}

const objects = z.array(z.object({}));

const pinSchema = z.object({
  snapshot: z.number(),
  reason: z.string(),
  /** Null while its cause lasts, and for a pin set by hand. */
  until: storedTime.nullable(),
  by: z.enum(['hold', 'guard', 'owner']),
});

/** A round of the background verify. */
const roundSchema = z.object({
  startedAt: storedTime,
  /** The key of the last thing that it read. */
  after: z.string(),
  files: z.number(),
  bytes: z.number(),
  problemCount: z.number(),
  share: z.number(),
});

/** A long sync: when it scanned, in milliseconds, and the size of the files that it then had to fetch. */
const stintSchema = z.object({ at: z.number(), due: z.number(), seconds: z.number(), finished: z.boolean() });

export const stateSchema = z.object({
  mirroredAt: storedTime.nullable(),
  /** The server's clock and disks at the last scan that was mirrored. */
  clock: z.string().optional(),
  volumes: z.string().optional(),
  lastSync: objectOf<LastSync>({ at: storedTime, endedAt: storedTime.optional() }).nullable(),
  lastVerify: objectOf<LastVerify>({ at: storedTime, problems: objects }).nullable(),
  /** Problems in the copy that the last verify left. */
  damage: z.number(),
  /** Files that the last sync found missing or edited in `current/`, and could not put back. */
  unmended: z.number(),
  unreadCount: z.number(),
  unread: z.array(objectOf<Unread>({ path: z.string() })),
  hold: objectOf<Hold>({ since: storedTime, findings: objects }).nullable(),
  pins: z.array(pinSchema),
  notices: z.array(objectOf<Notice>({ at: storedTime, message: z.string() })),
  /** Content that history is known not to have, and whose loss its owner has been told of. */
  lost: z.array(z.string()),
  /** Excluded paths whose versions, in snapshots up to `through`, the owner asked to free. */
  freed: z.array(z.object({ patterns: z.array(z.string()), through: z.number() })),
  /** Files found rotted on the server. No sync takes them while they keep this size and date. */
  rotted: z.array(
    z.object({ path: z.custom<BytePath>(), size: z.number(), mtime: z.string(), stamp: z.number() }),
  ),
  prunedAt: storedTime.nullable(),
  round: roundSchema.optional(),
  allReadSince: storedTime.optional(),
  comparedAt: storedTime.optional(),
  /** A comparison with the server that is under way, and the last path that it reached. */
  comparing: z.object({ startedAt: storedTime, after: z.custom<BytePath>() }).optional(),
  packedAt: storedTime.optional(),
  stints: z.array(stintSchema).optional(),
  /** When the listings that the last hold recorded may go. */
  basesUntil: storedTime.optional(),
});

export type State = z.infer<typeof stateSchema>;
export type Round = z.infer<typeof roundSchema>;
export type Stint = z.infer<typeof stintSchema>;
export type Pin = z.infer<typeof pinSchema>;

export const INITIAL_STATE: State = {
  mirroredAt: null,
  lastSync: null,
  lastVerify: null,
  damage: 0,
  unmended: 0,
  unreadCount: 0,
  unread: [],
  hold: null,
  pins: [],
  notices: [],
  lost: [],
  freed: [],
  rotted: [],
  prunedAt: null,
};

/** If it cannot be read, holds and pins may have been forgotten, so that counts as damage. */
export function readState(layout: Layout): State {
  return readDocument(layout.state, stateSchema) ?? { ...INITIAL_STATE, damage: 1 };
}

/** Lists that could hold a million paths keep this many as examples. */
export const EXAMPLES = 100;
