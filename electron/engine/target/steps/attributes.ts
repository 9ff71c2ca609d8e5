import { type Entry, NANOSECONDS } from '../../tree/entry.ts';
import type { Shortfall } from '../target.ts';

const SET_USER = 0o4000;
const SET_GROUP = 0o2000;
/** FAT's step. A date that a disk only rounds has been carried over. */
const DATE_SLACK = 2n * NANOSECONDS;

export type Held = Pick<Entry, 'mode' | 'uid' | 'gid' | 'mtime'>;

/** Each call tries, and answers with what the file has afterwards: many disks accept what they do not keep. */
export interface Subject {
  setOwners(uid: number, gid: number): Promise<Held>;
  /** A link has no mode. */
  setModeAndDate(mode: number | undefined, mtime: bigint): Promise<Held>;
}

/** Owners come first, because changing them clears the set-id bits, and each bit returns only with its owner. */
export async function giveAttributes(subject: Subject, entry: Entry): Promise<Shortfall[]> {
  let held = await subject.setOwners(entry.uid, entry.gid);
  // An account that cannot give a file away may still belong to its group.
  if (held.uid !== entry.uid && held.gid !== entry.gid) held = await subject.setOwners(held.uid, entry.gid);
  const unearned = (held.uid === entry.uid ? 0 : SET_USER) | (held.gid === entry.gid ? 0 : SET_GROUP);
  held = await subject.setModeAndDate(
    entry.kind === 'link' ? undefined : entry.mode & ~unearned,
    entry.mtime,
  );

  const drift = held.mtime - entry.mtime;
  const shortfalls: Shortfall[] = [];
  if (unearned !== 0) shortfalls.push('owner');
  if (entry.kind !== 'link' && held.mode !== entry.mode) shortfalls.push('mode');
  if (drift >= DATE_SLACK || drift <= -DATE_SLACK) shortfalls.push('date');
  return shortfalls;
}
