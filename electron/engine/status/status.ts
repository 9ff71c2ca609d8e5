// A mirror's status comes from a few small files, so it takes no lock and never opens the catalog.
import { describeDrillFailure, type DrillStatus } from '#shared/drill.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import { formatDuration, plural } from '#shared/format.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Notice } from '#shared/notices.ts';
import { disk } from '../disk/disk.ts';
import { listIfPresent } from '../disk/files.ts';
import { partlyErased, placeStatus } from '../host/status.ts';
import { lineStatus } from '../line/status.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { findRegistration, mirrorNames } from '../mirror/registry.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { isPaused, managedOf } from '../policy/enforce.ts';
import { isDocumentSound } from '../store/document.ts';
import { pendingJournalPath } from '../store/journal.ts';
import { isLitter } from '../store/litter.ts';
import { readHeader, recordNumbers, recordPath } from '../store/records.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { INITIAL_STATE, readState, type State } from '../store/state.ts';
import { CLOCK_SLACK_MS, DAY_MS, isoTime } from '../time.ts';
import type { BytePath } from '../tree/names.ts';
import { ageOf } from './age.ts';
import { drillStatus, NO_DRILLS } from './drill-record.ts';

const CLOCK_SLACK_SECONDS = CLOCK_SLACK_MS / 1000;
const READ_BACK_OVERDUE_DAYS = 10;

interface Facts {
  state: State;
  drill: DrillStatus;
  head: Snapshot | undefined;
  /** What is plainly wrong with the folder, if anything. */
  broken: string | undefined;
  interrupted: boolean;
  age: number | null;
  staleAfterSeconds: number;
}

function judge({
  state,
  drill,
  head,
  broken,
  interrupted,
  age,
  staleAfterSeconds,
}: Facts): Pick<MirrorStatus, 'verdict' | 'reason'> {
  const is = (verdict: MirrorStatus['verdict'], reason: string): ReturnType<typeof judge> => ({
    verdict,
    reason,
  });
  if (state.hold) return is('held', `${state.hold.findings[0]?.message ?? ''} The copy is untouched.`);
  if (broken) return is('damaged', broken);
  if (state.damage > 0)
    return is(
      'damaged',
      `${plural(state.damage, 'problem')} in the copy still ${state.damage === 1 ? 'needs' : 'need'} repair.`,
    );
  if (state.unmended > 0)
    return is('damaged', `The copy has ${plural(state.unmended, 'file')} missing or edited.`);
  if (drill.failing && drill.last) return is('damaged', describeDrillFailure(drill.last));
  if (state.rotted.length > 0)
    return is(
      'incomplete',
      `${plural(state.rotted.length, 'file')} rotted on the server. The copy keeps the good content.`,
    );
  if (state.unreadCount > 0)
    return is('incomplete', `The last sync could not copy ${plural(state.unreadCount, 'path')}.`);
  if (head?.partial || (head && age === null) || interrupted)
    return is('incomplete', 'A sync has begun to land and has not finished.');
  if (age === null) return is('never-synced', 'Nothing has been copied yet.');
  if (age < -CLOCK_SLACK_SECONDS)
    return is('stale', "This computer's clock is behind the last sync, so the copy's age is unknown.");
  if (age > staleAfterSeconds) return is('stale', `The last complete sync was ${formatDuration(age)} ago.`);
  return is('fresh', 'The copy matched the server at the last good sync.');
}

/** Whoever empties a folder in Finder leaves a `.DS_Store` there. */
function isEmptied(current: BytePath, files: number): boolean {
  const names = listIfPresent(current);
  // The tree itself may hold nothing but litter.
  return names.length < files && names.every(isLitter);
}

function setAsideNotice({ layout, name }: Mirror): Notice[] {
  const newest = listIfPresent(layout.setAside).sort().at(-1);
  if (!newest) return [];
  const message = `Edits made in current/ were set aside, and are kept until you discard them: see "lifeboat edits ${name}".`;
  return [
    { kind: 'local-edit', at: isoTime(Math.round(disk.lstat(layout.setAside)?.mtimeMs ?? 0)), message },
  ];
}

/** However the weekly read-back fell behind (failing, on battery, never started), that must not pass in silence. */
function overdueNotice({ name, identity }: Mirror, { allReadSince, mirroredAt }: State): Notice[] {
  const due = Date.parse(allReadSince ?? identity.createdAt) + READ_BACK_OVERDUE_DAYS * DAY_MS;
  if (mirroredAt === null || Date.now() < due) return [];
  const message = `The copy has not been read back in full for over ${READ_BACK_OVERDUE_DAYS} days, so damage could be going unseen. Verify ${name}.`;
  return [{ kind: 'verify-overdue', at: isoTime(due), message }];
}

/** Below zero if the clock is behind the last sync. */
function secondsSince(mirroredAt: string, mirror: Mirror): number {
  const byClock = Date.now() - Date.parse(mirroredAt);
  const counted = ageOf(mirror, mirroredAt);
  return Math.floor((byClock < -CLOCK_SLACK_MS ? byClock : Math.max(byClock, counted)) / 1000);
}

export function statusOf(mirror: Mirror): MirrorStatus {
  const { home, name, layout, settings, registration } = mirror;
  const state = readState(layout);
  const newest = recordNumbers(layout).at(-1);
  const head = newest === undefined ? undefined : readHeader(recordPath(layout, newest))?.snapshots.at(-1);
  let broken: string | undefined;
  if (!head && (newest !== undefined || state.mirroredAt))
    broken = 'The record of the last snapshot cannot be read.';
  else if (head?.files && isEmptied(layout.current, head.files) && !pendingJournalPath(layout)) {
    broken = 'The current/ folder is empty or gone.';
  } else if (!isDocumentSound(layout.settings, settingsSchema)) {
    broken = `Its settings.json is damaged or was edited by hand, so the last saved settings apply. Verify with --repair, and change settings with "lifeboat set".`;
  }
  const age = state.mirroredAt === null ? null : secondsSince(state.mirroredAt, mirror);
  const { staleAfterSeconds } = settings;
  const drill = drillStatus(mirror, state);
  const interrupted = pendingJournalPath(layout) !== undefined;
  const place = placeStatus(mirror);
  return {
    name,
    source: settings.source,
    folder: registration.folder,
    ...judge({ state, drill, head, broken, interrupted, age, staleAfterSeconds }),
    ...reported(state),
    drill,
    ageSeconds: age === null || age < -CLOCK_SLACK_SECONDS ? null : Math.max(0, age),
    staleAfterSeconds,
    files: head?.files ?? 0,
    bytes: head?.bytes ?? 0,
    paused: isPaused(mirror),
    managed: managedOf(home, { name, folder: registration.folder }),
    line: lineStatus(home, registration),
    ...place,
    notices: [...state.notices, ...setAsideNotice(mirror), ...overdueNotice(mirror, state), ...place.notices],
  };
}

type Reported =
  'readBack' | 'mirroredAt' | 'lastSync' | 'lastVerify' | 'hold' | 'unreadCount' | 'unread' | 'notices';

function reported({
  mirroredAt,
  lastSync,
  lastVerify,
  hold,
  unreadCount,
  unread,
  notices,
  round,
  allReadSince,
  comparedAt,
}: State): Pick<MirrorStatus, Reported> {
  const readBack = {
    share: round?.share ?? null,
    allReadSince: allReadSince ?? null,
    comparedAt: comparedAt ?? null,
  };
  return { mirroredAt, lastSync, lastVerify, readBack, hold, unreadCount, unread, notices };
}

export function mirrorStatus(home: string, name: string): MirrorStatus {
  try {
    return statusOf(loadMirror(home, name));
  } catch (error) {
    if (!(error instanceof LifeboatError) || error.code === 'unknown-mirror') throw error;
    const registration = findRegistration(home, name);
    const { source = '', folder = '' } = registration ?? {};
    const nothing = {
      ...reported(INITIAL_STATE),
      drill: NO_DRILLS,
      ageSeconds: null,
      staleAfterSeconds: 0,
      files: 0,
      bytes: 0,
      paused: false,
      managed: managedOf(home, { name, folder }),
      line: lineStatus(home, registration),
    };
    return {
      name,
      source,
      folder,
      verdict: 'unavailable',
      reason: partlyErased(home, name) ?? toFailure(error).message,
      ...nothing,
    };
  }
}

export function mirrorStatuses(home: string): MirrorStatus[] {
  return mirrorNames(home).map((name) => mirrorStatus(home, name));
}
