import { isDeepStrictEqual } from 'node:util';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { reading } from '../history/reader.ts';
import { parseSource } from '../ssh/source.ts';
import { isDocumentSound, writeDocument } from '../store/document.ts';
import { rootOf } from '../store/snapshot.ts';
import { inSqlite, openDatabase } from '../store/sqlite.ts';
import { Store } from '../store/store.ts';
import { fromText, join } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { loadMirror } from './mirror.ts';
import { register, type Registration, type Unattended, unattendedSchema } from './registry.ts';
import { checkedSettings, type Settings, settingsSchema } from './settings.ts';

const TURN_WAIT_MS = 10_000;

type Change = (configuration: Configuration) => void;

/** Everything that can be set: the mirror's own settings, this user's way to its server, and its schedule. */
export type Configuration = Settings &
  Unattended &
  Pick<Registration, 'sshConfig' | 'beforeSync' | 'afterSync'>;

export function configurationOf(home: string, name: string): Configuration {
  const { settings, registration } = loadMirror(home, name);
  const { sshConfig, beforeSync, afterSync } = registration;
  return { ...settings, sshConfig, beforeSync, afterSync, ...unattendedSchema.parse(registration) };
}

/** Throws unless it could be saved. */
export function checkConfiguration(
  changed: Configuration,
  earlierSshConfig: string | undefined,
): { settings: Settings; unattended: Unattended } {
  const settings = checkedSettings(settingsSchema, changed);
  const { command, scratch } = changed.drill;
  const unattended = checkedSettings(unattendedSchema, {
    ...changed,
    webhook: changed.webhook || undefined,
    heartbeat: changed.heartbeat || undefined,
    drill: {
      ...changed.drill,
      command: command?.trim() || undefined,
      scratch: scratch ? typedPath(scratch) : undefined,
    },
  });
  parseSource(settings.source);
  new Patterns([...settings.excludes, ...settings.scratch, ...settings.priority]);
  const { sshConfig } = changed;
  if (sshConfig && sshConfig !== earlierSshConfig && !disk.lstat(diskPath(typedPath(sshConfig))))
    throw new LifeboatError(
      'usage',
      `There is no file ${sshConfig}; nothing was changed, so check that path.`,
    );
  return { settings, unattended };
}

/** Two programs that change one mirror's entry at once take turns, so that neither change is lost. */
function inTurn<Result>(home: string, work: () => Result): Result {
  const path = join(diskPath(home), fromText('mirrors/.lock'));
  const lock = inSqlite(path, () => openDatabase(path, { timeout: TURN_WAIT_MS }));
  try {
    inSqlite(path, () => lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
    return work();
  } finally {
    lock.close();
  }
}

/** Returns false, with nothing saved, if the change is to the mirror's folder and this is not its writer. */
function save(home: string, name: string, change: Change, isWriter: boolean): boolean {
  const { layout, registration, settings: earlier } = loadMirror(home, name);
  const changed = configurationOf(home, name);
  change(changed);
  const { settings, unattended } = checkConfiguration(changed, registration.sshConfig);
  if (isWriter) writeDocument(layout.settings, settings);
  else if (!isDeepStrictEqual(settings, earlier) || !isDocumentSound(layout.settings, settingsSchema))
    return false;
  const { sshConfig, beforeSync, afterSync } = changed;
  const route = {
    sshConfig: sshConfig ? typedPath(sshConfig) : undefined,
    beforeSync: beforeSync || undefined,
    afterSync: afterSync || undefined,
  };
  register(home, name, { ...registration, ...route, ...unattended, source: settings.source });
  return true;
}

/**
 * `change` edits the configuration in place, and may be called twice. If the result is not valid, nothing is saved.
 * What is this user's own, such as a limit, can be changed while a sync is running.
 */
export async function configure(home: string, name: string, change: Change): Promise<Configuration> {
  const mirror = loadMirror(home, name);
  if (!inTurn(home, () => save(home, name, change, false)))
    await Store.write(mirror, () => inTurn(home, () => save(home, name, change, true)));
  return configurationOf(home, name);
}

/** What the copy still holds of the paths that are now excluded. */
export function excludedInCopy(home: string, name: string): Promise<{ files: number; bytes: number }> {
  const { layout, settings } = loadMirror(home, name);
  const excludes = new Patterns(settings.excludes);
  return reading(layout, (catalog) => {
    const total = { files: 0, bytes: 0 };
    for (const { path, entry } of walkFiles(catalog, atRoot(rootOf(catalog, catalog.head())))) {
      if (!excludes.covers(path)) continue;
      total.files++;
      total.bytes += entry.size;
    }
    return total;
  });
}
