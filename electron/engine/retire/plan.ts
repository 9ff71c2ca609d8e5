// What retiring a mirror would erase, and what its owner should know first. It changes nothing.
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { listIfPresent } from '../disk/files.ts';
import { cloudAround } from '../host/cloud.ts';
import { readIdentity } from '../mirror/mirror.ts';
import { findRegistration, registrationOf } from '../mirror/registry.ts';
import { type Retirement, retirementOf } from '../mirror/retired.ts';
import { mirrorStatus } from '../status/status.ts';
import { readDocument } from '../store/document.ts';
import { type Layout, layoutOf } from '../store/layout.ts';
import { readState } from '../store/state.ts';
import { isoTime } from '../time.ts';
import { type BytePath, display, join } from '../tree/names.ts';

export const NO_WIPE =
  'This deletes files, and is no forensic wipe: on a disk that is not encrypted they may be recovered. Snapshots, backups, and files, plans or reports that were saved elsewhere are not touched.';

export const HELD =
  'THIS MIRROR IS HELD: the server looks damaged, so this may be the only good copy there is.';

const ONLY_HERE = {
  'set-aside': 'edits that were made in current/ and set aside',
  'seed-kept': 'files of the seed that the server did not have',
  seed: 'a seed that has not been synced yet',
  replaced: 'files that a restore overwrote',
};

export interface RetirementPlan {
  name: string;
  folder: string;
  /** Of the newest snapshot. History goes too. */
  files: number;
  bytes: number;
  held: boolean;
  /** An earlier run began to erase it. */
  resuming: boolean;
  /** It is gone already, and all that is left is to tell the fleet. */
  erased: boolean;
  warnings: string[];
}

/** The mirror's identity takes this name while it is erased: it is then no mirror, and its disk is still known. */
export const markOf = (layout: Layout): BytePath => join(layout.private, 'retiring.json');

const idSchema = z.object({ id: z.string() });

export const isMarked = ({ folder, id }: Retirement): boolean =>
  readDocument(markOf(layoutOf(folder)), idSchema)?.id === id;

/** The retirement that is under way or done, or else a new one. */
export function subjectOf(home: string, name: string): Retirement {
  const [earlier, listed] = [retirementOf(home, name), findRegistration(home, name)];
  if (earlier?.name === name && !listed) return earlier;
  const { id, folder, source } = registrationOf(home, name);
  // A copy of the folder has the same id, and may since have been opened in its place.
  const isSame = earlier?.id === id && earlier.folder === folder && readIdentity(folder)?.id !== id;
  return isSame ? earlier : { name, id, folder, source, at: isoTime(), erased: false };
}

/** Throws unless the copy is there, and all of it can be erased without following a link. */
export function checkReachable(subject: Retirement): void {
  const { name, id, folder } = subject;
  if (!isMarked(subject) && readIdentity(folder)?.id !== id) {
    const message = `The mirror ${name} is not at ${folder}, so it was not erased; plug in its disk, or run "lifeboat open" on the folder where it now is, and retire it again.`;
    throw new LifeboatError('unavailable', message);
  }
  const layout = layoutOf(folder);
  const inside = (): BytePath[] => disk.list(layout.private).map((part) => join(layout.private, part));
  const link = [layout.root, layout.private, layout.current, ...inside()].find((path) =>
    disk.lstat(path)?.isSymbolicLink(),
  );
  if (!link) return;
  const remedy = link === layout.root ? 'run "lifeboat open" on it' : 'put what it leads to in its place';
  const message = `${display(link)} is a link, which Lifeboat will not follow to erase anything; ${remedy}, and retire ${name} again.`;
  throw new LifeboatError('folder-unusable', message);
}

export function planRetirement(home: string, name: string): RetirementPlan {
  const subject = subjectOf(home, name);
  const { folder, erased } = subject;
  if (!erased) checkReachable(subject);
  if (erased || isMarked(subject))
    return { name, folder, files: 0, bytes: 0, held: false, resuming: !erased, erased, warnings: [] };

  const layout = layoutOf(folder);
  const { files = 0, bytes = 0 } = findRegistration(home, name) ? mirrorStatus(home, name) : {};
  const held = readState(layout).hold !== null;
  const cloud = cloudAround(folder);
  const warnings = [
    ...(held ? [HELD] : []),
    ...Object.entries(ONLY_HERE)
      .filter(([part]) => listIfPresent(join(layout.private, part)).length > 0)
      .map(([, what]) => `It also holds ${what}, which may exist nowhere else.`),
    ...(cloud ? [`${cloud.service} may keep its own copy of this folder.`] : []),
  ];
  return { name, folder, files, bytes, held, resuming: false, erased, warnings };
}
