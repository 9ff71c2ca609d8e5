// Reads back every byte of the copy and of history.
import { hasCode } from '#shared/errors.ts';
import type { Problem } from '#shared/reports.ts';
import { sum } from '../collections.ts';
import { leavesOf } from '../disk/files.ts';
import { hashContent, hashFile, tryContent } from '../disk/source.ts';
import type { Traits } from '../disk/traits.ts';
import { EMPTY_HASH, type Hash } from '../hash.ts';
import { excuser, type Need, neededVersions } from '../history/needs.ts';
import type { Meter } from '../meter.ts';
import type { Catalog } from '../store/catalog.ts';
import { basesIn, hasVersion, openVersion } from '../store/history.ts';
import type { Layout } from '../store/layout.ts';
import { isLitter } from '../store/litter.ts';
import { rootOf, snapshotId } from '../store/snapshot.ts';
import type { State } from '../store/state.ts';
import { type Survey, survey } from '../store/survey.ts';
import { hashOf, type Located, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, display, join } from '../tree/names.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';

export interface Subject {
  layout: Layout;
  traits: Traits;
  catalog: Catalog;
  state: State;
}

export interface Inspection {
  files: number;
  bytes: number;
  problems: Problem[];
  /** With each file whose content is wrong marked `altered`. */
  found: Survey;
  /** The earlier versions that history cannot produce. */
  versions: LocatedFile[];
}

/** After a repair, only what was wrong need be read again. */
export interface Scope {
  paths: Set<BytePath>;
  hashes: Set<Hash>;
}

export function leavesIfReadable(folder: BytePath): { path: BytePath; size: number }[] {
  try {
    return [...leavesOf(folder)];
  } catch (error) {
    if (hasCode(error, 'disk-error')) return [];
    throw error;
  }
}

function problemsOf(layout: Layout, { flaws, extras }: Survey, unreadable: Set<BytePath>): Problem[] {
  const problems: Problem[] = [];
  const add = ({ path }: Pick<Located, 'path'>, kind: Problem['kind'], detail: string): unknown =>
    isLitter(path) || problems.push({ path: display(path) || '.', kind, detail });
  for (const { item, flaw } of flaws.values()) {
    const { kind } = item.entry;
    if (flaw === 'missing') add(item, 'missing', `the ${kind} is not in current/`);
    else if (flaw === 'closed' || unreadable.has(item.path))
      add(item, 'damaged', `the ${kind} cannot be read`);
    else if (flaw === 'altered')
      add(
        item,
        'damaged',
        kind === 'file'
          ? 'its content is not what was copied'
          : `something else stands in place of the ${kind}`,
      );
  }
  for (const { folder, name } of extras) {
    const onDisk = join(join(layout.current, folder.place), name);
    const inside = leavesIfReadable(onDisk).filter(({ path }) => !isLitter(path));
    for (const path of inside.length > 0 ? inside.map((leaf) => join(name, leaf.path)) : [name]) {
      add({ path: join(folder.path, path) }, 'extra', 'it was added here, and is not from the server');
    }
  }
  return problems;
}

export function versionProblem({ file, snapshot }: Need, stored: boolean): Problem {
  return {
    path: display(file.path),
    kind: stored ? 'history-damaged' : 'history-missing',
    detail: `its version in snapshot ${snapshotId(snapshot)} is ${stored ? 'damaged' : 'missing'}`,
  };
}

export async function inspect(
  { layout, traits, catalog, state }: Subject,
  meter: Meter,
  scope?: Scope,
): Promise<Inspection> {
  const snapshots = catalog.snapshots();
  const root = rootOf(catalog, snapshots.at(-1));
  const needs = neededVersions(catalog, snapshots, state.freed);
  const stored = new Map([...needs].filter(([hash]) => hasVersion(layout, hash)));
  const total = {
    files: root.tree.files + stored.size,
    bytes: root.tree.bytes + sum(stored.values(), ({ file }) => file.entry.size),
  };
  if (!scope) meter.begin('verifying', total);
  const read = { files: 0, bytes: 0 };
  const count = (bytes: number): void => {
    read.bytes += bytes;
    meter.add(0, bytes);
  };
  const begin = (path: BytePath): void => {
    read.files++;
    meter.add(1, 0);
    meter.current = path;
  };

  const found = await survey(layout.current, catalog, root, traits, meter);
  const unreadable = new Set<BytePath>();
  for (const item of walkFiles(catalog, atRoot(root))) {
    // A file that only moved is still in the copy, and is checked there.
    if (!stored.has(hashOf(item.entry))) needs.delete(hashOf(item.entry));
    const flaw = found.flaws.get(item.path)?.flaw;
    if (flaw === 'missing' || flaw === 'altered' || (scope && !scope.paths.has(item.path))) continue;
    begin(item.path);
    const hash = await hashFile(join(layout.current, item.place), meter, count);
    if (hash === undefined) unreadable.add(item.path);
    if (hash !== item.entry.hash) found.flaws.set(item.path, { item, flaw: 'altered' });
  }

  const problems = problemsOf(layout, found, unreadable);
  const versions: LocatedFile[] = [];
  const isExcused = excuser(snapshots, state);
  let bases: Set<Hash> | undefined;
  for (const [hash, need] of needs) {
    if (hash === EMPTY_HASH || (scope && !scope.hashes.has(hash))) continue;
    if (stored.has(hash)) {
      begin(need.file.path);
      const actual = await tryContent(
        () => openVersion(layout, hash, meter),
        (content) => hashContent(content, content.size, count),
      );
      // One that was written off stays only while other versions are read from its sound parts.
      if (actual === hash || (isExcused(need) && (bases ??= basesIn(layout)).has(hash))) continue;
    } else if (isExcused(need)) continue;
    versions.push(need.file);
    problems.push(versionProblem(need, stored.has(hash)));
  }
  return { ...read, problems, found, versions };
}
