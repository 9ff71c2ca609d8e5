// Finds out what the server already holds of the files in a batch, in a few round trips for them all.
import { inParallel } from '../../collections.ts';
import { MIN_DELTA_BYTES } from '../../delta/matcher.ts';
import { UpwardMatcher } from '../../delta/upward.ts';
import { HASH_BYTES } from '../../hash.ts';
import type { HelperRemote } from '../../remote/helper/remote.ts';
import { type Quest, searchAll } from '../../transfer/rounds.ts';
import { isFile, type LocatedFile } from '../../tree/entry.ts';
import { draftOf } from '../draft.ts';
import { type FileChange, type FileJob, lendCopy } from './job.ts';
import { Steps } from './steps.ts';

/** A smaller file is sent again rather than resumed. */
const RESUMED_BYTES = 64 << 10;
const DRAFT_ANSWER_BYTES = 9 + HASH_BYTES;

export function basisOf({ basis, replaces }: FileChange): LocatedFile | undefined {
  return basis ?? (isFile(replaces) ? replaces : undefined);
}

async function findDrafts({ session }: HelperRemote, jobs: FileJob[]): Promise<void> {
  if (jobs.length === 0) return;
  const request = new Steps();
  for (const { change } of jobs) request.path(draftOf(change.path));
  const answer = await session.ask('drafts', request.view(), jobs.length * DRAFT_ANSWER_BYTES);
  for (const job of jobs) {
    if (answer.u8() === 0) continue;
    job.draft = { size: answer.u32() + 2 ** 32 * answer.u32(), hash: answer.text(HASH_BYTES, 'hex') };
  }
}

async function findCopies(remote: HelperRemote, jobs: FileJob[]): Promise<void> {
  const deltas: (Quest & { job: FileJob; matcher: UpwardMatcher })[] = [];
  for (const job of jobs) {
    const [file, { size, hash }] = [basisOf(job.change), job.change.entry];
    if (!file || size === 0) continue;
    if (file.entry.hash === hash && job.mismatches === 0) {
      job.reuse = { basis: file.path, copies: [{ start: 0, end: size, from: 0 }] };
    } else if (Math.min(size, file.entry.size) >= MIN_DELTA_BYTES) {
      const matcher = new UpwardMatcher(file.entry.size, size, job.mismatches > 0);
      deltas.push({ job, file, matcher, lend: (search) => lendCopy(job, search) });
    }
  }
  await searchAll(remote, deltas);
  for (const { job, file, matcher } of deltas) job.reuse = { basis: file.path, copies: matcher.copies };
}

export async function findHoldings(remote: HelperRemote, jobs: FileJob[]): Promise<void> {
  const hopeful = jobs.filter(({ mismatches }) => mismatches < 2);
  const large = hopeful.filter(({ change }) => change.entry.size > RESUMED_BYTES);
  await inParallel([() => findDrafts(remote, large), () => findCopies(remote, hopeful)], 2, (find) => find());
}
