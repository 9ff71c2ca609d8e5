import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { type Traits, traitsSchema } from '../disk/traits.ts';
import { managedOf } from '../policy/enforce.ts';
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
    traits: identity.traits,
    settings: readSettings(layout, folder),
  };
}

/** By its owner, or by the policy. */
export function isPaused({ home, name, layout, registration: { folder } }: Mirror): boolean {
  return disk.lstat(layout.paused) !== undefined || Boolean(managedOf(home, { name, folder })?.stopped);
}
