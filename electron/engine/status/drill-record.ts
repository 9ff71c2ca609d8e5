// The last drill's result. It has a file of its own, since a drill runs beside the mirror's writer.
import { z } from 'zod';
import { type DrillResult, type DrillStatus, isRepairable } from '#shared/drill.ts';
import { diskPath, removeAll, writeAtomically } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { readDocument, readJson, writeDocument } from '../store/document.ts';
import { EXAMPLES, type State } from '../store/state.ts';
import { CLOCK_SLACK_MS, DAY_MS } from '../time.ts';
import { type BytePath, join } from '../tree/names.ts';

/** With more than this, only a drill of everything can show that all of them are mended. */
export const MAX_SUSPECTS = 1000;
const GRACE_MS = 2 * DAY_MS;

const suspectSchema = z.object({ snapshot: z.number(), path: z.custom<BytePath>() });

const recordSchema = z.object({
  last: z.custom<DrillResult>((value) => Array.isArray((value as DrillResult | null)?.problems)).optional(),
  /** What the next drill must restore again, whatever its sample. */
  suspects: z.array(suspectSchema).default([]),
  /** It failed on more than is listed, or on the catalog. */
  needsFull: z.boolean().default(false),
  /** Whether a repair could mend all of its problems. */
  repairable: z.boolean().default(true),
  /** The state's `allReadSince` at the time, which a clock that is set back cannot pass off as later. */
  readBefore: z.string().optional(),
  fault: z.object({ at: z.string(), message: z.string() }).optional(),
});

const outputSchema = z.object({ at: z.string(), output: z.string() });

export type Suspect = z.infer<typeof suspectSchema>;
export type DrillRecord = z.infer<typeof recordSchema>;

export const NO_DRILLS: DrillStatus = {
  last: null,
  failing: false,
  overdue: false,
  everySeconds: null,
  fault: null,
};

/** This user's folder for one mirror's drills. A mirror's id may come from anyone, so it is never a name itself. */
export function drillFolder(home: string, { identity }: { identity: { id: string } }): BytePath {
  return join(diskPath(home), `drills/${sha256(identity.id).slice(0, 16)}`);
}

const outputPath = (home: string, mirror: Mirror): BytePath => join(drillFolder(home, mirror), 'output.json');

/** A failure is noted here first: a disk that is dying or full is the likeliest both to fail and to refuse the news. */
const failurePath = (home: string, mirror: Mirror): BytePath =>
  join(drillFolder(home, mirror), 'failure.json');

export function readRecord(mirror: Mirror): DrillRecord {
  const stored = readDocument(mirror.layout.drill, recordSchema);
  const unstored = readJson(failurePath(mirror.home, mirror), recordSchema);
  if (unstored?.last && unstored.last.at > (stored?.last?.at ?? ''))
    return { ...unstored, fault: stored?.fault };
  return stored ?? { suspects: [], needsFull: false, repairable: true };
}

/** What a command printed may be a secret, so that stays with its user. */
export function saveResult(
  home: string,
  mirror: Mirror,
  result: DrillResult,
  rest: Pick<DrillRecord, 'suspects' | 'needsFull' | 'readBefore'>,
): void {
  const { at, command, problems } = result;
  const last = {
    ...result,
    problems: problems.slice(0, EXAMPLES),
    command: command && { ...command, output: '' },
  };
  const record = { last, repairable: problems.every(isRepairable), ...rest };
  try {
    if (problems.length > 0) writeAtomically(failurePath(home, mirror), JSON.stringify(record));
    else removeAll(failurePath(home, mirror));
    if (command) writeAtomically(outputPath(home, mirror), JSON.stringify({ at, output: command.output }));
  } finally {
    writeDocument(mirror.layout.drill, record);
  }
  removeAll(failurePath(home, mirror));
}

export function saveFault(mirror: Mirror, fault: DrillRecord['fault']): void {
  writeDocument(mirror.layout.drill, { ...readRecord(mirror), fault });
}

/** Whether every byte has been read back since the drill, and nothing is left wrong. */
export function isMended(
  { last, readBefore }: DrillRecord,
  { allReadSince, damage, unmended }: State,
): boolean {
  if (!last || allReadSince === undefined || allReadSince === readBefore) return false;
  return allReadSince >= last.at && damage + unmended === 0;
}

function withOutput(last: DrillResult, mirror: Mirror): DrillResult {
  const kept = last.command ? readJson(outputPath(mirror.home, mirror), outputSchema) : undefined;
  return last.command && kept?.at === last.at
    ? { ...last, command: { ...last.command, output: kept.output } }
    : last;
}

export function drillStatus(mirror: Mirror, state: State): DrillStatus {
  const record = readRecord(mirror);
  const { last, fault = null } = record;
  const { drill, everySeconds, liveWatch } = mirror.registration;
  const every = (drill.everySeconds ?? Infinity) * 1000;
  const since = Date.now() - Date.parse(last?.at ?? mirror.identity.createdAt);
  const isLate = since > every + Math.min(every, GRACE_MS) || (since < -CLOCK_SLACK_MS && every < Infinity);
  return {
    last: last ? withOutput(last, mirror) : null,
    failing: !!last?.problemCount && !(record.repairable && isMended(record, state)),
    overdue: isLate && state.mirroredAt !== null,
    // Like all upkeep, it leaves alone a mirror that is synced only by hand.
    everySeconds: everySeconds !== null || liveWatch ? drill.everySeconds : null,
    fault,
  };
}
