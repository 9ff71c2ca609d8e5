// Where a restore goes, and how it is reached.
import { LifeboatError } from '#shared/errors.ts';
import type { RestoreOptions } from '#shared/restore.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { ON_WINDOWS } from '../disk/system.ts';
import type { Meter } from '../meter.ts';
import { mirrorAround, realFolder } from '../mirror/folders.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { Patience } from '../reach/patience.ts';
import type { Route } from '../reach/reach.ts';
import { parseSource } from '../ssh/source.ts';
import { type Place, withTarget } from '../target/open.ts';
import type { Target } from '../target/target.ts';

/** As for scp: a colon before any slash names a server, unless on Windows it follows a drive letter or `\\`. */
const REMOTE = ON_WINDOWS ? /^(?![A-Za-z]:|\\\\)[^/]+:/ : /^[^/]+:/;
const NEXT_STEP = 'The mirror is intact, and the same command carries on from what has arrived.';

type Overrides = Pick<RestoreOptions, 'sshConfig' | 'hostKey' | 'transport'>;

export function checkFolder(home: string, typed: string): string {
  const folder = realFolder(typed);
  const outer = mirrorAround(home, folder);
  if (outer)
    throw new LifeboatError(
      'folder-nested',
      `${folder} lies inside the mirror at ${outer}; restore to a folder outside it.`,
    );
  if (disk.lstat(diskPath(folder))?.isDirectory() === false) {
    throw new LifeboatError('folder-unusable', `${folder} is a file; restore to a folder.`);
  }
  return folder;
}

/** The mirror's own way to its server, but for what is given. */
export function routeOf(
  { name, settings, registration }: Mirror,
  { source = settings.source, sshConfig, hostKey, transport }: Overrides & { source?: string | undefined },
): Route {
  parseSource(source);
  return {
    name,
    settings: { source, transport: transport ?? settings.transport },
    registration: {
      id: registration.id,
      line: registration.line,
      sshConfig: sshConfig ? typedPath(sshConfig) : registration.sshConfig,
    },
    hostKey,
    mayBeReinstalled: true,
  };
}

/** `root@studio` alone would make a folder of that name here, and the restore would seem to have succeeded. */
function refuseBareServer({ settings }: Mirror, target: string): void {
  const isServer = /^[\w.-]+@[\w.-]+$/.test(target) || target === parseSource(settings.source).host;
  if (!isServer || disk.lstat(diskPath(typedPath(target)))) return;
  throw new LifeboatError(
    'usage',
    `"${target}" looks like a server with no folder, so nothing was restored; write ${target}:PATH, or ./${target} for a folder on this computer.`,
  );
}

export function placeOf(mirror: Mirror, home: string, options: Overrides & { target: string }): Place {
  const { target } = options;
  refuseBareServer(mirror, target);
  return REMOTE.test(target)
    ? routeOf(mirror, { ...options, source: target })
    : { folder: checkFolder(home, target), keepOut: mirror.layout.root };
}

/** What a later command needs, besides the target, to reach it as this one did. */
export function connectFlagsOf(place: Place, { sshConfig, hostKey, transport }: Overrides): string[] {
  if ('folder' in place) return [];
  return [
    ...(sshConfig ? ['--ssh-config', typedPath(sshConfig)] : []),
    ...(hostKey ? ['--host-key', hostKey] : []),
    ...(transport ? ['--transport', transport] : []),
  ];
}

export function labelOf(place: Place): string {
  return 'folder' in place ? place.folder : place.settings.source;
}

/** After a dropped link `job` runs again from its start, on a new connection. */
export function onTarget<Result>(
  place: Place,
  context: Context,
  meter: Meter,
  job: (target: Target) => Promise<Result>,
): Promise<Result> {
  if ('folder' in place) return withTarget(place, context, meter, job);
  return new Patience(context, meter, undefined, NEXT_STEP).carry((again, connected) =>
    withTarget(place, again, meter, (target) => {
      connected();
      return job(target);
    }),
  );
}
