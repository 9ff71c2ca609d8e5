import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { hasErrno } from '../disk/disk.ts';
import { MACOS_CONSENT } from '../disk/failures.ts';
import { readWhole } from '../disk/files.ts';
import { ON_MACOS, ON_WINDOWS } from '../disk/system.ts';
import { type Traits, traitsHere, traitsSchema } from '../disk/traits.ts';
import { readDocument, readJson } from '../store/document.ts';
import { type Layout, layoutOf } from '../store/layout.ts';
import { type Registration, registrationOf } from './registry.ts';
import { type Settings, settingsSchema } from './settings.ts';

export const FORMAT = 1;

const formatSchema = z.object({ format: z.number() });

export const identitySchema = z.object({
  format: z.literal(FORMAT),
  id: z.string(),
  name: z.string(),
  createdAt: z.string(),
  /** Of the disk it was made on. They fix how names are spelled, wherever it is carried later. */
  traits: traitsSchema,
});

export type Identity = z.infer<typeof identitySchema>;

export interface Mirror {
  /** Of the user whose list it is on. */
  home: string;
  name: string;
  registration: Registration;
  layout: Layout;
  identity: Identity;
  traits: Traits;
  settings: Settings;
}

/** Undefined if the folder holds no mirror. */
export function readIdentity(folder: string): Identity | undefined {
  const { identity } = layoutOf(folder);
  const format = readDocument(identity, formatSchema)?.format ?? FORMAT;
  if (format <= FORMAT) return readDocument(identity, identitySchema);
  throw new LifeboatError(
    'newer-format',
    `The mirror in ${folder} has format ${format}, which is newer than this Lifeboat reads; update Lifeboat, or use the plain files in its current/ folder.`,
  );
}

/** A mirror is private to its account, whose number is seldom the same on the machine that it is carried to. */
export function refuseIfShut(folder: string, code: 'disk-error' | 'unavailable'): void {
  try {
    readWhole(layoutOf(folder).identity);
  } catch (error) {
    if (!hasErrno(error, 'EACCES', 'EPERM')) {
      // To a mirror that is on the list, any other fault means that its disk is away.
      if (code === 'unavailable') return;
      throw error;
    }
    const remedy = ON_WINDOWS
      ? 'take ownership of the folder, under Security in its Properties'
      : ON_MACOS && hasErrno(error, 'EPERM')
        ? MACOS_CONSENT
        : "run Lifeboat as the folder's owner or as root, or give the folder to this account (chown -R)";
    const message = `This account may not read ${folder}, which says nothing of the copy; ${remedy}.`;
    throw new LifeboatError(code, message, { errno: 'EACCES' });
  }
}

export function readSettings(layout: Layout, folder: string): Settings {
  const settings = readDocument(layout.settings, settingsSchema);
  if (settings) return settings;
  const parsed = readJson(layout.settings, z.unknown());
  const [issue] = settingsSchema.safeParse(parsed).error?.issues ?? [];
  const cause = issue?.path.length
    ? `${issue.path.join('.')}: ${issue.message}`
    : 'it is missing, is not strict JSON, or fails its checksum';
  const message = `The settings in ${folder}/.lifeboat/settings.json cannot be read (${cause}); put that right and delete its checksum, or replace it all with {"source": "HOST:PATH"}.`;
  throw new LifeboatError('unavailable', message);
}

export function loadMirror(home: string, name: string): Mirror {
  const registration = registrationOf(home, name);
  const { folder } = registration;
  const identity = readIdentity(folder);
  if (!identity) refuseIfShut(folder, 'unavailable');
  if (identity?.id !== registration.id) {
    throw new LifeboatError(
      'unavailable',
      `The mirror ${name} is not at ${folder}; plug in its disk, or run "lifeboat open" on the folder where it now is.`,
    );
  }
  const layout = layoutOf(folder);
  return {
    home,
    name,
    registration,
    layout,
    identity,
    traits: traitsHere(identity.traits),
    settings: readSettings(layout, folder),
  };
}
