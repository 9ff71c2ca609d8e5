import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { parseSource } from '../ssh/source.ts';
import { Patterns } from '../tree/patterns.ts';
import { type Registration, type Unattended, unattendedSchema } from './registry.ts';
import { checkedSettings, type Settings, settingsSchema } from './settings.ts';

/** Everything that can be set: the mirror's own settings, this user's way to its server, and its schedule. */
export type Configuration = Settings &
  Unattended &
  Pick<Registration, 'sshConfig' | 'beforeSync' | 'afterSync'>;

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
