// What the alerts remember between looks, and between runs of the service. Numbers are milliseconds since 1970.
import { z } from 'zod';
import { ALERT_KINDS } from '#shared/api/alerts.ts';

export const alertSchema = z.object({
  id: z.string(),
  kind: z.enum(ALERT_KINDS),
  mirror: z.string(),
  title: z.string(),
  message: z.string(),
  at: z.iso.datetime(),
  reminder: z.boolean(),
});

const mirrorMemorySchema = z.object({
  name: z.string(),
  /** A mirror with no complete copy ages from here. */
  knownSince: z.number(),
  unavailableSince: z.number().nullable(),
  /** These two are in the mirror's folder, and so cannot be read while its disk is away. */
  mirroredAt: z.number().nullable(),
  staleAfterSeconds: z.number(),
  announced: z.array(z.object({ alert: alertSchema, episode: z.string() })),
});

export const memorySchema = z.array(mirrorMemorySchema);

export type MirrorMemory = z.infer<typeof mirrorMemorySchema>;
export type Memory = MirrorMemory[];
