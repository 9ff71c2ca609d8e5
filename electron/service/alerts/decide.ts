// Whether to speak. Pure: the same memory, sight and time always give the same alerts.
import type { Alert, AlertKind } from '#shared/api/alerts.ts';
import { printable } from '#shared/format.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { WatchState } from '#shared/unattended.ts';
import { DAY_MS, HOUR_MS, isoTime } from '../../engine/time.ts';
import type { Memory, MirrorMemory } from './memory.ts';
import { troublesOf } from './troubles.ts';

/** For a mirror whose own limit has never been readable. */
const USUAL_STALE_SECONDS = 48 * 3600;
/** These are happening now, and no catching up can make them untrue. */
const URGENT: AlertKind[] = ['mass-deletion', 'local-edit'];

export interface Sight {
  mirrors: MirrorStatus[];
  watches: Record<string, WatchState>;
  /** The mirrors whose sync after a start or a wake has yet to succeed or fail. */
  catchingUp: string[];
}

function learn(earlier: MirrorMemory | undefined, status: MirrorStatus, now: number): MirrorMemory {
  const known = {
    name: status.name,
    mirroredAt: null,
    staleAfterSeconds: USUAL_STALE_SECONDS,
    announced: [],
    ...earlier,
    // A start that is ahead of the clock would put the alert off for as long as the clock was set back.
    knownSince: Math.min(earlier?.knownSince ?? now, now),
    unavailableSince: Math.min(earlier?.unavailableSince ?? now, now),
  };
  if (status.verdict === 'unavailable') return known;
  const mirroredAt = status.mirroredAt === null ? null : Date.parse(status.mirroredAt);
  return { ...known, unavailableSince: null, mirroredAt, staleAfterSeconds: status.staleAfterSeconds };
}

/** A trouble that is out of sight may not be over, and would be announced afresh each time that it came back. */
function mayBeHidden(kind: AlertKind, { verdict, lastSync }: MirrorStatus): boolean {
  return verdict === 'unavailable' || (kind === 'sign-in-needed' && lastSync?.outcome === 'failed');
}

function isReminderDue({ at }: Alert, now: number): boolean {
  const elapsed = now - Date.parse(at);
  return elapsed >= DAY_MS || elapsed < -HOUR_MS;
}

export function decide(memory: Memory, sight: Sight, now: number): { memory: Memory; alerts: Alert[] } {
  const alerts: Alert[] = [];
  const next = sight.mirrors.map((status): MirrorMemory => {
    const { name } = status;
    const earlier = memory.find((mirror) => mirror.name === name);
    const known = learn(earlier, status, now);
    const troubles = troublesOf(status, sight.watches[name], known, now);
    let announced = known.announced.filter(
      ({ alert: { kind } }) => troubles.some((trouble) => trouble.kind === kind) || mayBeHidden(kind, status),
    );

    for (const { kind, title, message, episode = '' } of troubles) {
      if (sight.catchingUp.includes(name) && !URGENT.includes(kind)) continue;
      const last = announced.find((entry) => entry.alert.kind === kind && entry.episode === episode);
      if (last && !isReminderDue(last.alert, now)) continue;
      const at = isoTime(now);
      const id = `${name}/${kind}/${at}`;
      const alert = { id, kind, mirror: name, title, message: printable(message), at, reminder: !!last };
      alerts.push(alert);
      announced = [...announced.filter((entry) => entry.alert.kind !== kind), { alert, episode }];
    }
    return { ...known, announced };
  });
  return { memory: next, alerts };
}
