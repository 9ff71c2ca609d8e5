import type { LucideIcon } from '@lucide/svelte';
import CircleOff from '@lucide/svelte/icons/circle-off';
import type { CopyVerdict, FleetCopy, ReportProblem } from '#shared/fleet.ts';
import { VERDICT_LOOKS } from '../mirror/verdicts.ts';
import type { Tone } from '../ui/tone.ts';

/** An old reading keeps its bad news, but cannot vouch for a good copy. */
export function lookOf(
  verdict: CopyVerdict,
  isOld: boolean,
  isFlawed = false,
): { label: string; shape: LucideIcon; tone: Tone } {
  if (verdict === 'retired') return { label: 'Retired', shape: CircleOff, tone: 'neutral' };
  // It matched the server, and that may be just what is wrong with it.
  if (verdict === 'fresh' && isFlawed) return { ...VERDICT_LOOKS.incomplete, label: 'Has flaws' };
  return verdict === 'fresh' && isOld
    ? { ...VERDICT_LOOKS.unknown, label: 'Was good' }
    : VERDICT_LOOKS[verdict];
}

export const ENCRYPTION_LABELS: Record<FleetCopy['encryption'], string> = {
  encrypted: 'Encrypted',
  plain: 'Not encrypted',
  unknown: 'Unknown',
};

export const KEY_LABELS = { confined: 'Confined', unconfined: 'Not confined', unknown: 'Unknown' };

export const FAULT_LABELS: Record<ReportProblem['kind'], string> = {
  corrupt: 'Corrupt',
  oversized: 'Too large',
  'future-dated': 'Dated in the future',
  misnamed: 'Under the wrong name',
  'not-a-file': 'Not a file',
  unreadable: 'Unreadable',
  'newer-format': 'From a newer Lifeboat',
};

/** With its zone, since a fleet spans several. */
export function zonedMoment(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
}

/** The engine writes UTC, and "Before the disaster" takes this computer's time. */
export function withLocalTimes(sentence: string): string {
  return sentence.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) =>
    Number.isNaN(Date.parse(time)) ? time : zonedMoment(time),
  );
}
