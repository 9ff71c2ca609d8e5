// The changes that a survey calls for, made one at a time as the target takes them.
import type { Sources } from '../store/sources.ts';
import { draftOf } from '../target/draft.ts';
import type { Change } from '../target/target.ts';
import { isFile, type Located } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { linkGroupOf } from './link-group.ts';
import { pairs } from './pairs.ts';
import type { Spares } from './spares.ts';
import { standingOf, type Survey } from './survey.ts';

/** Puts an item of the mirror at its path. */
export function placing({ path, place, entry }: Located, sources: Sources, replaces?: Located): Change {
  if (entry.kind === 'folder') return { action: 'make-folder', path, entry };
  if (entry.kind === 'link') return { action: 'write-link', path, entry, replaces };
  return { action: 'write-file', path, entry, replaces, supply: sources.supply({ path, place, entry }) };
}

/** `unsettled` are folders that an interrupted run may have left without their modes and dates. */
export function* changesOf(survey: Survey, spares: Spares, unsettled: Set<BytePath>): Generator<Change> {
  const { sides, wrong, owners, left, doomed, anchors } = survey;
  const drafts = new Map(survey.drafts.map((draft) => [draft.path, draft]));
  for (const pair of pairs(sides)) {
    const { want, have } = pair;
    const { path } = want;
    if (left.has(path)) continue;
    const entry = owners.of(want.entry);
    if (have && standingOf(pair, wrong) === 'same') {
      const settles = entry.kind === 'folder' && (unsettled.has(path) || (survey.overwrite && pair.isChosen));
      if (settles || doomed.has(path)) yield { action: 'set-attributes', path, entry, found: have };
      continue;
    }
    const change = placing({ path, place: want.place, entry }, sides.wanted.sources, have);
    const group = isFile(want) ? linkGroupOf(want.entry) : undefined;
    const to = group === undefined ? undefined : anchors.get(group);
    if (change.action !== 'write-file') yield change;
    else if (to !== undefined) yield { ...change, action: 'hard-link', to };
    else {
      // The write resumes that draft, or clears it.
      if (drafts.size > 0) drafts.delete(draftOf(path));
      if (group) anchors.set(group, path);
      change.basis = spares.basisFor(change.entry, have);
      yield change;
    }
    if (have) spares.spend(path);
  }
  for (const [path, found] of drafts) yield { action: 'remove', path, found };
}
