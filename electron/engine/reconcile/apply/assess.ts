// How each task stands on the server now. It runs before the changes, and again as their proof.
import { sum } from '../../collections.ts';
import type { Hash } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { Guess } from '../../plan/identify.ts';
import type { Remote } from '../../remote/remote.ts';
import type { Prover } from '../../restore/prover.ts';
import type { View } from '../../target/view.ts';
import {
  type Entry,
  type FileEntry,
  isFile,
  type Located,
  NANOSECONDS,
  wholeSeconds,
} from '../../tree/entry.ts';
import { ancestorsOf } from '../../tree/names.ts';
import { finder } from '../../tree/walk.ts';
import { CHANGED } from '../sheet/outdated.ts';
import { isClash, type Task } from './tasks.ts';

/** `proved`: it is as wanted. `done`: an earlier apply proved that. `due`: it is as the plan found it. */
export type Standing =
  | { task: Task; found: Located | undefined; state: 'proved' | 'done' | 'due' }
  | { task: Task; state: 'skipped'; detail: string };

export const isFinished = ({ state }: Standing): boolean => state === 'proved' || state === 'done';

export const UNREADABLE = 'the server cannot read it now';

/** SFTP tells only whole seconds, and the plan may have been made one way and be applied the other. */
function sameDate(a: bigint, b: bigint): boolean {
  return a % NANOSECONDS === 0n || b % NANOSECONDS === 0n ? wholeSeconds(a) === wholeSeconds(b) : a === b;
}

function matches(now: Entry | undefined, version: Entry | undefined): boolean {
  if (!now || !version) return now === version;
  if (now.kind === 'link') return version.kind === 'link' && now.target === version.target;
  if (now.kind === 'folder') return version.kind === 'folder';
  if (version.kind !== 'file' || now.size !== version.size) return false;
  return version.hash === undefined ? sameDate(now.mtime, version.mtime) : now.hash === version.hash;
}

/** Undefined where the size alone settles it. */
function likeliestHash({ planned, wanted, applied }: Task, now: FileEntry): Hash | undefined {
  const hashIfFits = (version: Entry | undefined): Hash | undefined =>
    version?.kind === 'file' && version.size === now.size ? version.hash : undefined;
  const [before, after] = [hashIfFits(planned), hashIfFits(wanted)];
  if (applied && !before) return undefined;
  return planned && sameDate(planned.mtime, now.mtime) ? (before ?? after) : (after ?? before);
}

function describeChange({ choice, planned }: Task, now: Entry | undefined): string {
  if (choice === 'server')
    return 'an earlier apply has already changed it; "lifeboat history" lists what that replaced, to restore from';
  if (!now) return 'it has been deleted or moved since the plan was made';
  return planned ? CHANGED : 'it has appeared since the plan was made';
}

/** For a task that an earlier apply proved done, and that is not as wanted any more. */
function judgeAgain(task: Task, found: Located | undefined): Standing {
  const { choice, planned } = task;
  const now = found?.entry;
  if (choice === 'server' || !matches(now, planned)) return { task, found, state: 'done' };
  // Undoing an apply brings back the date too. Anything else that looks like the old damage may be a person's work.
  if (now && planned && (now.kind === 'folder' || sameDate(now.mtime, planned.mtime)))
    return { task, found, state: 'due' };
  const news = now ? 'has been changed back' : 'has gone again';
  const detail = `it ${news} since an earlier apply; decide "server" if someone meant that, or else plan again`;
  return { task, state: 'skipped', detail };
}

function judge(task: Task, found: Located | undefined): Standing {
  const now = found?.entry;
  if (matches(now, task.wanted)) return { task, found, state: 'proved' };
  if (task.applied) return judgeAgain(task, found);
  // A clash takes two steps, and a cut may have come between them.
  if (task.choice !== 'server' && (matches(now, task.planned) || (!now && isClash(task))))
    return { task, found, state: 'due' };
  return { task, state: 'skipped', detail: describeChange(task, now) };
}

export interface Sight {
  remote: Remote;
  view: View;
  prover: Prover;
  meter: Meter;
}

/** A found file has a hash only if the server has just shown it. */
export async function assess(
  tasks: Task[],
  { remote, view, prover, meter }: Sight,
  phase: 'comparing' | 'proving',
): Promise<Standing[]> {
  const find = finder(view.trees, view.root);
  const unread = new Set(view.unread.map(({ path }) => path));
  const looks = tasks.map((task) => {
    const found = find(task.path);
    return { task, found, guess: isFile(found) ? likeliestHash(task, found.entry) : undefined };
  });
  const guesses = looks.flatMap(({ found, guess }): Guess[] =>
    isFile(found) && guess ? [{ file: found, hash: guess }] : [],
  );
  meter.begin(phase, { files: guesses.length, bytes: sum(guesses, ({ file }) => file.entry.size) });
  const wrong = await prover.check(remote, guesses);

  return looks.map(({ task, found, guess }) => {
    const { path } = task;
    const hash = wrong.has(path) ? wrong.get(path) : guess;
    const isHidden = unread.size > 0 && [path, ...ancestorsOf([path])].some((above) => unread.has(above));
    if (isHidden || (guess && !hash)) return { task, state: 'skipped', detail: UNREADABLE };
    return judge(task, isFile(found) ? { ...found, entry: { ...found.entry, hash } } : found);
  });
}
