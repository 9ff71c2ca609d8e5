// Has the server hash its files, and compares them with the copy a few hundred at a time.
import type { Problem } from '#shared/reports.ts';
import { chunks, sum } from '../collections.ts';
import type { Meter } from '../meter.ts';
import { type Guess, refute } from '../plan/identify.ts';
import { keeping } from '../plan/target.ts';
import type { Sighting } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import type { State } from '../store/state.ts';
import { diff } from '../tree/diff.ts';
import { hashOf, isFile } from '../tree/entry.ts';
import { type BytePath, display, ROOT } from '../tree/names.ts';
import { atRoot, finder, walkFiles } from '../tree/walk.ts';

const GROUP_FILES = 256;
/** One request's worth, with each file counting for at least `FILE_WEIGHT`. */
const REQUEST_BYTES = 1 << 30;
const FILE_WEIGHT = 1 << 16;

export interface Comparison {
  /** In the ordinary way: the size or the date shows it. */
  changed: BytePath[];
  /** Other content under the same size and date. */
  rotted: State['rotted'];
  unreadable: BytePath[];
  /** Found rotted earlier, and now moved, unreadable or otherwise not compared. The next sync follows them up. */
  unsettled: State['rotted'];
  /** The last path that was compared, if time ran out before the end. */
  stoppedAt: BytePath | undefined;
}

/** Paths in the order of a walk, in which a folder's contents come before a longer name beside it. */
const inWalkOrder = (path: BytePath): string => path.replaceAll('/', '\0');

export function sourceProblems({ rotted, unreadable }: Pick<Comparison, 'rotted' | 'unreadable'>): Problem[] {
  const detail =
    'on the server its content has changed under the same size and date; the copy keeps the good one';
  return [
    ...rotted.map(({ path }): Problem => ({ path: display(path), kind: 'source-rotted', detail })),
    ...unreadable.map((path): Problem => ({
      path: display(path),
      kind: 'source-unreadable',
      detail: 'the server cannot read it',
    })),
  ];
}

export async function compareWithSource(
  remote: Remote,
  { trees, head, scan }: Sighting,
  known: State['rotted'],
  meter: Meter,
  part: { after: BytePath; seconds: number } = { after: ROOT, seconds: Infinity },
): Promise<Comparison> {
  const unreadable = scan.unread.map(({ path }) => path);
  const changed = new Set<BytePath>();
  for (const { before, after } of diff(trees, head, keeping(trees, head, scan.root, new Set(unreadable)))) {
    const item = after ?? before;
    const alike =
      isFile(before) &&
      isFile(after) &&
      before.entry.size === after.entry.size &&
      before.entry.mtime === after.entry.mtime;
    if (item && item.entry.kind !== 'folder' && !alike) changed.add(item.path);
  }
  function* unchanged(): Generator<Guess> {
    const recorded = finder(trees, head);
    const after = inWalkOrder(part.after);
    for (const file of walkFiles(trees, atRoot(scan.root))) {
      if (inWalkOrder(file.path) <= after) continue;
      const old = changed.has(file.path) ? undefined : recorded(file.path);
      if (isFile(old)) yield { file, hash: hashOf(old.entry) };
    }
  }

  meter.begin('comparing', scan.root.tree);
  const rotted: State['rotted'] = [];
  const until = meter.seconds + part.seconds;
  let stoppedAt: BytePath | undefined;
  for (const guesses of chunks(unchanged(), REQUEST_BYTES, ({ file }) =>
    Math.max(FILE_WEIGHT, file.entry.size),
  )) {
    const doubtful = remote.computer ? await refute(remote.computer, guesses, GROUP_FILES) : guesses;
    const answers = await remote.hash(doubtful.map(({ file }) => file));
    doubtful.forEach(({ file: { path, entry }, hash }, index) => {
      const answer = answers[index];
      if (answer === 'unreadable') unreadable.push(path);
      else if (typeof answer !== 'object') changed.add(path);
      else if (answer.hash !== hash)
        rotted.push({ path, size: entry.size, mtime: String(entry.mtime), stamp: entry.stamp });
    });
    meter.add(
      guesses.length,
      sum(guesses, ({ file }) => file.entry.size),
    );
    if (meter.seconds < until) continue;
    stoppedAt = guesses.at(-1)?.file.path;
    break;
  }
  const unsettled = known.filter(
    ({ path }) => changed.has(path) || unreadable.some((unread) => `${path}/`.startsWith(`${unread}/`)),
  );
  return { changed: [...changed], rotted, unreadable, unsettled, stoppedAt };
}
