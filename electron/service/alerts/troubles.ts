// What is wrong with a mirror that its owner should be told of, and in what words.
import type { AlertKind } from '#shared/api/alerts.ts';
import { describeDrillFailure, isRepairable } from '#shared/drill.ts';
import type { ErrorCode } from '#shared/errors.ts';
import { formatDuration, plural } from '#shared/format.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { WatchState } from '#shared/unattended.ts';
import type { MirrorMemory } from './memory.ts';

export interface Trouble {
  kind: AlertKind;
  title: string;
  message: string;
  /** Where this differs from last time, the trouble is a new one, though no look saw the old one end. */
  episode?: string;
}

/** No retry mends these: they need a person. */
const SIGN_IN_CODES: ErrorCode[] = ['sign-in-needed', 'host-key-unknown', 'host-key-changed'];

function held({ name, hold }: MirrorStatus): Trouble | undefined {
  if (!hold) return undefined;
  return {
    kind: 'held',
    title: `${name} is held for safety`,
    message: `${hold.findings[0]?.message ?? 'The server looks harmed.'} Your copy is untouched. Look at the change, then keep your copy or accept it.`,
    episode: hold.since,
  };
}

function damaged({ name, verdict, reason, lastVerify }: MirrorStatus): Trouble | undefined {
  // A hold takes the verdict, and is just when the copy matters most.
  const hidden = verdict === 'held' && lastVerify?.problems.some(({ kind }) => !kind.startsWith('source-'));
  if (verdict !== 'damaged' && !hidden) return undefined;
  const cause = hidden ? `Verify found ${plural(lastVerify?.problemCount ?? 0, 'problem')}.` : reason;
  return {
    kind: 'damaged',
    title: `The copy of ${name} is damaged`,
    message: `${cause} Open Lifeboat to repair it.`,
  };
}

/** Under any verdict, since a hold or other damage would hide it. */
function failedDrill({ name, drill: { failing, last } }: MirrorStatus): Trouble | undefined {
  if (!failing || !last) return undefined;
  const advice = last.problems.some(isRepairable) ? 'repair the copy' : 'see what went wrong';
  return {
    kind: 'damaged',
    title: `The drill of ${name} failed`,
    message: `${describeDrillFailure(last)} Open Lifeboat to ${advice}.`,
    episode: 'drill',
  };
}

function signIn({ name, lastSync }: MirrorStatus): Trouble | undefined {
  const error = lastSync?.error;
  if (!error || !SIGN_IN_CODES.includes(error.code)) return undefined;
  return {
    kind: 'sign-in-needed',
    title:
      error.code === 'sign-in-needed'
        ? `${name} needs you to sign in`
        : `${name} needs its server’s key checked`,
    message: `${error.message} Your copy is safe, but is not being kept up to date.`,
    episode: error.code,
  };
}

function outOfDate(status: MirrorStatus, known: MirrorMemory, now: number): Trouble | undefined {
  const { name, verdict, reason, lastSync, paused } = status;
  const secondsSince = (time: number): number => (now - time) / 1000;
  const stale = (message: string): Trouble => ({ kind: 'stale', title: `${name} is out of date`, message });

  const away = known.unavailableSince === null ? 0 : secondsSince(known.unavailableSince);
  if (away > known.staleAfterSeconds) {
    const title = `${name} has been unavailable for ${formatDuration(away)}`;
    return { kind: 'unavailable', title, message: `${reason} Nothing has been copied in that time.` };
  }
  if (status.mirroredAt !== null && status.ageSeconds === null)
    return stale(
      'This computer’s clock is behind the last sync, so the copy’s age is unknown. Set the clock right.',
    );

  const age = status.ageSeconds ?? secondsSince(known.mirroredAt ?? known.knownSince);
  if (age <= known.staleAfterSeconds && verdict !== 'stale') return undefined;
  let cause = lastSync?.error?.message ?? 'Open Lifeboat to sync it.';
  if (verdict === 'unavailable' || verdict === 'incomplete') cause = reason;
  else if (paused) cause = 'Syncing is paused.';
  else if (verdict === 'held') cause = 'It stays as it is until you decide about the hold.';
  return known.mirroredAt === null
    ? {
        ...stale(`No sync has been completed in ${formatDuration(age)}. ${cause}`),
        title: `${name} has no complete copy`,
      }
    : stale(`The last complete sync was ${formatDuration(age)} ago. ${cause}`);
}

function outpaced({ name, notices }: MirrorStatus): Trouble | undefined {
  const notice = notices.find(({ kind }) => kind === 'outpaced');
  return notice && { kind: 'outpaced', title: `${name} is falling behind`, message: notice.message };
}

function massDeletion(name: string, alarm: WatchState['alarm'] | undefined): Trouble | undefined {
  if (!alarm) return undefined;
  return {
    kind: 'mass-deletion',
    title: `Files of ${name} are being deleted on the server`,
    message: `At least ${plural(alarm.files, 'file')} so far. Your copy is untouched. If this is not meant, stop it at the server now.`,
  };
}

function localEdit(name: string, edits: WatchState['localEdits'] | undefined): Trouble | undefined {
  if (!edits) return undefined;
  const [example] = edits.examples;
  return {
    kind: 'local-edit',
    title: `The copy of ${name} was edited by hand`,
    message: `${plural(edits.count, 'path')} changed in current/${example ? ` (${example})` : ''}. The next sync sets edits aside and puts the server’s version back. Take a copy to work on instead.`,
  };
}

/** Worst first. */
export function troublesOf(
  status: MirrorStatus,
  watch: WatchState | undefined,
  known: MirrorMemory,
  now: number,
): Trouble[] {
  return [
    massDeletion(status.name, watch?.alarm),
    held(status),
    failedDrill(status) ?? damaged(status),
    signIn(status),
    outOfDate(status, known, now),
    outpaced(status),
    localEdit(status.name, watch?.localEdits),
  ].filter((trouble) => trouble !== undefined);
}
