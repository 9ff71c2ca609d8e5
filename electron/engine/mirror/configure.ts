import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { reading } from '../history/reader.ts';
import { parseSource } from '../ssh/source.ts';
import { writeDocument } from '../store/document.ts';
import { rootOf } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
import { Patterns } from '../tree/patterns.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { loadMirror } from './mirror.ts';
import { register, type Registration, type Unattended, unattendedSchema } from './registry.ts';
import { checkedSettings, type Settings, settingsSchema } from './settings.ts';

/** Everything that can be set: the mirror's own settings, this user's way to its server, and its schedule. */
export type Configuration = Settings &
  Unattended &
  Pick<Registration, 'sshConfig' | 'beforeSync' | 'afterSync'>;

export function configurationOf(home: string, name: string): Configuration {
  const { settings, registration } = loadMirror(home, name);
  const { sshConfig, beforeSync, afterSync, everySeconds, liveWatch, webhook, heartbeat } = registration;
  return { ...settings, sshConfig, beforeSync, afterSync, everySeconds, liveWatch, webhook, heartbeat };
}

/** Throws unless it could be saved. */
export function checkConfiguration(
  changed: Configuration,
  earlierSshConfig: string | undefined,
): { settings: Settings; unattended: Unattended } {
  const settings = checkedSettings(settingsSchema, changed);
  const unattended = checkedSettings(unattendedSchema, {
    ...changed,
    webhook: changed.webhook || undefined,
    heartbeat: changed.heartbeat || undefined,
  });
  parseSource(settings.source);
  new Patterns([...settings.excludes, ...settings.scratch]);
  const { sshConfig } = changed;
  if (sshConfig && sshConfig !== earlierSshConfig && !disk.lstat(diskPath(typedPath(sshConfig))))
    throw new LifeboatError(
      'usage',
      `There is no file ${sshConfig}; nothing was changed, so check that path.`,
    );
  return { settings, unattended };
}

/** `change` edits the configuration in place. If the result is not valid, nothing is saved. */
export function configure(
  home: string,
  name: string,
  change: (configuration: Configuration) => void,
): Promise<Configuration> {
  const mirror = loadMirror(home, name);
  return Store.write(mirror, () => {
    const changed = configurationOf(home, name);
    change(changed);
    const { settings, unattended } = checkConfiguration(changed, mirror.registration.sshConfig);
    const { sshConfig, beforeSync, afterSync } = changed;
    const route = {
      sshConfig: sshConfig ? typedPath(sshConfig) : undefined,
      beforeSync: beforeSync || undefined,
      afterSync: afterSync || undefined,
    };
    writeDocument(mirror.layout.settings, settings);
    register(home, name, { ...mirror.registration, ...route, ...unattended, source: settings.source });
    return configurationOf(home, name);
  });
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
