// A copy never gets younger. The greatest age that it has been seen to have is kept, and counting goes on from
// there, so a clock that is set back costs at most the time since the last look.
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { diskPath, makeFolderAndParents, writeAtomically } from '../disk/files.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { readJson } from '../store/document.ts';
import { CLOCK_SLACK_MS, MINUTE_MS } from '../time.ts';
import { fromText, join } from '../tree/names.ts';

const SAVE_EVERY_MS = 5 * MINUTE_MS;

const markSchema = z.object({
  /** The sync that it counts from. The next one starts afresh, so a clock that ran ahead does no lasting harm. */
  mirroredAt: z.string(),
  /** In milliseconds: the copy was this old when the clock read `seenAt`. */
  age: z.number(),
  seenAt: z.number(),
});

type AgeMark = z.infer<typeof markSchema>;

/** The age in milliseconds, and a new mark if one is worth saving. */
function reckonAge(
  mirroredAt: string,
  saved: AgeMark | undefined,
  staleAfter: number,
  now: number,
): { age: number; mark?: AgeMark } {
  const last = saved?.mirroredAt === mirroredAt ? saved : { age: 0, seenAt: Date.parse(mirroredAt) };
  const passed = now - last.seenAt;
  const age = last.age + Math.max(0, passed);
  const wentStale = last.age <= staleAfter && age > staleAfter;
  const worthSaving = wentStale || passed >= SAVE_EVERY_MS || passed < -CLOCK_SLACK_MS;
  return worthSaving ? { age, mark: { mirroredAt, age, seenAt: now } } : { age };
}

/** In milliseconds. The mark is this user's, since it is about this computer's clock and needs no lock. */
export function ageOf({ home, identity, settings }: Mirror, mirroredAt: string): number {
  const folder = join(diskPath(home), 'ages');
  const file = join(folder, fromText(`${encodeURIComponent(identity.id)}.json`));
  const staleAfter = settings.staleAfterSeconds * 1000;
  const { age, mark } = reckonAge(mirroredAt, readJson(file, markSchema), staleAfter, Date.now());
  try {
    if (mark) {
      makeFolderAndParents(folder);
      writeAtomically(file, JSON.stringify(mark));
    }
  } catch (error) {
    // A full or read-only home must not hide the status.
    if (!(error instanceof LifeboatError)) throw error;
  }
  return age;
}
