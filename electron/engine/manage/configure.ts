import { isDeepStrictEqual } from 'node:util';
import { diskPath, typedPath } from '../disk/files.ts';
import { checkConfiguration, type Configuration } from '../mirror/configuration.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { register, type Registration, unattendedSchema } from '../mirror/registry.ts';
import { settingsSchema } from '../mirror/settings.ts';
import { refuseLockedChange } from '../policy/enforce.ts';
import { isDocumentSound, writeDocument } from '../store/document.ts';
import { inSqlite, openDatabase } from '../store/sqlite.ts';
import { Store } from '../store/store.ts';
import { fromText, join } from '../tree/names.ts';

const TURN_WAIT_MS = 10_000;

type Change = (configuration: Configuration) => void;

export function configurationOf(home: string, name: string): Configuration {
  const { settings, registration } = loadMirror(home, name);
  const { sshConfig, beforeSync, afterSync } = registration;
  return { ...settings, sshConfig, beforeSync, afterSync, ...unattendedSchema.parse(registration) };
}

/** Two programs that change one mirror's entry at once take turns, so that neither change is lost. */
export function inTurn<Result>(home: string, work: () => Result): Result {
  const path = join(diskPath(home), fromText('mirrors/.lock'));
  const lock = inSqlite(path, () => openDatabase(path, { timeout: TURN_WAIT_MS }));
  try {
    inSqlite(path, () => lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE'));
    return work();
  } finally {
    lock.close();
  }
}

/** This user's way to the server, as it is saved. */
export function ownPartOf({
  sshConfig,
  beforeSync,
  afterSync,
}: Configuration): Pick<Registration, 'sshConfig' | 'beforeSync' | 'afterSync'> {
  return {
    sshConfig: sshConfig ? typedPath(sshConfig) : undefined,
    beforeSync: beforeSync || undefined,
    afterSync: afterSync || undefined,
  };
}

/** Returns false, with nothing saved, if the change is to the mirror's folder and this is not its writer. */
function save(home: string, name: string, change: Change, isWriter: boolean): boolean {
  const { layout, registration, settings: earlier } = loadMirror(home, name);
  const changed = configurationOf(home, name);
  change(changed);
  refuseLockedChange(home, { name, folder: registration.folder }, configurationOf(home, name), changed);
  const { settings, unattended } = checkConfiguration(changed, registration.sshConfig);
  if (isWriter) writeDocument(layout.settings, settings);
  else if (!isDeepStrictEqual(settings, earlier) || !isDocumentSound(layout.settings, settingsSchema))
    return false;
  register(home, name, { ...registration, ...ownPartOf(changed), ...unattended, source: settings.source });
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
