// A call after each sync that wholly succeeded, so that silence raises an alarm elsewhere.
import { z } from 'zod';
import type { Undelivered } from '#shared/api/alerts.ts';
import type { SyncReport } from '#shared/reports.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Context } from '../context.ts';
import { sha256 } from '../hash.ts';
import { findRegistration } from '../mirror/registry.ts';
import { HOUR_MS, isoTime } from '../time.ts';
import { callAddress, isRetryDue } from './call.ts';
import { HomeFile } from './home-file.ts';

/** Any later, and a heartbeat would tell of a copy much younger than the real one. */
const WORTH_SENDING_MS = HOUR_MS;

const missedSchema = z.object({
  addressHash: z.string(),
  syncedAt: z.number(),
  at: z.number(),
  attempts: z.number(),
  cause: z.string(),
});

type Missed = z.infer<typeof missedSchema>;

const fileOf = (home: string, name: string): HomeFile<Missed> =>
  new HomeFile(home, `heartbeat-${name}`, missedSchema);

async function beat(
  name: string,
  address: string,
  context: Context,
  earlier?: Missed,
): Promise<string | null> {
  const cause = await callAddress(address, { signal: context.signal });
  const at = Date.now();
  const { syncedAt = at, attempts = 0 } = earlier ?? {};
  fileOf(context.home, name).write(
    cause === null ? null : { addressHash: sha256(address), syncedAt, at, attempts: attempts + 1, cause },
  );
  return cause;
}

/** Call once the mirror's lock is released. A heartbeat that fails is noted in the report, and fails nothing. */
export async function withHeartbeat(
  report: SyncReport,
  address: string | undefined,
  context: Context,
): Promise<SyncReport> {
  if (!address || report.outcome !== 'synced') return report;
  const cause = await beat(report.name, address, context);
  return cause === null ? report : { ...report, heartbeatFault: cause };
}

/** A miss at an address that has since been changed or removed is no longer news. */
function missedBy(home: string, name: string): { missed: Missed; address: string } | undefined {
  const missed = fileOf(home, name).read();
  const address = missed && findRegistration(home, name)?.heartbeat;
  return missed && address && sha256(address) === missed.addressHash ? { missed, address } : undefined;
}

function isStillTrue({ syncedAt }: Missed, { lastSync }: MirrorStatus, now: number): boolean {
  return lastSync?.outcome === 'synced' && now >= syncedAt && now - syncedAt < WORTH_SENDING_MS;
}

export function undeliveredHeartbeat(home: string, status: MirrorStatus): Undelivered | undefined {
  const { missed } = missedBy(home, status.name) ?? {};
  if (!missed) return undefined;
  const waiting = isStillTrue(missed, status, Date.now()) ? 1 : 0;
  return { mirror: status.name, channel: 'heartbeat', at: isoTime(missed.at), cause: missed.cause, waiting };
}

/** Sends a missed heartbeat again, if it is time to and no sync has gone wrong since. */
export async function retryHeartbeat(
  status: MirrorStatus,
  context: Context,
  now = Date.now(),
): Promise<void> {
  const found = missedBy(context.home, status.name);
  if (!found || !isStillTrue(found.missed, status, now) || !isRetryDue(found.missed, now)) return;
  await beat(status.name, found.address, context, found.missed);
}
