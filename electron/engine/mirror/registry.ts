// This user's list of mirrors: one file each, so that two programs never overwrite each other's changes.
import envPaths from 'env-paths';
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import {
  diskPath,
  listIfPresent,
  makeFolderAndParents,
  removeAll,
  typedPath,
  writeAtomically,
} from '../disk/files.ts';
import { readJson } from '../store/document.ts';
import { type BytePath, display, fromText, join } from '../tree/names.ts';
import { rulesSchema } from './line-rules.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u;

const YEAR_SECONDS = 365 * 86_400;
const webAddress = z.url({ protocol: /^https?$/, error: 'it must start with http:// or https://' });

const drillSchema = z.object({
  /** Null: only by hand. */
  everySeconds: z
    .number()
    .min(1)
    .max(YEAR_SECONDS)
    .nullable()
    .default(7 * 86_400),
  /** It must succeed on the restored tree, within the time limit. */
  command: z
    .string()
    .refine((text) => !text.includes('\0'), 'it holds a zero byte')
    .optional(),
  timeoutSeconds: z
    .number()
    .min(1)
    .max(7 * 86_400)
    .default(3600),
  scratch: z.string().optional(),
});

/** What the app does for a mirror by itself. An address may hold a secret, so none of this is in its folder. */
export const unattendedSchema = z.object({
  /** Null: it syncs only by hand. */
  everySeconds: z.number().min(1).max(YEAR_SECONDS).nullable().default(3600),
  liveWatch: z.boolean().default(false),
  webhook: webAddress.optional(),
  heartbeat: webAddress.optional(),
  /** They are about this computer's line, and so do not travel with the folder either. */
  line: rulesSchema.prefault({}),
  drill: drillSchema.prefault({}),
});

export type Unattended = z.infer<typeof unattendedSchema>;

const registrationSchema = z.object({
  id: z.string(),
  folder: z.string(),
  /** To show while the folder's disk is away. */
  source: z.string(),
  sshConfig: z.string().optional(),
  /** Commands for the server. They are kept out of the mirror's folder, which may come from anyone. */
  beforeSync: z.string().optional(),
  afterSync: z.string().optional(),
  ...unattendedSchema.shape,
});

export type Registration = z.infer<typeof registrationSchema>;

export function defaultHome(): string {
  const chosen = process.env.LIFEBOAT_HOME;
  return chosen ? typedPath(chosen) : envPaths('lifeboat', { suffix: '' }).data;
}

export const listFolder = (home: string): BytePath => join(diskPath(home), 'mirrors');
const fileOf = (home: string, name: string): BytePath => join(listFolder(home), fromText(`${name}.json`));

export function checkName(name: string): void {
  if (NAME.test(name) && !name.endsWith(' ')) return;
  throw new LifeboatError(
    'bad-name',
    `"${name}" cannot name a mirror; use up to 60 letters, digits, spaces, dots, dashes and underscores, starting with a letter or digit.`,
  );
}

export function mirrorNames(home: string): string[] {
  const files = listIfPresent(listFolder(home)).map(display);
  return files.flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []).sort();
}

export function findRegistration(home: string, name: string): Registration | undefined {
  return NAME.test(name) ? readJson(fileOf(home, name), registrationSchema) : undefined;
}

export function registrationOf(home: string, name: string): Registration {
  const found = findRegistration(home, name);
  if (found) return found;
  const names = mirrorNames(home);
  if (names.includes(name)) {
    const message = `This account's entry for ${name} cannot be read; run "lifeboat open" on the mirror's folder to renew it.`;
    throw new LifeboatError('unavailable', message);
  }
  const known =
    names.length > 0
      ? `the mirrors here are ${names.join(', ')}`
      : 'add one with "lifeboat add", or run "lifeboat open" on the folder of one that exists';
  throw new LifeboatError('unknown-mirror', `There is no mirror named "${name}"; ${known}.`);
}

export function register(home: string, name: string, registration: z.input<typeof registrationSchema>): void {
  makeFolderAndParents(diskPath(home));
  makeFolderAndParents(listFolder(home));
  writeAtomically(fileOf(home, name), `${JSON.stringify(registration, undefined, 1)}\n`);
}

export function unregister(home: string, name: string): void {
  removeAll(fileOf(home, name));
}
