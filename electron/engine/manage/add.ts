import { randomUUID } from 'node:crypto';
import type { Place, SeedFacts } from '#shared/api/setup.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, removeAll, typedPath } from '../disk/files.ts';
import { accepts, probeTraits } from '../disk/traits.ts';
import { makePrivate } from '../host/privacy.ts';
import { Meter } from '../meter.ts';
import { mirrorAround, mirrorNear, realFolder, upwardsFrom } from '../mirror/folders.ts';
import { FORMAT, type Identity, readIdentity, readSettings, refuseIfShut } from '../mirror/mirror.ts';
import { writeReadme } from '../mirror/readme.ts';
import {
  checkName,
  findRegistration,
  mirrorNames,
  register,
  unattendedSchema,
  unregister,
} from '../mirror/registry.ts';
import { forgetRetirement } from '../mirror/retired.ts';
import { checkedSettings, type Settings, settingsSchema } from '../mirror/settings.ts';
import { refuseToList, refuseToStart } from '../policy/enforce.ts';
import { withSource } from '../reach/reach.ts';
import type { Transport } from '../remote/open.ts';
import type { Remote } from '../remote/remote.ts';
import { checkLevel, locateSeed, sizeSeed } from '../seed/check.ts';
import { hasArrived, moveSeedIn, recordSeed } from '../seed/intake.ts';
import type { Origin } from '../seed/places.ts';
import { parseSource } from '../ssh/source.ts';
import { mirrorStatus } from '../status/status.ts';
import { writeDocument } from '../store/document.ts';
import { layoutOf } from '../store/layout.ts';
import { isLitter } from '../store/litter.ts';
import { INITIAL_STATE } from '../store/state.ts';
import { isoTime } from '../time.ts';
import { join } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';

/** What a freshly formatted disk holds, so that its top can be the mirror's folder. */
const VOLUME_FOLDERS =
  /^(lost\+found|System Volume Information|\$RECYCLE\.BIN|\.(fseventsd|Spotlight-V100|Trashes|Trash-\d+|TemporaryItems|DocumentRevisions-V100|VolumeIcon\.icns))$/i;
/** SQLite opens no path over 512 bytes, its journal's included. */
const MAX_FOLDER_BYTES = 480;

export interface NewMirror {
  name: string;
  source: string;
  folder: string;
  sshConfig?: string | undefined;
  excludes?: string[] | undefined;
  scratch?: string[] | undefined;
  transport?: Transport | undefined;
  /** Hourly unless given. Null: only by hand. */
  everySeconds?: number | null | undefined;
  hostKey?: string | undefined;
  /** A copy made some other way. It is moved in at once, or copied by `takeSeedIn` or the first sync. */
  seed?: Origin | undefined;
}

export interface AddedSeed extends SeedFacts {
  /** Why it is not used, or may be the wrong folder. */
  doubt: 'sftp' | 'empty' | 'unrelated' | null;
}

function checkFolder(home: string, folder: string): void {
  const outer = mirrorAround(home, folder);
  if (outer === folder) {
    const message = `${folder} is already a mirror's folder; choose another, or bring that mirror back with "lifeboat open".`;
    throw new LifeboatError('folder-not-empty', message);
  }
  if (outer)
    throw new LifeboatError(
      'folder-nested',
      `${folder} lies inside the mirror at ${outer}; choose a folder outside it.`,
    );
  const path = diskPath(folder);
  if (path.length > MAX_FOLDER_BYTES) {
    const message = `The path of ${folder} is over ${MAX_FOLDER_BYTES} bytes long; choose a folder nearer the top of its disk.`;
    throw new LifeboatError('folder-unusable', message);
  }
  const stats = disk.lstat(path);
  if (stats && !stats.isDirectory())
    throw new LifeboatError('folder-unusable', `${folder} is a file; choose a new or empty folder.`);
  if (stats && disk.list(path).some((name) => !isLitter(name) && !VOLUME_FOLDERS.test(name))) {
    throw new LifeboatError(
      'folder-not-empty',
      `${folder} already holds other files; choose a new or empty folder.`,
    );
  }
}

function checkNameIsFree(home: string, name: string): void {
  const taken = mirrorNames(home).find((other) => other.toLowerCase() === name.toLowerCase());
  if (taken)
    throw new LifeboatError('name-taken', `There is already a mirror named ${taken}; choose another name.`);
}

/** Throws unless a new mirror could be made there. Returns the folder, or the nearest above it that exists. */
export function checkFolderIsFree(home: string, folder: string): string {
  checkFolder(home, folder);
  const existing = [...upwardsFrom(folder)].find((path) => disk.lstat(diskPath(path))) ?? folder;
  if (disk.lstat(diskPath(existing))?.isDirectory() && accepts(() => disk.checkWritable(diskPath(existing))))
    return existing;
  throw new LifeboatError('folder-unusable', `Lifeboat cannot write in ${existing}; choose another folder.`);
}

/** Throws unless a new mirror could have this name and folder. It makes nothing. */
export function checkPlace(home: string, name: string, typedFolder: string): Place {
  checkName(name);
  checkNameIsFree(home, name);
  const folder = realFolder(typedFolder);
  refuseToStart(home, folder);
  refuseToList(home, { name, folder });
  return { folder, freeBytes: disk.space(diskPath(checkFolderIsFree(home, folder))).free };
}

/** The same for a mirror that is to start from a seed, which it counts. */
export async function checkSeededPlace(
  { name, folder, seed, excludes = [] }: Pick<NewMirror, 'name' | 'folder' | 'seed' | 'excludes'>,
  context: Context,
): Promise<Place> {
  const origin = seed && locateSeed(context.home, seed, realFolder(folder));
  const place = checkPlace(context.home, name, folder);
  if (!origin) return place;
  const patterns = new Patterns(excludes);
  return {
    ...place,
    seed: await Meter.during(context, (meter) => sizeSeed(origin, place.folder, patterns, meter)),
  };
}

async function judgeSeed(seed: SeedFacts, remote: Remote): Promise<AddedSeed> {
  if (seed.files === 0) return { ...seed, doubt: 'empty' };
  if (remote.computer) return { ...seed, doubt: (await checkLevel(seed, remote)) ? null : 'unrelated' };
  if (!seed.move) return { ...seed, doubt: 'sftp' };
  throw new LifeboatError(
    'seed-unusable',
    'Over SFTP alone the server cannot confirm a seed, so nothing was moved; give this account a shell and Python 3, or leave out --seed and fetch every file.',
  );
}

export const isUsed = ({ doubt }: AddedSeed): boolean => doubt !== 'sftp' && doubt !== 'empty';

/** Call before `createFolder`. What it returns takes away all that was made, and nothing that was there. */
export function folderRemover(folder: string): () => void {
  const layout = layoutOf(folder);
  const firstMade = [...upwardsFrom(folder)].findLast((path) => !disk.lstat(diskPath(path)));
  const made = firstMade ? [diskPath(firstMade)] : [layout.private, layout.current, layout.readme];
  return () => made.forEach((path) => accepts(() => removeAll(path)));
}

/** Returns the new mirror's id. */
export function createFolder(
  folder: string,
  name: string,
  settings: Settings,
  seed: Origin | undefined,
): string {
  const layout = layoutOf(folder);
  makeFolderAndParents(layout.root);
  disk.mkdir(layout.private);
  accepts(() => disk.chmod(layout.root, 0o700));
  const traits = probeTraits(join(layout.private, 'probe'));
  const identity: Identity = { format: FORMAT, id: randomUUID(), name, createdAt: isoTime(), traits };
  disk.mkdir(layout.current);
  writeDocument(layout.settings, settings);
  writeDocument(layout.state, INITIAL_STATE);
  writeReadme({ name, layout, settings }, 'nothing has been copied yet');
  if (seed) recordSeed(layout, seed);
  writeDocument(layout.identity, identity);
  return identity.id;
}

/** Checks the source and records the mirror, without syncing it. If it fails, nothing has changed. */
export async function addMirror(
  wanted: NewMirror,
  context: Context,
): Promise<MirrorStatus & { seed?: AddedSeed }> {
  const { name, source, excludes, scratch, transport, hostKey } = wanted;
  const { home } = context;
  checkName(name);
  parseSource(source);
  const settings = settingsSchema.parse({ source, transport, excludes, scratch });
  const { everySeconds } = checkedSettings(unattendedSchema, { everySeconds: wanted.everySeconds });
  new Patterns([...settings.excludes, ...settings.scratch]);
  const folder = realFolder(wanted.folder);
  const sshConfig = wanted.sshConfig ? typedPath(wanted.sshConfig) : undefined;
  const check = (): void => {
    checkNameIsFree(home, name);
    refuseToStart(home, folder);
    refuseToList(home, { name, folder }, sshConfig);
    checkFolder(home, folder);
  };
  const origin = wanted.seed && locateSeed(home, wanted.seed, folder);
  check();
  const route = { settings, registration: { sshConfig }, hostKey };
  const seed = await Meter.during(context, async (meter) => {
    const facts = origin && (await sizeSeed(origin, folder, new Patterns(settings.excludes), meter));
    return withSource(route, context, meter, async (remote) => {
      await remote.check();
      return facts && judgeSeed(facts, remote);
    });
  });
  const used = seed && isUsed(seed) ? seed : undefined;
  check();

  const layout = layoutOf(folder);
  const removeFolder = folderRemover(folder);
  let registered = false;
  try {
    register(home, name, {
      id: createFolder(folder, name, settings, used),
      folder,
      source,
      sshConfig,
      everySeconds,
    });
    registered = true;
    if (used?.move) moveSeedIn(layout, used);
  } catch (error) {
    // Once the seed is inside, the folder holds its only copy.
    if (registered && hasArrived(layout)) throw error;
    if (registered) unregister(home, name);
    removeFolder();
    throw error;
  }
  await makePrivate(folder);
  forgetRetirement(home, name);
  return { ...mirrorStatus(home, name), ...(seed && { seed }) };
}

/** Lists an existing mirror's folder under its name. It writes nothing there, so a read-only disk will do. */
export async function openMirror(
  wanted: { folder: string; sshConfig?: string | undefined; name?: string | undefined },
  { home }: Context,
): Promise<MirrorStatus> {
  const folder = realFolder(wanted.folder);
  const identity = readIdentity(folder);
  if (!identity) {
    refuseIfShut(folder, 'disk-error');
    const near = mirrorNear(folder);
    const message = `${folder} is not a mirror's folder; choose the one that holds README.txt and current/${near ? `, such as ${near}` : ''}.`;
    throw new LifeboatError('not-a-mirror', message);
  }
  const listedAs = mirrorNames(home).find((name) => findRegistration(home, name)?.id === identity.id);
  const name = wanted.name ?? listedAs ?? identity.name;
  checkName(name);
  const earlier = findRegistration(home, name);
  if (earlier && earlier.id !== identity.id) {
    throw new LifeboatError(
      'name-taken',
      `Another mirror is already named ${name}; give this one a new name with --name.`,
    );
  }
  const { source } = readSettings(layoutOf(folder), folder);
  const sshConfig = wanted.sshConfig ? typedPath(wanted.sshConfig) : earlier?.sshConfig;
  refuseToList(home, { name, folder }, wanted.sshConfig && sshConfig);
  // On a new computer this may be the day of a recovery, when nothing should touch the copy unasked.
  register(home, name, { everySeconds: null, ...earlier, id: identity.id, folder, source, sshConfig });
  await makePrivate(folder);
  forgetRetirement(home, name);
  return mirrorStatus(home, name);
}
