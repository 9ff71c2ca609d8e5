// Whether a folder's disk is encrypted. Asking can take a second, so the last answer is kept for `status` to show.
import { z } from 'zod';
import { unlessFaulty } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, writeAtomically } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import { readJson } from '../store/document.ts';
import { isoTime, MINUTE_MS } from '../time.ts';
import { type BytePath, join, parentOf } from '../tree/names.ts';
import type { Finding } from './encryption/finding.ts';

const GOOD_FOR_MS = 60 * MINUTE_MS;

const answerSchema = z.object({
  encryption: z.enum(['encrypted', 'plain', 'unknown']),
  detail: z.string(),
  at: z.string(),
  /** The folder's device and inode: an answer does not carry over to another disk at the same path. */
  place: z.string(),
});

export type Answer = z.infer<typeof answerSchema>;

export const answerPath = (home: string, folder: string): BytePath =>
  join(diskPath(home), `encryption/${sha256(folder).slice(0, 16)}.json`);

async function ask(folder: string): Promise<Finding> {
  const { askSystem } = await import('./encryption/ask.ts');
  return askSystem(folder);
}

function placeOf(folder: string): string {
  const stats = unlessFaulty(() => disk.lstat(diskPath(folder)));
  return `${stats?.dev} ${stats?.ino}`;
}

/** Undefined if the system has not been asked about the disk that is there now. */
export function lastAnswer(home: string, folder: string): Answer | undefined {
  const path = answerPath(home, folder);
  const last = disk.lstat(path) && readJson(path, answerSchema);
  return last && last.place === placeOf(folder) ? last : undefined;
}

/**
 * An answer that is at most an hour old, or on Linux, where asking is free, a new one. With `doubtPlain`, a disk
 * that was plain is always asked about again, so that encrypting it takes effect at once.
 */
export async function recentAnswer(
  home: string,
  folder: string,
  { doubtPlain = false } = {},
): Promise<Answer> {
  const place = placeOf(folder);
  const last = unlessFaulty(() => lastAnswer(home, folder));
  const age = last ? Date.now() - Date.parse(last.at) : Infinity;
  const recent = age >= 0 && age < GOOD_FOR_MS ? last : undefined;
  const mustAsk = process.platform === 'linux' || (doubtPlain && recent?.encryption === 'plain');
  if (recent && !mustAsk) return recent;

  const answer = { ...(await ask(folder)), at: isoTime(), place };
  if (recent?.encryption === answer.encryption && recent.detail === answer.detail) return answer;
  unlessFaulty(() => {
    const path = answerPath(home, folder);
    makeFolderAndParents(parentOf(path));
    writeAtomically(path, JSON.stringify(answer));
  });
  return answer;
}
