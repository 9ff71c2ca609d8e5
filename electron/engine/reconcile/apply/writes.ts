// Turns steps into the changes that put files and links in place.
import type { Content } from '../../disk/source.ts';
import type { Guess } from '../../plan/identify.ts';
import type { Owners } from '../../restore/owners.ts';
import type { Sources } from '../../store/sources.ts';
import type { Change } from '../../target/target.ts';
import { type FileEntry, hashOf, isFile, isFolder, type Located } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import { finder, walkFiles } from '../../tree/walk.ts';
import type { Step } from './arrange.ts';
import type { Sight } from './assess.ts';

const familyOf = ({ linkGroup, mtime, hash }: FileEntry): string => `${linkGroup} ${mtime} ${hash}`;

/** For each set of hard links that has a name to come back: a name of it that the server still holds, and keeps. */
export async function survivingLinks(
  steps: Step[],
  mirrorRoot: Located,
  { remote, view, prover }: Sight,
): Promise<Map<string, BytePath>> {
  const families = new Set(
    steps.flatMap(({ task: { wanted } }) =>
      wanted?.kind === 'file' && wanted.linkGroup ? [familyOf(wanted)] : [],
    ),
  );
  if (families.size === 0) return new Map();
  const changing = new Set(steps.map(({ task }) => task.path));
  const onServer = finder(view.trees, view.root);
  const guesses: (Guess & { family: string })[] = [];
  for (const { path, entry } of walkFiles(view.trees, mirrorRoot)) {
    const family = entry.linkGroup ? familyOf(entry) : '';
    const file = families.has(family) && !changing.has(path) ? onServer(path) : undefined;
    if (isFile(file) && file.entry.size === entry.size) guesses.push({ file, hash: hashOf(entry), family });
  }
  const wrong = await prover.check(remote, guesses);
  return new Map(
    guesses.filter(({ file }) => !wrong.has(file.path)).map(({ family, file }) => [family, file.path]),
  );
}

const contentOf = (data: Buffer): Content => ({
  size: data.length,
  read: (offset, length) => Promise.resolve(data.subarray(offset, offset + length)),
  close: () => undefined,
});

export interface Means {
  sources: Sources;
  owners: Owners;
  inMirror: (path: BytePath) => Located | undefined;
  /** From `survivingLinks`. Each first name of a set that is written is added. */
  links: Map<string, BytePath>;
}

export function* writesOf(steps: Step[], { sources, owners, inMirror, links }: Means): Generator<Change> {
  for (const { task, found } of steps) {
    const { path, wanted, merge } = task;
    const replaces = isFolder(found) ? undefined : found;
    const basis = isFile(found) ? found : undefined;
    if (wanted?.kind === 'link') yield { action: 'write-link', path, replaces, entry: owners.of(wanted) };
    if (wanted?.kind !== 'file') continue;
    if (merge) {
      // Its owner and mode may have been put right since the plan.
      const { mode, uid, gid } = basis?.entry ?? wanted;
      const entry = { ...wanted, mode, uid, gid };
      yield {
        action: 'write-file',
        path,
        replaces,
        basis,
        entry,
        supply: (attempt) => attempt(contentOf(merge)),
      };
      continue;
    }
    const supply = sources.supply({ path, place: inMirror(path)?.place ?? path, entry: wanted });
    const file = { path, replaces, entry: owners.of(wanted), supply };
    const to = wanted.linkGroup ? links.get(familyOf(wanted)) : undefined;
    if (wanted.linkGroup && to === undefined) links.set(familyOf(wanted), path);
    yield to === undefined ? { action: 'write-file', ...file, basis } : { action: 'hard-link', ...file, to };
  }
}
